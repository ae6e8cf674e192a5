import subprocess
import sys

import pytest
from tuios_py.e2e.fuzz import dictionary
from tuios_py.e2e.fuzz.campaign import options_for_tuios
from tuios_py.e2e.fuzz.world import SUBJECT, World
from tuios_py.e2e.sandbox import Sandbox

from tools.plant_faults import FAULTS, Fault, plant
from tuios_py.commands.actions import ACTIONS
from tuios_py.commands.verbs.windows import NewWindow
from tuios_py.config.keybindings import default_bindings
from tuios_py.errors import TuiosError
from tuios_py.fuzz.tui import fuzz, replay
from tuios_py.harness.tape import parse_tape
from tuios_py.input import Decoder, chords_of


def test_a_short_campaign_finds_nothing():
    report = fuzz(options_for_tuios(seed=1, iterations=3, actions=60, shrink=False, patience=30))
    assert [f"{each.detail}\n{each.screen}\n{each}" for each in report.findings] == []
    assert report.iterations == 3


def test_a_planted_fault_is_caught(tmp_path):
    fault = FAULTS["renamed-window-keeps-its-title"]
    plant(fault, tmp_path)
    finding = replay(options_for_tuios(source=tmp_path, patience=5), parse_tape("Key F10"))
    assert finding.detail.startswith(fault.oracle)


def test_a_border_that_should_have_come_to_rest_is_noticed(tmp_path):
    zen = parse_tape("Key Ctrl+b ,\nType appearance.zen_mode\nKey Right Right")
    assert replay(options_for_tuios(), zen) is None
    fault = Fault("ui/widgets/frame.py", " or state.borders_are_resting", "", "borders close")
    plant(fault, tmp_path)
    finding = replay(options_for_tuios(source=tmp_path, patience=5), zen)
    assert "whose border is hidden" in finding.detail


def test_the_dictionary_spells_every_chord():
    for chord in {chord for binding in default_bindings() for chord in binding.chords}:
        (line,) = parse_tape(dictionary.key_line(chord))
        decoder = Decoder()
        (key,) = decoder.feed(line.encode()) + decoder.flush()
        assert chord in chords_of(key)


def test_the_dictionary_reaches_every_action():
    tapes = map(parse_tape, set(dictionary.gestures()))
    sent = [b"".join(c.encode() for c in tape if hasattr(c, "encode")) for tape in tapes]
    for action in ACTIONS.values():
        assert dictionary.keystrokes(action.commands[0]) in sent


def test_the_world_starts_no_shell_and_writes_nothing_outside(tmp_path):
    with Sandbox() as box:
        world = World(box)
        for command in (["/bin/sh", "-c", ":"], ["sh"], [sys.executable, "-P", "-c", ""]):
            with pytest.raises(TuiosError, match="Cannot start"):
                world.call(NewWindow(command=command))
        world.call(NewWindow(command=["pane"]))
        for code in ["import os; os.system(':')", f"open({str(tmp_path / 'x')!r}, 'w')"]:
            run = subprocess.run([sys.executable, "-c", code], env=box.env, capture_output=True)
            assert b"sitecustomize" in run.stderr
    assert [*tmp_path.iterdir()] == []


def test_a_saved_finding_cannot_be_played_on_real_sessions():
    with Sandbox() as box:
        subject = box.spawn(SUBJECT)
        assert subject.wait_for_exit().code == 1
        assert "only in the fuzzer's world" in subject.text
        assert box.daemon_pid is None
