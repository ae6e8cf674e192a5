"""The remote-control commands, as a script runs them."""

import json
import pkgutil
import re
import subprocess
from pathlib import Path

import click
import pytest

from tuios_py.cli import main, remote
from tuios_py.commands import verbs
from tuios_py.commands.catalog import describe
from tuios_py.daemon.net.requests import open_envelope

# These do more than send their verb, such as work with no daemon or pass on an exit status.
WRITTEN_BY_HAND = {"run", "run-command", "kill-session", "kill-server", "popup", "resume-agent"}


@pytest.fixture
def tuios(box):
    """Runs a command beside a daemon with the session `main`, and returns what it printed."""
    box.run("new", "-d", "main")
    return lambda *args, **options: box.run(*args, **options).stdout


def test_every_command_can_be_built_and_has_help():
    assert set(verbs.MODULES) == {each.name for each in pkgutil.iter_modules(verbs.__path__)}
    for name, verb in remote.commands():
        assert (name in main.COMMANDS) == (name in WRITTEN_BY_HAND), name
        command = remote.command_for(name, verb)
        assert command.help.strip(), name
        assert all(each.help for each in command.params if isinstance(each, click.Option)), name


def test_every_example_is_a_valid_request():
    for verb in verbs.declared():
        for example in describe(verb).examples:
            assert type(open_envelope(example.encode()).read_verb()) is verb


def test_a_command_loads_nothing_heavy(box, tuios):
    imports = box.run("send-text", " ", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.split()
    assert "msgspec" in imports
    heavy = {"asyncio", "dataclasses", "psutil", "re2", "subprocess", "textual", "wcwidth"}
    assert not {*heavy, "tuios_py.vt"} & set(imports)


@pytest.mark.parametrize(("recipe", "focus"), [("true", "editor"), ("false", "build")])
def test_the_example_in_the_manual(box, program, recipe, focus):
    program("make")
    manual = (Path(__file__).parents[2] / "docs/scripting.md").read_text("utf-8")
    (script,) = re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)
    box.write("Makefile", f"all:\n\t@echo compiling\n\t@{recipe}\n")
    done = subprocess.run(["sh", "-c", script], env=box.env, cwd=box.cwd, capture_output=True)
    assert (done.returncode, b"\ncompiling\n" in done.stdout) == (0, True), done.stderr
    rows = json.loads(box.run("list-windows", "--json").stdout)["windows"]
    assert [row["display_name"] for row in rows] == ["editor", "server", "build"]
    assert [row["display_name"] for row in rows if row["focused"]] == [focus]
    assert rows[2].get("agent_message") == {"false": "make exited with 2"}.get(recipe)


def test_run_passes_on_output_and_status(box, tuios):
    assert tuios("run", "sh", "-c", "pwd; echo; exit 5", code=5) == f"{box.cwd}\n\n"
    assert tuios("run", "--cwd", "..", "--", "printf", "%s", "-s") == "-s"
    assert "timed out" in box.run("run", "--timeout", "0.05", "cat", code=124).stderr
    assert "not a duration" in box.run("run", "--timeout", "soon", "cat", code=1).stderr
    assert "Cannot start 'nope'" in box.run("run", "nope", code=1).stderr


def test_wait_for_exits_with_the_status_of_a_command(tuios):
    tuios("send-text", r"printf '\033]133;C\a\033]133;D;6\a'" + "\n")
    assert tuios("wait-for", "command-end", "-w", "0", code=6).startswith(
        "command-end matched on 0"
    )
    assert tuios("wait-for", "command-end", "--timeout", "1", code=1) == ""


def test_a_wait_outlasts_a_restart_of_the_daemon(box):
    box.run("new", "-d", "main", "--debug")
    box.run(
        "send-text", r"printf '\033]133;C\a'; echo be''gun; cat; printf '\033]133;D;6\a'" + "\n"
    )
    box.run("wait-for", "window-output", "--pattern", "begun")
    waiter = box.client("wait-for", "command-end")
    box.wait_until(lambda: box.daemon_log.count("verb wait-for") == 2)
    box.run("restart-server", "--debug")
    box.wait_until(lambda: box.daemon_log.count("verb wait-for") == 3)
    box.run("send-keys", "ctrl+d")
    waiter.wait_for_text("with status 6")


def test_a_daemon_lost_in_the_middle_is_a_failure_not_an_absence(box):
    box.run("new", "-d", "main")
    player = box.client("tape", "exec", str(box.write("slow.tape", 'Type "begun"\nSleep 1m\n')))
    box.run("wait-for", "window-output", "--pattern", "begun")
    box.crash_daemon()
    assert player.wait_for_exit().code == 1
    assert "The daemon hung up" in player.text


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


def test_columns_line_up_after_wide_characters(tuios):
    tuios("set-workspace-name", "1", "日本語")
    assert tuios("list-workspaces").splitlines()[:3] == [
        "   WORKSPACE  NAME    WINDOWS",
        "*  1          日本語  1",
        "   2                  0",
    ]


def test_a_timeout_of_zero_may_have_a_unit(tuios):
    assert tuios("run", "--timeout", "0s", "--", "echo", "done") == "done\n"


def test_a_timeout_out_of_range_is_refused(box, tuios):
    for timeout in ("-99000", "9" * 400):
        refusal = box.run("wait-for", "window-exit", f"--timeout={timeout}", code=1).stderr
        assert refusal.startswith("tuios: Bad timeout")


@pytest.mark.parametrize(
    ("setup", "cause"),
    [("rmdir $PWD", "The current folder is gone"), (r"mkdir $'\xe9'; cd ?", "is not UTF-8")],
    ids=["deleted", "latin-1"],
)
def test_a_current_folder_that_cannot_be_sent_is_named_as_the_cause(box, setup, cause):
    commands = "tuios run true; tuios new-window --cwd .; echo Enter | tuios tape exec -"
    script = ["bash", "-c", f"mkdir here; cd here; {setup}; {commands}"]
    done = subprocess.run(script, cwd=box.cwd, env=box.env, capture_output=True, text=True)
    assert [cause in line for line in done.stderr.splitlines()] == [True] * 3


def test_an_option_of_the_sidebar_has_two_spellings(box, tuios):
    box.run("set-config", "sidebar_width", "40")
    assert box.run("get-config", "sidebar.width").stdout == "40\n"


def test_run_prints_every_row(tuios):
    rows = tuios("run", "--", "seq", "300000").split("\n")
    assert (rows[0], len(rows), rows[-2]) == ("1", 300_001, "300000")
