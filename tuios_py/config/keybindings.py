"""The `[keybindings]` table of config.toml: its sections, its defaults, and reading it."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain

from msgspec.structs import replace

from tuios_py.commands.actions import ACTIONS, Action
from tuios_py.config.keymap import Binding, Keymap, Rules, Table, Target
from tuios_py.config.options import NO_ANIMATIONS, OPTIONS, Keybindings
from tuios_py.config.presets import DISPLACED_KEY, PRESETS, SEND_LEADER, Preset
from tuios_py.config.problems import Report
from tuios_py.config.schema import describe
from tuios_py.config.sources import INCLUDE, MISPLACED_INCLUDE
from tuios_py.input.chords import parse_chord

DEFAULT_LEADER = PRESETS["tuios"].leader

# On a shared key, the later section wins.
SECTIONS = {
    "global": Table.WINDOW,
    "window_management": Table.WINDOW,
    "workspaces": Table.WINDOW,
    "layout": Table.WINDOW,
    "mode_control": Table.WINDOW,
    "system": Table.WINDOW,
    "navigation": Table.WINDOW,
    "restore_minimized": Table.WINDOW,
    "terminal_mode": Table.TERMINAL,
    "prefix_mode": Table.LEADER,
    "window_prefix": Table.WINDOW_MENU,
    "minimize_prefix": Table.MINIMIZE_MENU,
    "workspace_prefix": Table.WORKSPACE_MENU,
    "layout_prefix": Table.LAYOUT_MENU,
    "debug_prefix": Table.DEBUG_MENU,
    "tape_prefix": Table.TAPE_MENU,
    "resize_prefix": Table.RESIZE_MENU,
    "move_prefix": Table.MOVE_MENU,
    "session_prefix": Table.SESSION_MENU,
    "displaced_prefix": Table.DISPLACED_MENU,
    "script": Table.PLAYBACK,
    "sidebar": Table.SIDEBAR,
}

# A menu's section, and the key that opens it after the leader.
_MENUS = {
    "window_prefix": "t",
    "minimize_prefix": "m",
    "workspace_prefix": "w",
    "layout_prefix": "L",
    "debug_prefix": "D",
    "tape_prefix": "T",
}

# Elsewhere the desktop has these.
_MAC_KEYS = {
    "terminal_mode.terminal_next_window": "alt+tab",
    "terminal_mode.terminal_prev_window": "alt+shift+tab",
}

# Entries of the Go TUIOS whose features are not here.
ABSENT = {
    name: reason
    for reason, names in {
        NO_ANIMATIONS: "debug_prefix_animations",
        "there is no such cache": "toggle_cache_stats debug_prefix_cache",
    }.items()
    for name in names.split()
}


def _declared() -> Iterator[tuple[str, str, Target]]:
    for action in ACTIONS.values():
        for path, keys in action.bindings.items():
            yield path, keys, action
    for section, key in _MENUS.items():
        yield f"prefix_mode.prefix_{section.removesuffix('_prefix')}", key, SECTIONS[section]
        yield f"{section}.{section}_cancel", "esc", None
    for section in ("resize_prefix", "move_prefix", "session_prefix"):
        yield f"{section}.{section}_cancel", "esc enter", None


@cache
def default_bindings() -> tuple[Binding, ...]:
    bindings = []
    for path, keys, target in _declared():
        section, name = path.split(".")
        more = _MAC_KEYS.get(path, "") if sys.platform == "darwin" else ""
        chords = tuple(map(parse_chord, f"{keys} {more}".split()))
        bindings.append(Binding(section, name, SECTIONS[section], target, chords, chords))
    return tuple(bindings)


def _under(preset: Preset, leader: str) -> list[Binding]:
    """The defaults with the preset's keys. A key that it takes after the leader moves to a menu."""
    actions = {
        **ACTIONS,
        SEND_LEADER: Action(SEND_LEADER, "Send the leader", f"send-keys {leader}"),
    }
    bindings, displaced = {each.path: each for each in default_bindings()}, []
    menu = Table.DISPLACED_MENU
    for section, entries in preset.keys.items():
        table = SECTIONS[section]
        wanted = {
            target if isinstance(target, Table) else actions[target]: [
                *map(parse_chord, keys.split())
            ]
            for target, keys in entries.items()
        }
        for old in [each for each in bindings.values() if each.table is table]:
            taken = {chord for to, chords in wanted.items() if to != old.target for chord in chords}
            kept = tuple(chord for chord in old.chords if chord not in taken)
            bindings[old.path] = replace(old, defaults=kept, chords=kept)
            if table is Table.LEADER and (lost := tuple(c for c in old.chords if c in taken)):
                displaced.append(
                    Binding("displaced_prefix", old.name, menu, old.target, lost, lost)
                )
        for target, chords in wanted.items():
            name = target.name.lower()
            same = (
                each for each in bindings.values() if (each.table, each.target) == (table, target)
            )
            known = next(same, Binding(section, name, table, target, (), ()))
            keys = tuple(dict.fromkeys([*chords, *known.chords]))
            bindings[known.path] = replace(known, defaults=keys, chords=keys)
    if displaced:
        key = (DISPLACED_KEY,)
        displaced.append(Binding("prefix_mode", "prefix_displaced", Table.LEADER, menu, key, key))
    return [*bindings.values(), *displaced]


