"""Help, the pickers and the prompts."""

from tuios_py.e2e.cases._steps import configure, leader, start, wait_for_prompts, wait_until_gone


def help_shows_the_live_keymap(box):
    configure(box, '[keybindings.prefix_mode]\nprefix_split_vertical = ["%"]\n')
    client = start(box)
    leader(client, "?")
    client.wait_for_regex(r"Split left and right +% +\|")
    assert "Kill session" not in client.text
    client.press(*["PageDown"] * 12)
    client.wait_for_text("Broadcast to a pane")
    client.type("kill")
    client.wait_for_regex(r"Kill session +X")
    client.press("Ctrl+u")
    client.type("split left\r")
    wait_until_gone(client, "Help")
    wait_for_prompts(client, 2)
