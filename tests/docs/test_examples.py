"""The manual's short examples. The long ones run beside the tests of what they show."""

import ast
import json
import re
import subprocess
import tomllib
import zlib
from pathlib import Path

import pytest

from tuios_py.harness.emulators import INSTALL_GHOSTTY
from tuios_py.vt.events import Reply

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```", (DOCS / f"{page}.md").read_text(), re.S | re.M)
    return [text for each, text in found if each == language]


def block(page, language, holding=""):
    (text,) = [each for each in blocks(page, language) if holding in each]
    return text


def bash(box, script):
    done = subprocess.run(
        ["bash", "-ec", script], env=box.env, cwd=box.cwd, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize(
    "example", [text for page in DOCS.glob("*.md") for text in blocks(page.stem, "toml")]
)
def test_every_config_passes_the_check(box, example):
    box.write(box.root / "config/tuios/config.toml", example)
    assert "No problems" in box.run("config", "check").stdout


def test_the_hook_notes_a_new_window(box):
    box.write(box.root / "config/tuios/config.toml", block("scripting", "toml"))
    box.run("new", "-d")
    box.call("new-window", name="notes")
    opened = box.home / "opened"
    box.wait_until(lambda: opened.exists() and "notes" in opened.read_text().split())


def test_waiting_for_a_command(box, program):
    program("make")
    box.write("Makefile", "test:\n\t@false\n")
    box.write(box.home / ".bashrc", 'eval "$(tuios shell-integration bash)"')
    box.run("new", "-d")
    box.call("new-window", name="editor", command=["bash"])
    assert bash(box, block("scripting", "bash")).endswith("failed with 2\n")


def test_the_protocol_transcript(box, peer):
    box.run("new", "-d")
    box.call("set-window", name="editor")
    lines = [line[2:] for line in block("scripting", "", '{"id":1').encode().splitlines(True)]
    assert list(map(peer().ask, lines[::2])) == lines[1::2]


def test_importing_and_writing_a_theme(box):
    colors = "".join(f"color{n} #0000{n:02x}\n" for n in range(16))
    kitty = f"foreground #ffffff\nbackground #000000\n{colors}"
    box.write(box.home / ".config/kitty/current-theme.conf", kitty)
    bash(box, block("themes", "sh", "import-theme"))
    box.write(box.root / "config/tuios/themes/paper.json", block("themes", "json"))
    assert {"mine", "paper"} <= set(box.run("--list-themes").stdout.split())


def test_the_saved_envelope_has_its_own_checksum():
    envelope = json.loads(block("saved-format", "json"))
    assert envelope["crc32"] == zlib.crc32(json.dumps(envelope["content"]).encode())


def test_the_emulator_gives_what_the_comments_say():
    names = {"Reply": Reply}
    for line in block("emulator", "python").splitlines():
        code, _, expected = line.partition("  # ")
        if expected:
            assert eval(ast.unparse(ast.parse(code).body[0].value), names) == eval(expected, names)
        else:
            exec(code, names)


def test_the_dump_transcript(box):
    command, _, output = block("emulator", "", "vt dump").partition("\n")
    assert bash(box, command.removeprefix("$ ")) == output


def test_the_end_to_end_case(box):
    names = {}
    exec(block("e2e", "python"), names)
    names["a_command_prints"](box)
    assert "\n42\n" in box.call("capture-pane")["content"]


def test_the_hint_for_ghostty_names_the_version_that_is_tested():
    project = tomllib.loads((DOCS.parent / "pyproject.toml").read_text())["project"]
    (pin,) = project["optional-dependencies"]["reference"]
    assert re.findall(r"pyghostty[=\d.]*", INSTALL_GHOSTTY) == [pin, pin]
