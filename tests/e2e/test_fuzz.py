import os
import subprocess
import sys
from collections import Counter

import psutil
import pytest
from tuios_py.e2e.fuzz import dictionary, page, second_client, tmux_caller, viewer
from tuios_py.e2e.fuzz.campaign import options_for_tuios
from tuios_py.e2e.fuzz.claims import SESSION
from tuios_py.e2e.fuzz.world import SUBJECT, World
from tuios_py.e2e.sandbox import Sandbox

from tools.plant_faults import FAULTS, PACKAGE, Fault, plant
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


@pytest.mark.parametrize("name", FAULTS)
def test_each_fault_still_has_its_place_in_the_source(name):
    assert (PACKAGE / FAULTS[name].file).read_text("utf-8").count(FAULTS[name].sound) == 1


def test_the_second_client_is_driven_and_judged(tmp_path):
    # The first client is the larger and is used last, so only the second is cropped.
    tape = parse_tape(f"{second_client.turn('Resize 64 14', second_client.FOLLOWING)}\nKey F5")
    reached = Counter()
    assert replay(options_for_tuios(reached=reached), tape) is None
    assert reached["follower"]
    if sys.platform == "linux":
        assert {"forked second client", "forked reattach"} <= reached.keys()
    fault = FAULTS["cropped-desk-is-never-panned"]
    plant(fault, tmp_path)
    finding = replay(options_for_tuios(source=tmp_path, patience=5), tape)
    assert finding.detail.startswith(fault.oracle) and "in the second client" in finding.detail


def test_images_agents_cells_and_the_other_clients_are_reached_and_judged():
    def shown_as(form, key):
        choice = f"Key Ctrl+b :\nType set-option host.images {form}\nKey Enter"
        return [choice, f"Key Enter {key}", "ExpectNoCrash"]

    lines = [
        "Key Alt+F5 Ctrl+F6\nExpectNoCrash",
        page.turn("Key Ctrl+F9\nType 漢字\nMouse Move None 5 5\nFocus In"),
        viewer.turn("Type hello\nKey Up"),
        *shown_as("sixel", "Ctrl+F8"),
        *shown_as("blocks", "Ctrl+F7"),
        "Key Ctrl+b i\nExpectNoCrash\nKey G r\nType 漢字\nKey Enter\nExpectNoCrash",
        "Key g 3\nExpectNoCrash\nKey Esc +Press",
        "Mouse Press Left 76 23\nMouse Release Left 76 23\nExpectNoCrash",
        tmux_caller.turn("new-window ';' send-keys 漢字"),
        second_client.turn(
            "\nExpectNoCrash\n".join(f"Type {c}" for c in "abcd"), second_client.SLOW
        ),
    ]
    reached = Counter()
    finding = replay(options_for_tuios(reached=reached), parse_tape("\n".join(lines)))
    assert finding is None, f"{finding.detail}\n{finding.screen}"
    assert {f"image:{form}" for form in ("kitty", "page", "sixel", "blocks")} <= reached.keys()
    assert {"agent:working", "answer from the inbox", "click on own cell"} <= reached.keys()
    assert {"Reply", "reply in its pane", "viewer"} <= reached.keys()
    assert {"web link lost", "mouse in the page"} <= reached.keys()
    assert {"tmux call", "slow link", "guess shown"} <= reached.keys()


def test_a_border_that_should_have_come_to_rest_is_noticed(tmp_path):
    zen = parse_tape("Key Ctrl+b ,\nType appearance.zen_mode\nKey Right Right")
    assert replay(options_for_tuios(), zen) is None
    fault = Fault(
        "ui/drawing/widgets/frame.py", " or state.borders_are_resting", "", "borders close"
    )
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
    for action in (each for each in ACTIONS.values() if each.number <= 1):  # one of each family
        assert dictionary.keystrokes(action) in sent


def test_the_world_starts_no_shell_and_writes_nothing_outside(tmp_path):
    with Sandbox() as box:
        world = World(box)
        for command in (["/bin/sh", "-c", ":"], ["sh"], [sys.executable, "-P", "-c", ""]):
            with pytest.raises(TuiosError, match="Cannot start"):
                world.call(NewWindow(command=command))
        world.call(NewWindow(command=["pane"]))
        for code in [
            "import os; os.system(':')",
            f"open({str(tmp_path / 'x')!r}, 'w')",
            "import socket; socket.getaddrinfo('localhost', 0)",
            "import socket; socket.socket().bind(('127.0.0.2', 0))",
        ]:
            run = subprocess.run([sys.executable, "-c", code], env=box.env, capture_output=True)
            assert b"sitecustomize" in run.stderr
    assert [*tmp_path.iterdir()] == []


def test_the_second_client_stays_inside_the_fence():
    with Sandbox() as box:
        world = World(box)
        second = second_client.SecondClient(world)
        first = box.spawn([*SUBJECT, "attach", SESSION])
        first.wait_for_text("│")
        first.send(parse_tape(second_client.turn("Key Ctrl+b c"))[0].encode())
        second.take_turns(first)
        box.wait_until(lambda: len(box.call("list-windows", session=SESSION)["windows"]) == 4)
        # The subject refuses to run where the audit hook is not loaded.
        assert psutil.Process(second.terminal.pid).cmdline() == [*SUBJECT, "attach", "--", SESSION]
        assert {each.exe() for each in box.processes()} == {os.path.realpath(sys.executable)}


def test_a_saved_finding_cannot_be_played_on_real_sessions():
    with Sandbox() as box:
        subject = box.spawn(SUBJECT)
        assert subject.wait_for_exit().code == 1
        assert "only in the fuzzer's world" in subject.text
        assert box.daemon_pid is None
