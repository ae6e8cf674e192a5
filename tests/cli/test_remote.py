"""The remote-control commands, as a script runs them."""

import json

import click
import pytest

from tuios_py.cli import main, remote


@pytest.fixture
def tuios(box):
    """Runs a command beside a daemon with the session `main`, and returns what it printed."""
    box.run("new", "-d", "main")
    return lambda *args, **options: box.run(*args, **options).stdout


def test_every_command_can_be_built_and_has_help():
    assert not remote.COMMANDS.keys() & main.COMMANDS.keys()
    for name in remote.COMMANDS:
        command = remote.command_for(name)
        assert command.help.strip(), name
        assert all(each.help for each in command.params if isinstance(each, click.Option)), name


def test_arguments_flags_and_json(box, tuios):
    box.write("sub/file", "")
    script = r"printf '\033[31m%s\033[m' *; exec cat"
    made = tuios("new-window", "--cwd", "sub", "--no-focus", "red", "--", "sh", "-c", script)
    listing = json.loads(tuios("list-windows", "--json"))
    assert made == f"{listing['windows'][1]['window_id'][:8]}  red\n"
    assert listing.items() >= {"success": True, "total": 2, "focused_index": 0}.items()
    assert "type" not in listing
    capture = ["capture-pane", "-w", "red", "--ansi", "--lines", "1"]
    assert box.wait_until(lambda: tuios(*capture).strip()) == "\x1b[31mfile\x1b[m"
    assert tuios("set-layout", "--tiling", "false") == "Layout: floating (bsp)\n"
    assert tuios("set-window", "-w", "1", "--minimize").endswith("red (minimized)\n")
    assert tuios("set-window", "-w", "1", "--name", "").endswith("cat (minimized)\n")
    assert json.loads(tuios("get-config", "max_fps", "--json"))["type"] == "option"


def test_exit_codes(box):
    absent = box.run("list-windows", "--json", code=3)
    assert (absent.stdout, "No tuios daemon" in absent.stderr) == ("", True)
    box.run("new", "-d", "main")
    failed = json.loads(box.run("list-windows", "-s", "mian", "--json", code=1).stdout)
    assert failed["success"] is False and "Did you mean 'main'?" in failed["error"]
    assert "Put -- before" in box.run("send-text", "-x", code=1).stderr
    assert "tuios send-text" in box.run("send-txet", code=1).stderr


def test_inside_a_pane_a_command_is_about_that_pane(box, tuios):
    script = "tuios set-window --name mine; exec cat"
    tuios("new-window", "--no-focus", "", "--", "sh", "-c", f"read go; {script}")
    box.run("new", "-d", "other")
    tuios("send-text", "-s", "main", "-w", "1", "\n")
    tuios("send-text", "-s", "other", "\n")
    box.wait_until(lambda: "mine" in tuios("list-windows", "-s", "main"))
    assert tuios("list-windows", "-s", "main").splitlines()[2].endswith("mine")