@cache
def _targets() -> dict[str, Action]:
    """An action can be bound anywhere, by its own name or that of one of its bindings."""
    return {
        **{b.name: b.target for b in default_bindings() if isinstance(b.target, Action)},
        **ACTIONS,
    }


def read_keymap(
    given: Mapping[str, object],
    own: Iterable[Binding],
    options: Keybindings,
    is_lock_chosen: bool,
    report: Report,
) -> Keymap:
    """The preset's keymap under `given` and `own`. What is wrong is reported and left out."""
    preset, own = PRESETS[options.preset], list(own)
    leader = _read_leader(given.get("leader_key"), report) or preset.leader
    bindings = {binding.path: binding for binding in _under(preset, leader)}
    named = {each.target.name: each.target for each in own if isinstance(each.target, Action)}
    for section, entries in given.items():
        path = f"keybindings.{section}"
        if section == "leader_key":
            continue
        if section not in SECTIONS:
            _report_unknown_section(section, entries, report)
        elif not isinstance(entries, dict):
            report.add(path, f"this should be a table, [{path}].")
        else:
            _read_section(section, entries, bindings, _targets() | named, report)
    for path in dict.fromkeys(
        f"{b.section}.{b.name}" for b in own if b.target and leader in b.chords
    ):
        report.add(path, "that is the leader, so this never runs. Choose another key.")
    for name in options.repeat:
        if name not in _targets() and name not in named:
            report.unknown("keybindings.repeat", f"action as {describe(name)}", name, _targets())
    twice = {"preset": preset.leader_twice, "last-workspace": "last_workspace"}
    repeating = [_targets()[name].name if name in _targets() else name for name in options.repeat]
    rules = Rules(
        options.lock if is_lock_chosen else preset.is_locked,
        preset.is_sparing,
        ACTIONS.get(twice.get(options.leader_twice, "")),
        frozenset([*preset.repeating, *repeating]),
    )
    order = list(SECTIONS)
    ordered = sorted(bindings.values(), key=lambda binding: order.index(binding.section))
    return Keymap(leader, [*ordered, *own], rules)


def _report_unknown_section(section: str, given: object, report: Report) -> None:
    path = f"keybindings.{section}"
    if section in _targets():
        home = next((b.section for b in default_bindings() if b.name == section), "global")
        report.add(path, f"it belongs in a section, such as [keybindings.{home}].")
    elif table := next((each.table for each in OPTIONS.values() if each.key == section), ""):
        report.add(path, f"it belongs under [{table}].")
    elif section == INCLUDE:
        report.add(path, MISPLACED_INCLUDE)
    elif section in ("prefix", "prefix_key") and not isinstance(given, dict):
        report.add(path, "there is no such option. Did you mean leader_key?")
    else:
        known = [*SECTIONS, "leader_key", "command", *Keybindings.declared]
        longer = [name for name in known if name.startswith(section)]
        report.unknown(path, "section", section, longer or known)


def _read_leader(given: object, report: Report) -> str:
    path = "keybindings.leader_key"
    # The Go TUIOS writes "" for whatever was never set.
    chords = _read_chords(path, given or [], report) or ()
    if len(chords) > 1:
        report.add(path, f"there is one leader. Using {chords[0]}.")
    return chords[0] if chords else ""


def _read_section(
    section: str,
    entries: Mapping[str, object],
    bindings: dict[str, Binding],
    targets: Mapping[str, Action],
    report: Report,
) -> None:
    # The sections of window mode only sort its bindings, so a name may stand in any of them.
    own = {
        binding.name: binding
        for binding in bindings.values()
        if binding.table is SECTIONS[section]
        and (binding.section == "global") == (section == "global")
    }
    for name, keys in entries.items():
        path = f"keybindings.{section}.{name}"
        binding = own.get(name)
        if binding is None and (command := targets.get(name)):
            added = Binding(section, name, SECTIONS[section], command, (), ())
            binding = next((known for known in own.values() if known.target == command), added)
        if name in ABSENT:
            report.no_effect(path, ABSENT[name])
        elif binding is None:
            report.unknown(path, "action", name, chain(own, targets))
        elif (chords := _read_chords(path, keys, report)) is not None:
            if binding.defaults and not chords:
                report.add(path, "it is unbound. Remove the line to get its default keys back.")
            bindings[binding.path] = replace(binding, chords=chords)


def _read_chords(path: str, given: object, report: Report) -> tuple[str, ...] | None:
    """None if no key can be understood, so that a slip never takes a binding away."""
    spellings = given if isinstance(given, list) else [given]
    chords = []
    for spelling in spellings:
        if not isinstance(spelling, str):
            message = f'{describe(spelling)} is not a key. Keys go in quotes: ["ctrl+a", "1"].'
            report.add(path, message, is_error=True)
            continue
        try:
            chords.append(parse_chord(spelling))
        except ValueError as error:
            report.add(path, str(error), is_error=True)
    return tuple(dict.fromkeys(chords)) if chords or not spellings else None
