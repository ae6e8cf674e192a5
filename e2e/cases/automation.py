"""Tapes and layout templates in the app."""

from tuios_py.e2e.cases._steps import (
    configure,
    enter,
    leader,
    split,
    start,
    wait_until_gone,
    windows,
)


def a_recording_plays_back_without_the_password(box):
    client = start(box)
    leader(client, "T", "r")
    enter(client, "demo")
    client.wait_for_text(" REC ")
    split(client)
    leader(client, "r")
    client.press("Ctrl+u")
    enter(client, "second")
    enter(client, "read -sp P$?:")
    client.wait_for_text("P0:")
    enter(client, "hunter2")
    client.wait_for_regex(r"P0: .*\n.*││\$ ")
    leader(client, "[", "k", "q")
    leader(client, "T", "s")
    client.wait_for_text("Saved the tape demo")
    tape = box.run("tape", "show", "demo").stdout
    assert [line for line in tape.splitlines() if not line.startswith("Sleep")] == [
        "Split vertical",
        'RenameWindow "second"',
        'Type "read -sp P$?:"',
        "Enter",
        "# A password was typed here, and is not recorded.",
    ]

    leader(client, "N")
    wait_until_gone(client, "second")
    leader(client, "T", "m")
    client.wait_for_text("Split vertical")
    client.press("Enter")
    client.wait_for_text("P0:")
    client.wait_for_text("second")
    leader(client, "T", "m")
    client.press("Ctrl+d", "y")
    client.wait_for_text("No tapes are saved yet")


def tape_play_shows_a_tape_that_can_be_paused(box):
    box.write("show.tape", "WindowManagementMode\nRun 'stty size'\nSleep 1h\n")
    client = box.client("tape", "play", "show.tape", size=(100, 30))
    for text in ("27 98", "WINDOW", "PLAYING"):
        client.wait_for_text(text)
    client.press("Ctrl+p")
    client.wait_for_text("PAUSED")
    leader(client, "T", "s")
    wait_until_gone(client, "PAUSED")
    client.press("Ctrl+p")
    client.wait_for_text("Commands")


def a_project_tape_runs_only_as_it_was_trusted(box):
    configure(box, '[tape]\nautorun = "auto"\n')
    file = box.write("shop/.tuios.tape", "Scope current\n# \x1b[8m\nRun 'echo ran >>log'\n")
    file.chmod(0o644)
    log = box.write("shop/log", "")
    client = start(box)

    def enter_the_folder_in_a_new_session(number):
        leader(client, "N")
        client.wait_for_text(f"session-{number}")
        enter(client, "cd shop")

    enter_the_folder_in_a_new_session(1)
    client.wait_for_text("TAPE?")
    leader(client, "T", "t")
    client.wait_for_text(r"# \x1b[8m")
    assert log.read_text() == ""
    client.press("t")
    box.wait_until(lambda: log.read_text() == "ran\n")

    enter_the_folder_in_a_new_session(2)
    box.wait_until(lambda: log.read_text() == "ran\nran\n")
    wait_until_gone(client, "TAPE?")

    box.run("restart-server")
    client.wait_for_text("TAPE?")

    file.write_text("Scope current\nRun 'echo edited >>log'\n")
    enter_the_folder_in_a_new_session(3)
    client.wait_for_text("TAPE?")
    leader(client, "T", "t")
    client.wait_for_text("changed since you trusted it")
    client.press("n")
    wait_until_gone(client, "TAPE?")
    assert log.read_text() == "ran\nran\n"


def a_review_that_opens_by_itself_takes_no_stray_key(box):
    configure(box, "[tape]\nauto_review = true\n")
    box.write("shop/.tuios.tape", "Scope current\nRun 'touch ran'\n").chmod(0o644)
    client = start(box)
    client.type("cd shop\r")
    client.wait_for_text("You have not trusted")
    client.type("git status\x03")
    wait_until_gone(client, "You have not trusted")
    enter(client, "echo $((6 * 7))")
    client.wait_for_text("│42")
    assert "tatus" not in client.text
    assert not (box.cwd / "shop/ran").exists()


def a_layout_is_saved_and_loaded(box):
    client = start(box)
    split(client)
    enter(client, "sleep 600")
    box.wait_until(lambda: windows(box)[1].get("running") == "sleep")
    for _ in range(2):
        leader(client, "L", "s")
        enter(client, "pair")
    client.wait_for_text("Replace it?")
    client.press("y")
    leader(client, "N")
    client.wait_for_text("session-1")
    leader(client, "L", "l")
    client.wait_for_text("$ sleep 600")
    client.press("Enter")
    box.wait_until(
        lambda: (
            [(row["x"], row.get("running")) for row in windows(box, session="session-1")]
            == [(0, None), (40, "sleep")]
        )
    )
