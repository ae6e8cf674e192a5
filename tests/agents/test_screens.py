"""The rules against model-labelled screens. `pytest -s` prints the manual's figures.

captured.txt is from real agents, and written.txt is model-written in the manner of others. Each
screen follows a line with its agent, its state and its title. In place of an agent, `lines`,
`hidden` and `raw` say how the terminal reads: with an echo, without one, or key by key.
"""

import re
from pathlib import Path

import pytest
from msgspec.structs import asdict

from tuios_py.agents.manifests import BUNDLED, read_manifest
from tuios_py.agents.screens import Screen, read
from tuios_py.config.settings import load_settings
from tuios_py.ui.drawing.look import Look
from tuios_py.ui.host.abilities import Abilities

MANIFESTS = {file.stem: read_manifest(file) for file in BUNDLED.glob("*.toml")}
# The last line of each screen that is read wrongly.
MISREAD = {"captured": [], "written": ["─" * 34, "Enter a value:"]}


def readings(name):
    text = (Path(__file__).with_name("screens") / f"{name}.txt").read_text()
    for who, label, title, body in re.findall(
        r"(?ms)^=== (\S+) (\w+) ?([^\n]*)\n(.*?)(?=^=== |\Z)", text
    ):
        lines = body.splitlines()
        prompt = lines[-1] if who == "aider" or who not in MANIFESTS else ""
        screen = Screen(lines, title, prompt, who == "lines", who in ("lines", "hidden"))
        yield label, read(screen, MANIFESTS.get(who)), lines


@pytest.mark.parametrize("name", MISREAD)
def test_screens_are_read_as_labelled(name):
    results = [(label, found.state or "idle", lines) for label, found, lines in readings(name)]
    for state in ("needs_input", "working"):
        right = sum(label == found == state for label, found, _ in results)
        said, due = (sum(each[at] == state for each in results) for at in (1, 0))
        print(f"\n{name} ({len(results)}) {state}: precision {right}/{said}, recall {right}/{due}")
    assert [lines[-1].strip() for label, found, lines in results if label != found] == MISREAD[name]


def test_questions_and_choices_are_found():
    found = {r.question: [c.keys or c.text for c in r.choices] for _, r, _ in readings("written")}
    assert found["Claude has written up a plan. Would you like to proceed?"] == ["1", "2", "3"]
    assert found["Which database should I use?"] == ["1", "2", "3", "4"]
    assert found["Are you sure you want to continue connecting (yes/no/[fingerprint])?"] == [
        "yes",
        "no",
    ]


@pytest.mark.parametrize("font", ["unicode", "console", "ascii"])
def test_no_mark_has_two_meanings(font):
    look = Look.of(load_settings(), Abilities(font=font), host_is_dark=True)
    others = "".join(
        "".join(glyph) for name, glyph in asdict(look.glyphs).items() if name != "agents"
    )
    marks = [look.agent_mark(s) for s in ("working", "needs_input", "idle", "done", "errored")]
    assert [len(set(part)) for part in zip(*marks, strict=True)] == [5, 5]
    assert not set(look.glyphs.agents) & set(others)
