"""Guided campaigns on real programs. They are limited by iterations, so load changes nothing."""

import re
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest

from tuios_py.fuzz.tui import Options, fuzz, replay, triage
from tuios_py.harness import HarnessError, Mismatch
from tuios_py.harness.tape import Player, format_tape, load_tape, parse_tape
from tuios_py.harness.tape.inputs import Input

HERE = Path(__file__).parent
WAY_IN = "Key Ctrl+t\nMouse Press Left 55 2\nType secateurs\nKey Enter\n"
# Its screen never changes, so only its lines tell that a key was the right one.
LOCK = """
import os, tty
def after(key):
    while os.read(0, 64) != key:
        pass
tty.setraw(0)
os.write(1, b"\\x1b[?25llocked")
after(b"\\t")
after(b"\\x1b[C")
after(b"\\r")
after(b"\\x1b[B")
after(b"\\t")
os.abort()
"""


def options(*flags, **changes):
    """With -I, Python loads no probe, so the wizard stands for a program in any language."""
    argv = [sys.executable, "-IS", str(HERE / "wizard.py"), *flags]
    defaults = {"seed": 1, "iterations": 8, "actions": 20, "allow_exit": [130], "shrink": False}
    return Options(argv=argv, **(defaults | {"hang_after": 20, "settle": 20} | changes))


@pytest.fixture(autouse=True)
def few_replays(monkeypatch):
    monkeypatch.setattr(triage, "_REPLAYS", 2)


def input_of(tape):
    return format_tape([each for each in tape if isinstance(each, Input)])


def play(tape):
    with Player() as player:
        player.play(tape)


def test_it_follows_a_hint_a_button_and_a_word_where_blind_input_gets_nowhere(tmp_path):
    report = fuzz(options(stop_on_first=True, shrink=True, corpus=tmp_path))
    (finding,) = report.findings
    assert (report.screens, report.lines) == (4, 0)
    sent = input_of(finding.tape).replace("Mouse Release Left 55 2\n", "")
    assert sent in (f"{WAY_IN}Key F7\n", f"{WAY_IN}Key F8\n")
    assert finding.path.read_text().startswith("# crash: ZeroDivisionError: integer division")
    with pytest.raises(Mismatch, match="ZeroDivisionError"):
        play(load_tape(finding.path))
    assert fuzz(options(guided=False)).findings == []


def test_crashes_are_told_apart_by_their_top_frames():
    findings = fuzz(options()).findings
    assert sorted(each.crash.frames[0].split()[0] for each in findings) == ["burn", "sweep"]


def test_the_corpus_carries_the_way_in_to_the_next_campaign(tmp_path):
    assert fuzz(options("--sound", iterations=3, corpus=tmp_path)).screens == 4
    (tmp_path / "inputs/mine.tape").write_text("Spawn wizard\nKey x\n")
    brief = options("--sound", iterations=1, actions=1)
    assert fuzz(brief).screens < 3
    for _ in range(2):
        assert fuzz(replace(brief, iterations=5, corpus=tmp_path)).screens == 4
    assert (tmp_path / "inputs/mine.tape").exists()


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_seed_gives_the_same_input_again(jobs):
    def campaign(seed):
        sent, lock = [], threading.Lock()

        def note(terminal):
            with lock:
                sent.append([step.sent for step in terminal.trace.steps if step.sent])

        fuzz(options("--sound", seed=seed, jobs=jobs, iterations=3, final_checks={"note": note}))
        return sorted(sent)

    first = campaign(1)
    assert len(first) == 3
    assert all(first)
    assert first == campaign(1) != campaign(2)


def test_jobs_run_at_the_same_time():
    all_three = threading.Barrier(3, timeout=60)
    meet = {"meet": lambda terminal: all_three.wait()}
    assert (
        fuzz(options("--sound", jobs=3, iterations=3, actions=2, final_checks=meet)).iterations == 3
    )


def test_lines_guide_it_where_the_screen_tells_nothing(tmp_path):
    (script := tmp_path / "lock.py").write_text(LOCK)
    chosen = replace(options(iterations=12, stop_on_first=True), argv=[sys.executable, str(script)])
    report = fuzz(chosen)
    assert [each.detail for each in report.findings] == ["the program was killed by SIGABRT"]
    assert (report.screens, report.lines) == (1, 12)
    unguided = fuzz(replace(chosen, coverage=False, iterations=report.iterations))
    assert (unguided.findings, unguided.lines) == ([], 0)
    assert [*tmp_path.iterdir()] == [script]


