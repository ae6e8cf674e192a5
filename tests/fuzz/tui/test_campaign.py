import contextlib
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from tuios_py.fuzz.tui import Options, fuzz, triage
from tuios_py.fuzz.tui.generate import Generator
from tuios_py.harness import Mismatch, WaitTimeout
from tuios_py.harness.modes import Modes
from tuios_py.harness.tape import Player, format_tape, load_tape, parse_tape
from tuios_py.harness.tape.checks import WaitStable
from tuios_py.harness.tape.inputs import Input
from tuios_py.harness.tape.setup import Spawn


def notepad(*bugs):
    return sys.executable, "-IS", str(Path(__file__).with_name("notepad.py")), *bugs


def options(*bugs, **changes):
    """Short iterations keep this quick; measure.py has the defaults. Only a test that sits its
    timeouts out gets short ones, so that a loaded machine is not taken for a hang."""
    patience = 0.5 if {"hang", "deaf", "status"} & {*bugs} else 20
    defaults = {"seed": 1, "iterations": 200, "actions": 8, "stop_on_first": True}
    defaults |= {"hang_after": patience, "settle": patience, "guided": False}
    return Options(argv=notepad(*bugs), detect_replacement_chars=True, **(defaults | changes))


@pytest.fixture(autouse=True)
def few_replays(monkeypatch):
    monkeypatch.setattr(triage, "_REPLAYS", 3)


def has_status(terminal):
    return terminal.size[0] < 5 or "READY" in terminal.text


def play(tape):
    with Player() as player:
        player.play(tape)


@pytest.mark.parametrize(
    ("bug", "kind", "trigger"),
    [
        ("key", "crash", "Key F5\n"),
        ("narrow", "crash", "Resize 1 24\n"),
        ("hang", "hang", "Key F6\n"),
        ("dirty", "dirty-terminal", "ExpectClean\n"),
        ("utf8", "replacement-char", "Expect /"),
    ],
)
def test_a_bug_is_found_and_its_tape_fails_until_it_is_fixed(
    tmp_path, monkeypatch, bug, kind, trigger
):
    monkeypatch.setattr(triage, "_REPEATS", 2 if bug == "hang" else 1)
    (finding,) = fuzz(options(bug, corpus=tmp_path)).findings
    assert (finding.kind, finding.path.name[: len(kind)]) == (kind, kind)
    assert "# reproduced 3 of 3 times" in finding.path.read_text()
    tape = load_tape(finding.path)
    assert len(tape) <= 5
    assert trigger in format_tape(tape)
    with pytest.raises(Mismatch) as caught:
        play(tape)
    assert caught.type is not WaitTimeout
    play([Spawn(notepad()), *tape[1:]])

    again = fuzz(options(bug, corpus=tmp_path))
    assert ([each.path for each in again.findings], again.iterations) == ([finding.path], 0)
    assert fuzz(options(corpus=tmp_path, iterations=1)).findings == []


def test_a_sound_program_has_no_findings():
    report = fuzz(options(iterations=4, actions=60, max_memory_growth=2))
    assert (report.findings, report.iterations) == ([], 4)


def test_a_program_that_draws_nothing_is_not_hung():
    silent = replace(options(iterations=2, hang_after=2), argv=["sh", "-c", "exec cat >/dev/null"])
    assert fuzz(silent).findings == []


@pytest.mark.parametrize(
    ("bug", "key", "kind", "oracle"),
    [
        ("deaf", "F7", "hang", {}),
        ("leak", "F8", "memory-growth", {"max_memory_growth": 2}),
        ("status", "F9", "invariant", {"invariants": {"ready": has_status}}),
    ],
)
def test_other_oracles(bug, key, kind, oracle):
    narrow = {"actions": 2, "dictionary": [f"Key {key}"], "seed": 3, "exclude": ["Ctrl+c"]}
    (finding,) = fuzz(options(bug, **narrow, **oracle)).findings
    assert finding.kind == kind
    assert [each for each in finding.tape if isinstance(each, Input)] == parse_tape(f"Key {key}")


def test_a_flaky_finding_is_labelled(monkeypatch):
    monkeypatch.setattr(triage, "_REPLAYS", 6)
    runs = []

    @contextlib.contextmanager
    def every_other_run():
        runs.append(None)
        yield {"BUG": "key" * (len(runs) % 2)}

    flaky = options(actions=2, dictionary=["Key F5"], fresh_state=every_other_run)
    (finding,) = fuzz(
        replace(flaky, argv=["sh", "-c", 'exec "$@" $BUG', "sh", *notepad()])
    ).findings
    assert "# FLAKY: reproduced 3 of 6 times" in str(finding)


def test_the_duration_cuts_a_long_wait_short():
    started = time.monotonic()
    fuzz(options("hang", dictionary=["Key F6"], duration=1.5, hang_after=600, settle=600))
    assert time.monotonic() - started < 30


def test_what_is_generated():
    def tapes(**changes):
        chosen = options(actions=60, **changes)
        return [Generator(chosen, seed).generate(WaitStable()) for seed in range(60)]

    def sent(tapes):
        inputs = (each for tape in tapes for each in tape if isinstance(each, Input))
        modes = Modes(mouse_tracking=1002, mouse_format=1006)
        return b"".join(each.encode(modes) for each in inputs)

    assert tapes() == tapes()
    everything, narrowed = sent(tapes()), tapes(exclude=["Ctrl+c", "q"], mouse=False, hostile=False)
    assert b"\x1a" not in everything
    for piece in [b"\x03", b"q", b"\x1b[<32;", b"\xff"]:
        assert piece in everything
        assert piece not in sent(narrowed)
    for text in ["é", "漢", "\u200d👩", "🇯🇵", "\u0301", "\u200b", "\u202e"]:
        assert text.encode() in everything
    assert "Resize" not in "".join(map(format_tape, tapes(resize=False)))
