"""Which key does what, in each mode and menu.

Where bindings share a key: the leader wins, then a key that the user chose beats a default one,
then the later section wins. An action that needs the other arrangement yields to the next.
"""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from tuios_py.commands.actions import ACTIONS, Action
from tuios_py.commands.groups import Group
from tuios_py.input.chords import MODIFIER_KEYS, parse_chord

# The table of config.toml that binds keys to command lines.
OWN_SECTION = "bind"


class Table(StrEnum):
    TERMINAL = "terminal"
    WINDOW = "window"
    LEADER = "leader"
    WINDOW_MENU = "window-menu"
    MINIMIZE_MENU = "minimize-menu"
    WORKSPACE_MENU = "workspace-menu"
    LAYOUT_MENU = "layout-menu"
    DEBUG_MENU = "debug-menu"
    TAPE_MENU = "tape-menu"
    RESIZE_MENU = "resize-menu"
    MOVE_MENU = "move-menu"
    SESSION_MENU = "session-menu"
    DISPLACED_MENU = "displaced-menu"
    SIDEBAR = "sidebar"
    PLAYBACK = "playback"
    COPY = "copy"

    @property
    def summary(self) -> str:
        return _TITLES[self]


_TITLES = {
    Table.TERMINAL: "Terminal mode",
    Table.WINDOW: "Window mode",
    Table.LEADER: "After the leader",
    Table.WINDOW_MENU: "Window menu",
    Table.MINIMIZE_MENU: "Minimise menu",
    Table.WORKSPACE_MENU: "Workspace menu",
    Table.LAYOUT_MENU: "Layout menu",
    Table.DEBUG_MENU: "Debug menu",
    Table.TAPE_MENU: "Tape menu",
    Table.RESIZE_MENU: "Resize menu",
    Table.MOVE_MENU: "Move menu",
    Table.SESSION_MENU: "Session menu",
    Table.DISPLACED_MENU: "Keys of tuios",
    Table.SIDEBAR: "In the sidebar",
    Table.PLAYBACK: "While a tape plays",
    Table.COPY: "Copy mode",
}

# What a key leads to: an action, a menu, or (None) nothing, which also leaves a menu.
Target = Action | Table | None


class Binding(Struct, frozen=True):
    """One entry of a `[keybindings.<section>]` table, default or not, or of `[bind]`."""

    section: str
    name: str
    table: Table
    target: Target
    defaults: tuple[str, ...]
    chords: tuple[str, ...]
    is_own: bool = False

    @property
    def path(self) -> str:
        return f'{self.section}."{self.name}"' if self.is_own else f"{self.section}.{self.name}"

    @property
    def summary(self) -> str:
        if self.target is None:
            return "Unbound" if self.is_own else "Cancel"
        return self.target.title if isinstance(self.target, Action) else self.target.summary

    @property
    def is_custom(self) -> bool:
        return set(self.chords) != set(self.defaults)

    def applies(self, tiling: bool) -> bool:
        return not isinstance(self.target, Action) or self.target.applies(tiling)

    def tables(self, chord: str) -> list[Table]:
        """Where `chord` reaches this binding."""
        shared = self.section == "global" or (
            isinstance(self.target, Action) and self.target.in_terminal and not self.is_own
        )
        # Ctrl+P is the shell's history, yet every Go TUIOS config lists it under `global`.
        if shared and self.table is Table.WINDOW and not is_typing(chord) and chord != "ctrl+p":
            return [Table.WINDOW, Table.TERMINAL]
        return [self.table]


class Entry(Struct, frozen=True):
    """A row of which-key or help."""

    keys: tuple[str, ...]
    summary: str
    group: Group
    target: Action | Table
    is_folded: bool = False
    """It stands for several actions, of which `target` is the first, and so cannot be run."""


class Rules(NamedTuple):
    is_locked: bool = False
    """In terminal mode no key is bound but the leader."""
    is_sparing: bool = False
    """There, only those that the user has chosen are."""
    leader_twice: Action | None = None
    """None sends the leader to the pane."""
    repeating: frozenset[str] = frozenset()


