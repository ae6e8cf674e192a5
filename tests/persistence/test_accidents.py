"""Only the user's own act deletes a save."""

import pytest
from tuios_py.e2e.cases._steps import enter, windows


@pytest.mark.parametrize("fault, status", [("set -e; source ~/missing", 1), ("exit 0", 0)])
def test_a_restored_shell_that_cannot_start_leaves_its_window(world, box, fault, status):
    world.say("precious")
    box.run("kill-server")
    rc = box.home / ".bashrc"
    sound = rc.read_text()
    rc.write_text(f"{fault}\n")

    client = box.client()
    offer = f"[bash exited with status {status}] Enter starts a shell again."
    client.wait_for(lambda t: offer in t.text and "precious" in t.text)
    box.run("restart-server")
    client.wait_for_text("Reconnected")
    client.press("Enter", "Enter")
    client.wait_for(lambda t: t.text.count(offer) >= 2)
    box.run("kill-server")
    assert "precious" in box.saved_text()

    client = box.client()
    client.wait_for_text(f"[exited {status}]")
    rc.write_text(sound)
    client.press("Enter")
    enter(client, "echo again-$TUIOS_RESTORED")
    client.wait_for_text("again-1")
    assert "precious" in world.text()
    enter(client, "exit")
    client.wait_for_text("[session main ended]")
    box.wait_until(lambda: not box.saved_text())


def test_a_shell_that_is_killed_leaves_its_window(world, box):
    world.say("precious")
    world.process(windows(box)[0]["pid"]).kill()
    world.wait_for("[bash was ended by signal 9 (Killed)]")
    box.wait_until_saved("by signal 9")
    assert "precious" in box.saved_text()
