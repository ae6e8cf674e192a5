"""What must not be on the disk is not, and panes get their caller's umask."""

import shutil
import subprocess

import pytest
from tuios_py.e2e.cases._steps import configure

NO_HISTORY = "[daemon]\nsave_history = false\n"


def on_disk(box, word):
    """Rows are packed, so a word may have any number of bytes to the letter."""
    spellings = [word.encode(name) for name in ("ascii", "utf-16-le", "utf-32-le")]
    found = []
    for path in box.saved.rglob("*"):
        try:
            if path.is_file() and any(each in path.read_bytes() for each in spellings):
                found.append(path.name)
        except FileNotFoundError:
            return on_disk(box, word)
    return found


def run_with_a_password(box, world, **target):
    tool = box.write("tool", "#!/bin/sh\necho started\nread line\n")
    tool.chmod(0o700)
    world.type(f"T=hunter; {tool} --password=${{T}}2", **target)
    world.wait_for("started", **target)


@pytest.mark.parametrize(("viewer", "quit"), [("less", "q"), ("vim -u NONE -i NONE -n", ":q")])
def test_a_screen_that_was_left_leaves_the_disk(box, world, viewer, quit):
    box.require(viewer.split()[0])
    box.write("file", "swordfish\n")
    world.type(f"{viewer} file")
    box.wait_until(lambda: on_disk(box, "swordfish"))
    world.type(quit)
    world.wait_for("file\n$")  # or the viewer would take what is typed next
    world.say("left")
    box.wait_until_saved("left\n")
    assert on_disk(box, "swordfish") == []


def test_cleared_history_leaves_the_disk_with_its_copies(box, world):
    world.type("echo sword''fish; seq 100")
    world.wait_for("100\n$")
    box.run("kill-server")
    (screen,) = box.saved.glob("*/*.screen")
    (history,) = box.saved.glob("*/*.history")
    shutil.copy(history, f"{history}.draft")
    screen.write_bytes(screen.read_bytes()[:-1])
    box.run("start-server")
    world.open()  # a resize is no reason to delete the copy
    world.type("echo sword''fish; seq 200", window="0")
    box.wait_until_saved("200\n$")
    box.wait_until(lambda: not list(box.saved.glob("*/*.draft")))
    kinds = {name.split(".", 2)[2] for name in on_disk(box, "swordfish")}
    assert kinds == {"history", "history.set-aside"}
    world.type(r"printf '\033[H\033[2J\033[3J'", window="0")
    box.wait_until(lambda: not on_disk(box, "swordfish"), "the text to go")


def test_without_history_only_the_name_of_a_program_is_saved(box, world):
    configure(box, NO_HISTORY)
    run_with_a_password(box, world)
    box.run("kill-server")
    assert on_disk(box, "hunter") == []
    box.run("start-server")
    world.wait_for("[restored] This was running: tool\nIts arguments were not saved.\n$")
    world.type("tuios rerun")
    world.wait_for("There is no command to run again here.")


def test_turning_history_off_scrubs_idle_dormant_and_damaged_sessions(box, world):
    ids = {}
    for name in ("dormant", "damaged"):
        box.call("new-session", session=name)
        ids[name] = box.call("session-info", session=name)["session_id"]
        run_with_a_password(box, world, session=name)
    box.run("kill-server")
    record = box.saved / ids["damaged"] / "session.json"
    record.write_bytes(record.read_bytes()[:-9])
    hidden = (box.saved / ids["dormant"]).rename(box.root / "hidden")
    box.run("start-server")
    hidden.rename(box.saved / ids["dormant"])
    box.call("new-session", session="idle")
    run_with_a_password(box, world, session="idle")
    box.wait_until(lambda: on_disk(box, "hunter2") == ["session.json"] * 3)

    configure(box, NO_HISTORY)
    world.say("something")
    box.wait_until(lambda: not on_disk(box, "hunter"), "the disk to be scrubbed")
    box.call("resurrect-session", session="dormant")
    assert "Its arguments were not saved." in world.text(session="dormant")


def test_a_mistake_in_the_config_saves_no_more_but_deletes_nothing(box, world):
    world.say("precious")
    box.run("kill-server")
    configure(box, '[daemon]\nsave_history = "ture"\n')
    box.run("start-server")
    world.say("swordfish")
    box.run("kill-server")
    assert (on_disk(box, "swordfish"), "precious" in box.saved_text()) == ([], True)


def test_panes_get_the_umask_of_whoever_started_their_session(box, world):
    def tuios(umask, *args):
        subprocess.run([box.tuios, *args], env=box.env, umask=umask, check=True)

    def umask_in(session):
        window = world.open("sh", "-c", "umask; cat", session=session)
        return box.wait_until(lambda: world.text(session=session, window=window).strip())

    tuios(0o077, "new", "-d", "private")
    tuios(0o002, "new", "-d", "shared")
    assert (umask_in("private"), umask_in("shared")) == ("0077", "0002")
    tuios(0, "restart-server")
    assert (umask_in("private"), umask_in("shared")) == ("0077", "0002")
    box.crash_daemon()
    tuios(0, "ls")
    assert (umask_in("private"), umask_in("shared")) == ("0077", "0002")
    box.run("kill-server")
    tuios(0o022, "start-server")
    assert (umask_in("private"), umask_in("shared")) == ("0077", "0022")
