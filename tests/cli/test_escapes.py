"""Text from files, names and panes is printed as text, and data stays what it was."""

import json
import re

import pytest

from tuios_py.automation.parser import parse

CODES = "\x1b]0;owned\x07\x9b2J\x7f"


def assert_text(output):
    assert "owned" in output
    assert not re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", output), output


def arguments(tape):
    return [step.arguments for step in parse(tape, "tape").steps]


def test_an_exported_layout_is_text_and_plays_the_same(box):
    slot = {"x": 0, "y": 0, "width": 9, "height": 9, "command": "echo", "args": [f"\\{CODES}"]}
    layout = {"description": CODES, "windows": [slot]}
    box.write(box.root / "config/tuios/layouts/odd.json", json.dumps(layout))
    exported = box.run("layout", "export", "odd").stdout
    assert_text(exported)
    assert arguments(exported)[0][-1] == ["echo", f"\\{CODES}"]


def test_a_shown_tape_is_text_and_plays_the_same(box):
    tape = f'# {CODES}\nType "{CODES} \\{CODES} \\\\{CODES} \\x1b \\x{{0}} \\x{{d800}}"\n'
    box.write(f"{box.run('tape', 'dir').stdout.strip()}/odd.tape", tape)
    shown = box.run("tape", "show", "odd").stdout
    assert_text(shown)
    typed = f"{CODES} {CODES} \\{CODES} x1b x{{0}} x{{d800}}"
    assert arguments(shown) == arguments(tape) == [(typed, None)]


def test_a_previewed_theme_is_text(box):
    theme = {"id": "odd", "display_name": CODES}
    box.write(box.root / "config/tuios/themes/odd.json", json.dumps(theme))
    assert_text(re.sub(r"\x1b\[[\d;]*m", "", box.run("--preview-theme", "odd").stdout))


@pytest.mark.parametrize(
    "command", ["doctor", "config check", "config reset --yes", "layout list", "--list-themes"]
)
def test_the_name_of_a_folder_is_text(box, command):
    box.write(f"{CODES}/tuios/themes/bad.json", "" if "themes" in command else "{}")
    done = box.run(*command.split(), env={"XDG_CONFIG_HOME": str(box.cwd / CODES)}, code=None)
    assert_text(done.stdout + done.stderr)


def test_options_errors_and_the_log_are_text(box):
    box.run("new", "-d", "main")
    box.run("set-config", "clipboard.command", CODES)
    assert_text(box.run("get-config", "clipboard.command").stdout)
    assert_text(box.run("list-options").stdout)
    as_json = box.run("get-config", "clipboard.command", "--json").stdout
    assert_text(as_json)
    assert json.loads(as_json)["value"] == CODES
    assert_text(box.run("ls", CODES, code=1).stderr)
    with (box.socket.parent / "tuios.log").open("a") as log:
        log.write(f"{CODES}\n")
    assert_text(box.run("logs").stdout)


def test_what_a_pane_shows_stays_as_it_is(box):
    box.run("new", "-d", "main")
    text = "\ue0a0 a\u200cb"
    assert box.run("run", "--keep", "--name", "w", "printf", f"\\033[1m{text}").stdout == text
    assert re.search(r"\x1b\[[\d;]*1m", box.run("capture-pane", "-w", "w", "--ansi").stdout)
