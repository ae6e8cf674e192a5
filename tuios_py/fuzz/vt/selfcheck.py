"""Checks that need no answer key."""

import zlib
from collections.abc import Iterator, Sequence

from tuios_py.fuzz.vt import rectangles
from tuios_py.fuzz.vt.case import Case, Step, apply, cut, joined
from tuios_py.fuzz.vt.dump import Dump, dump_terminal
from tuios_py.fuzz.vt.image_checks import check_images, dump_images
from tuios_py.fuzz.vt.roundtrip import check_round_trip
from tuios_py.fuzz.vt.verdict import Outcome, Verdict, crashed, differing, field
from tuios_py.images.graphics import graphics_of
from tuios_py.images.on_demand import restore_with_images
from tuios_py.vt import Event, Terminal
from tuios_py.vt.integrity import check_integrity
from tuios_py.vt.saving import DamagedState, HistoryLog, snapshot

# How often a case is saved and restored. A case of fewer bytes is, after each of them.
RESTORES = 8


def check(case: Case) -> Verdict:
    try:
        terminal = _terminal(case)
        events: list[Event] = []
        for step in case.steps:
            predicted = rectangles.predicted(terminal, step)
            events += apply(terminal, step)
            check_integrity(terminal.state)
            if predicted and (names := differing(shown := rectangles.shown(terminal), predicted)):
                fault = f"rectangle: {field(names[0])} differs from the model"
                return Verdict(Outcome.FAILED, fault, shown, predicted)
        whole = _whole_state(terminal, events)
        for fault, other in _other_ways(case):
            if names := differing(other, whole):
                return Verdict(Outcome.FAILED, fault.format(field(names[0])), other, whole)
        verdict = check_round_trip(terminal)
        return check_images(terminal) if verdict.outcome is Outcome.CLEAN else verdict
    except DamagedState as error:
        return Verdict(Outcome.FAILED, f"restore: {error}")
    except Exception as error:
        return crashed(error)


def _terminal(case: Case) -> Terminal:
    graphics_of(terminal := case.terminal())
    return terminal


def _other_ways(case: Case) -> Iterator[tuple[str, Dump]]:
    """With reads cut not at all, everywhere and somewhere in between; then with restarts."""
    length = 2 + zlib.crc32(case.encode()) % 12
    bytewise = cut(case.steps, 1)
    for steps in (joined(case.steps), bytewise, cut(case.steps, length)):
        terminal = _terminal(case)
        events = [event for step in steps for event in apply(terminal, step)]
        yield "split: {} depends on where reads are cut", _whole_state(terminal, events)
    yield "restore: {} is not kept", replay_restoring(case, bytewise, length)


def replay_restoring(case: Case, steps: Sequence[Step], interval: int) -> Dump:
    """Log history every `interval` steps, and now and then go on from what was saved."""
    terminal = _terminal(case)
    events: list[Event] = []
    log, history = HistoryLog(terminal), b""
    stride = len(steps) // RESTORES + 1
    for left, step in zip(reversed(range(len(steps))), steps, strict=True):
        events += apply(terminal, step)
        restores = left % stride == 0
        if (restores or left % interval == 0) and (piece := log.take()):
            history = piece.encode() if piece.whole else history + piece.encode()
        if restores:
            pictures = graphics_of(terminal).pictures(terminal.state, hidden_too=True)
            terminal = restore_with_images(snapshot(terminal), history, pictures.get)
            log = HistoryLog(terminal)
    return _whole_state(terminal, events)


def _whole_state(terminal: Terminal, events: list[Event]) -> Dump:
    """The canonical dump, and all that no other emulator could be asked for."""
    vt, parser = terminal.state, terminal.parser
    hidden = {
        "events": events,
        "frame": terminal.frame(),
        "path": terminal.cwd,
        "lines": (terminal.first_line, terminal.screen_line),
        "keys": (terminal.kitty_flags, terminal.modify_other_keys),
        "images": dump_images(terminal),
        "refused": vt.refused,
        "extent": vt.changes_rectangles,
        "titles": vt.saved_titles,
        "unhandled": terminal.unhandled,
        "parser": (parser.state, parser.partial, parser.key, parser.string, parser.spoiled),
        "parameters": (parser.params.all(), parser.params.colons),
    }
    return dump_terminal(terminal) | {name: repr(value) for name, value in hidden.items()}
