"""One table: whatever is declared has a handler, and every other name is a row that leads to it."""

from inspect import signature
from pathlib import Path

import pytest
from tuios_py.e2e.cases._frames import wait_for_frames
from tuios_py.e2e.cases._steps import Recorder, enter, leader, split, start, windows

import tuios_py
import tuios_py.daemon.server
import tuios_py.ui.run
from tuios_py.automation.parser import parse as parse_tape
from tuios_py.automation.spelling import tape_line
from tuios_py.automation.verbs import VERBS as TAPE_VERBS
from tuios_py.commands.actions import ACTIONS
from tuios_py.commands.line import parse
from tuios_py.commands.verb import Trait
from tuios_py.commands.verbs import MODULES, declared
from tuios_py.daemon.commands import caller
from tuios_py.ui.core import frontend


def test_every_command_has_a_handler_where_it_says_that_it_runs():
    for verb in declared():
        handlers = frontend.handle if Trait.IN_CLIENT in verb.traits else caller.handle
        assert verb in handlers.registry, verb.verb


def test_a_handler_asks_only_for_what_it_can_be_given():
    for verb in caller.handle.registry.keys() - {object}:
        _, *wanted = signature(caller.handle.dispatch(verb)).parameters.values()
        for kind in (each.annotation for each in wanted):
            assert kind in caller._LOOK_UPS or issubclass(kind, caller.Caller), verb.verb


def test_every_module_of_declarations_is_listed():
    folder = Path(tuios_py.__file__).with_name("commands") / "verbs"
    assert {path.stem for path in folder.glob("[a-z]*.py")} == set(MODULES)


@pytest.mark.parametrize("name", ACTIONS)
def test_an_action_is_a_valid_command_that_a_tape_can_spell(name):
    action = ACTIONS[name]
    for line in filter(None, [*action.lines, action.in_tape]):
        parse(line).check()
    verb = parse(action.lines[0]).build()
    assert len(parse_tape(tape_line(verb), "t").steps) == 1


def test_a_tape_verb_fills_parameters_that_its_command_has():
    for row in (each for each in TAPE_VERBS.values() if each.lines):
        assert len(row.fills.split()) == len(row.parameters), row.name
        assert set(row.fills.split()) <= set(parse(row.lines[-1]).verb.__struct_fields__), row.name


def places(box, session):
    keys = ("x", "y", "width", "height", "workspace", "focused", "minimized")
    return [[row[key] for key in keys] for row in windows(box, session=session)]


def test_a_key_a_script_and_a_tape_do_the_same(box):
    keys = {
        "|": "split_vertical", "-": "split_horizontal", ">": "resize_master_grow", "H": "swap_left",
        "R": "rotate_split", "m": "minimize_window", "M": "restore_all", "t": "toggle_tiling",
        "h": "snap_left", "u": "unsnap", "z": "toggle_zoom",
    }  # fmt: skip
    for name in ("script", "tape"):
        box.run("new", "-d", name)
    client = start(box, "new", "key")
    leader(client, "Esc")
    client.wait_for_text("WINDOW")
    for key, name in keys.items():
        before = places(box, "script")
        client.type(key)
        box.run(*ACTIONS[name].run.split(), "-s", "script")
        box.call("run-command", session="tape", command="Action", args=[name])
        assert before != places(box, "script") == places(box, "tape"), name
        box.wait_until(lambda: places(box, "key") == places(box, "script"), name)


def test_what_the_mouse_and_scripts_do_is_recorded_and_plays_back(box):
    client = start(box, "new", "live")
    box.call("record-tape", name="demo")
    split(client)
    client.send("\x1b[<0;40;6M\x1b[<32;36;6M\x1b[<32;30;6M\x1b[<0;30;6m")
    wait_for_frames(client, (0, 0, 30, 23), (30, 0, 50, 23))
    box.run("set-window", "-w", "1", "--accent", "red")
    box.run("new-window", "{session}", "--workspace", "2", "--", "cat", "-u")
    box.run("stop-tape")
    tape = box.run("tape", "show", "demo").stdout
    assert [line for line in tape.splitlines() if not line.startswith("Sleep")] == [
        "Split vertical",
        "FocusWindow 0",
        'Command "move-edges --right=29"',
        'Command "set-window --window=1 --accent=red"',
        "Command \"new-window --workspace=2 -- '{{session}}' cat -u\"",
    ]
    box.run("new", "-d", "again")
    box.call("play-tape", session="again", name="demo")
    assert places(box, "again") == places(box, "live")
    assert windows(box, session="again")[2]["display_name"] == "{session}"


def test_a_script_scrolls_selects_copies_and_pastes(box):
    client = start(box)
    enter(client, "seq -f row%g 100")
    client.wait_for_text("row100")
    box.run("scroll", "--to", "1")
    client.wait_for_text("│row1 ")
    for action, x in (("press", 0), ("move", 2), ("release", 3)):
        box.run("send-mouse", str(x), "1", "--action", action)
    client.wait_for_text("Copied row1")
    pane = Recorder(box, client, "\x1b[?1000;1006h")
    box.run("paste-buffer")
    box.run("send-mouse", "4", "2")
    pane.expect(b"row1\x1b[<0;5;3M\x1b[<0;5;3m")


def test_a_script_hears_when_a_client_refuses(box):
    box.run("new", "-d")
    assert "needs an attached client" in box.run("open-overlay", "help", code=1).stderr
    client = start(box)
    assert "no .tuios.tape" in box.run("open-overlay", "review-tape", code=1).stderr
    box.run("open-overlay", "help")
    client.wait_for_text("Type to search")