class Keymap:
    def __init__(self, leader: str, bindings: Iterable[Binding], rules: Rules) -> None:
        """`bindings` come in the order of their sections."""
        self.leader = leader
        self.bindings = tuple(bindings)
        self.is_locked, self.leader_twice = rules.is_locked, rules.leader_twice
        self._repeating = rules.repeating
        own = (b.target for b in self.bindings if isinstance(b.target, Action))
        self.actions = [*dict.fromkeys(a for a in own if a.name not in ACTIONS), *ACTIONS.values()]
        self._claims: dict[Table, dict[str, list[Binding]]] = {table: {} for table in Table}
        self._reached: dict[tuple[Table, bool | None], dict[Target, list[str]]] = {}
        for binding in self.bindings:
            for chord in binding.chords:
                for table in binding.tables(chord):
                    is_for_pane = rules.is_locked or (
                        rules.is_sparing and chord in binding.defaults
                    )
                    if not (table is Table.TERMINAL and is_for_pane):
                        self._claims[table].setdefault(chord, []).append(binding)

    def repeats(self, action: Action) -> bool:
        """Its key then keeps its menu open or, after the leader, needs no second leader."""
        return action.repeat or action.name in self._repeating

    def lookup(self, table: Table, chords: Sequence[str], tiling: bool) -> Target:
        """What a key does, given its names from `chords_of`. The leader gives LEADER anywhere."""
        for chord in chords:
            if chord == self.leader:
                return Table.LEADER
            if winner := self.winner(table, chord, tiling):
                return winner.target
        return None

    def claims(self, table: Table) -> dict[str, list[Binding]]:
        """Each bound chord, with every binding that asks for it."""
        return self._claims[table]

    def winner(self, table: Table, chord: str, tiling: bool) -> Binding | None:
        if chord == self.leader:
            return None
        return max(
            reversed(self._claims[table].get(chord, [])),
            key=lambda binding: (chord not in binding.defaults, binding.applies(tiling)),
            default=None,
        )

    def winners(self, table: Table, chord: str, tiling: bool | None = None) -> list[Binding]:
        """The bindings that `chord` can reach: in either arrangement, unless one is given."""
        arrangements = (True, False) if tiling is None else (tiling,)
        found = (self.winner(table, chord, arrangement) for arrangement in arrangements)
        return list(dict.fromkeys(filter(None, found)))

    def entries(self, table: Table, tiling: bool | None = None) -> list[Entry]:
        """What can be done in `table`, in the order of the actions, then the menus."""
        reach = self._reach(table, tiling)
        rows = []
        bound = (a for a in self.actions if a in reach and (tiling is None or a.applies(tiling)))
        for _, family in groupby(bound, lambda action: action.family or action.name):
            members = {action: reach[action] for action in family}
            first = next(iter(members))
            if span := _fold(members):
                rows.append(Entry(span, first.family, first.group, first, is_folded=True))
            else:
                rows += [Entry(_displayed(c), a.title, a.group, a) for a, c in members.items()]
        menus = [menu for menu in Table if menu in reach]
        return rows + [Entry(_displayed(reach[m]), m.summary, Group.MENUS, m) for m in menus]

    def keys_for(self, action: Action, mode: Table | None = None) -> list[str]:
        """The ways to type `action`, such as "Ctrl+B c", those that work in any mode first.

        Given a mode, keys that work only in the other one are left out.
        """
        tables = [Table.LEADER, *(t for t in Table if t not in (Table.LEADER, Table.COPY, *_MODES))]
        tables += _MODES if mode is None else [mode]
        ways = (
            " ".join([*route, display(chord)])
            for table in tables
            if (route := self.route(table)) is not None
            for chord in self._reach(table, None).get(action, [])
        )
        return list(dict.fromkeys(ways))

    def names(self, table: Table, entry: Entry) -> list[str]:
        """The entries of config.toml behind a row of `entries`. A family's end in N."""
        family = [action for action in self.actions if action.family == entry.summary]
        paths = (
            binding.path[:-1] + "N" if entry.is_folded else binding.path
            for bindings in self._claims[table].values()
            for binding in bindings
            if binding.target in (family if entry.is_folded else [entry.target])
        )
        return list(dict.fromkeys(paths))

    def route(self, table: Table) -> list[str] | None:
        """The keys that lead to `table`, for display; None if nothing opens it."""
        if table in (*_MODES, Table.PLAYBACK, Table.COPY):
            return []
        if table is Table.LEADER:
            return [display(self.leader)]
        for outer in (Table.LEADER, Table.DISPLACED_MENU):
            opener = ACTIONS["focus_sidebar"] if table is Table.SIDEBAR else table
            if openers := self._reach(outer, None).get(opener):
                return [*(self.route(outer) or []), display(openers[0])]
        return None

    def _reach(self, table: Table, tiling: bool | None) -> dict[Target, list[str]]:
        if (table, tiling) not in self._reached:
            reach: dict[Target, list[str]] = {}
            for binding in self.bindings:
                for chord in binding.chords:
                    is_here = table in binding.tables(chord)  # which is far quicker to tell
                    if is_here and binding in self.winners(table, chord, tiling):
                        reach.setdefault(binding.target, []).append(chord)
            self._reached[table, tiling] = reach
        return self._reached[table, tiling]


_MODES = (Table.TERMINAL, Table.WINDOW)
_SHOWN = {"pgup": "PgUp", "pgdown": "PgDn"}


def split_chord(chord: str) -> tuple[list[str], str]:
    """A chord's modifiers and its key, which may itself be a plus."""
    *modifiers, key = chord[:-1].split("+")
    return modifiers, key + chord[-1]


def is_typing(chord: str) -> bool:
    """Whether this is a key that people press to write or edit text."""
    modifiers, key = split_chord(chord)
    types_nothing = key in MODIFIER_KEYS or (key[0] == "f" and key[1:].isdigit())
    return set(modifiers) <= {"shift"} and not types_nothing


def display(chord: str) -> str:
    """A chord as people write it: `c`, `M`, `Ctrl+B`, `Alt+Shift+N`."""
    modifiers, key = split_chord(chord)
    if len(key) == 1 and not modifiers:
        return key
    return "+".join(_SHOWN.get(part, part.capitalize()) for part in [*modifiers, key])


def _displayed(chords: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(display, chords)))


def _fold(members: dict[Action, list[str]]) -> tuple[str, ...]:
    """`Alt+1…9`, if the members of a family are a run on the digits under the same modifiers."""
    numbers = [action.number for action in members]
    if len(numbers) < 3 or numbers != list(range(numbers[0], numbers[-1] + 1)):
        return ()
    modifiers, _ = split_chord(next(iter(members.values()))[0])
    for held in (modifiers, [*modifiers, "shift"]):
        prefix = "".join(f"{modifier}+" for modifier in dict.fromkeys(held))
        if list(members.values()) == [[parse_chord(f"{prefix}{n % 10}")] for n in numbers]:
            span = f"{prefix.title()}{numbers[0]}…{min(numbers[-1], 9)}"
            return (span, f"{prefix.title()}0") if 10 in numbers else (span,)
    return ()
