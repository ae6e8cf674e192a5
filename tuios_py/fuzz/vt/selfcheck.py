"""Checks that need no answer key."""

import zlib
from collections.abc import Sequence

from tuios_py.fuzz.vt.case import Case, Step, apply, cut, joined
from tuios_py.fuzz.vt.dump import Dump, dump_terminal
from tuios_py.fuzz.vt.roundtrip import check_round_trip
from tuios_py.fuzz.vt.verdict import Outcome, Verdict, crashed, differing, field
from tuios_py.vt import Event, Terminal
from tuios_py.vt.integrity import check_integrity


def check(case: Case) -> Verdict:
    try:
        terminal = case.terminal()
        events: list[Event] = []
        for step in case.steps:
            events += apply(terminal, step)
            check_integrity(terminal.state)
        whole = _whole_state(terminal, events)
        for steps in _other_cuts(case):
            other = _replay(case, steps)
            if names := differing(other, whole):
                signature = f"split: {field(names[0])} depends on where reads are cut"
                return Verdict(Outcome.FAILED, signature, other, whole)
        return check_round_trip(terminal)
    except Exception as error:
        return crashed(error)


def _other_cuts(case: Case) -> list[list[Step]]:
    """Not at all, everywhere, and somewhere in between."""
    length = 2 + zlib.crc32(case.encode()) % 12
    return [joined(case.steps), cut(case.steps, 1), cut(case.steps, length)]


def _replay(case: Case, steps: Sequence[Step]) -> Dump:
    terminal = case.terminal()
    events = [event for step in steps for event in apply(terminal, step)]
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
        "refused": vt.refused,
        "titles": vt.saved_titles,
        "unhandled": terminal.unhandled,
        "parser": (parser.state, parser.partial, parser.key, parser.string, parser.spoiled),
        "parameters": (parser.params.all(), parser.params.colons),
    }
    return dump_terminal(terminal) | {name: repr(value) for name, value in hidden.items()}