@pytest.mark.parametrize("start", [["app/__main__.py"], ["-m", "app"]])
def test_a_program_under_coverage_sees_what_it_would_see_without(tmp_path, monkeypatch, start):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/__main__.py").write_text(
        '"""Its manual."""\nfrom __future__ import annotations\nimport sys, sitecustomize\n'
        "facts = __name__, __doc__, __package__, __file__, sys.argv, sys.path, sitecustomize.OWN\n"
        "print(facts, file=open('seen', 'a'), flush=True)\n"
    )
    (tmp_path / "sitecustomize.py").write_text("OWN = True\n")
    monkeypatch.chdir(tmp_path)
    chosen = options(iterations=1, env={"PYTHONPATH": str(tmp_path)})
    assert fuzz(replace(chosen, argv=[sys.executable, *start, "word"])).lines == 3
    without, *_, under_coverage = (tmp_path / "seen").read_text().splitlines()
    assert under_coverage == without


def test_an_exit_code_is_a_crash_unless_it_is_allowed():
    interrupt = parse_tape("Key Ctrl+c")
    assert replay(options(allow_exit=[]), interrupt).detail == "the program exited with code 130"
    assert replay(options(), interrupt) is None
    # A traceback is a crash whatever the status.
    crash = replay(options(allow_exit=[1]), parse_tape(f"{WAY_IN}Key F7"))
    assert crash.detail.startswith("ZeroDivisionError")


def test_no_input_is_sent_before_the_program_is_ready():
    key = parse_tape("Key x")
    slow = options("--slow", allow_dirty_exit=True)
    assert "SIGABRT" in replay(slow, key).detail
    assert replay(replace(slow, ready="Wel+come"), key) is None


def test_a_pattern_that_never_shows_is_an_error_and_no_finding(monkeypatch):
    monkeypatch.setattr("tuios_py.fuzz.tui.subject._LEAST_TIME_TO_START", 1)
    with pytest.raises(HarnessError, match="correct --ready"):
        fuzz(options(ready="Goodbye", hang_after=1))


def test_nothing_new_is_tried_in_the_time_that_is_set_aside_for_shrinking():
    """Were it not set aside, the campaign would last an hour."""
    report = fuzz(options("--sound", iterations=0, duration=3601, shrink_time=3600))
    assert report.findings == []
    with pytest.raises(ValueError, match="must be shorter"):
        fuzz(options(duration=5, shrink_time=5))


def test_keys_follow_the_modes_but_hostile_input_does_not(tmp_path):
    """The program asks for application cursor keys, and for no mouse or focus reports."""
    script = r"stty raw; printf '\033[?1h'; exec cat >> received"

    def received(**changes):
        argv = ["sh", "-c", f"cd '{tmp_path}'; {script}"]
        fuzz(replace(options(**changes), argv=argv))
        return (tmp_path / "received").read_bytes()

    unasked = re.compile(rb"\x1b\[(?:<\d+;\d+;\d+M|I|O|9;2u)")
    polite = received(hostile=False, iterations=2)
    assert b"\x1bOB" in polite
    assert not unasked.search(polite)
    assert unasked.search(received(guided=False, actions=200, resize=False, seed=5, iterations=1))


def test_an_exception_that_prompt_toolkit_only_prints_is_a_crash(tmp_path):
    (script := tmp_path / "app.py").write_text(
        "from prompt_toolkit import key_binding, prompt\n"
        "(keys := key_binding.KeyBindings()).add('f5')(lambda event: 1 / 0)\n"
        "prompt('name: ', key_bindings=keys)\n"
    )
    chosen = replace(options(ready="name:"), argv=[sys.executable, str(script)])
    finding = replay(chosen, parse_tape("Key F5"))
    assert finding.detail == "Exception: division by zero, in <lambda> (app.py:2)"
    *before, check = finding.tape
    with pytest.raises(Mismatch, match="Press ENTER"):
        play([*before, replace(check, timeout=0.2)])


def test_the_command_prints_screens_and_lines_as_it_goes():
    flags = "--seed 1 --iterations 2 --actions 20 --jobs 2 --allow-exit 1,130 --ready Welcome"
    tuitest = [Path(sys.executable).with_name("tuitest"), "fuzz", *flags.split()]
    program = [sys.executable, HERE / "wizard.py", "--sound"]
    result = subprocess.run(
        [*tuitest, "--hang-after", "20s", "--", *program], capture_output=True, text=True
    )
    assert re.match(r"1 iteration: \d screens, \d\d lines, 0 findings\n", result.stderr)
    assert re.fullmatch(r"reached .*lines\n0 findings in 2 iterations, seed 1\n", result.stdout)
