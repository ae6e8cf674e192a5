"""What the fuzzer makes of a screen: how to know it again, and what could be done on it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from tuios_py.fuzz.tui.echo import Echo
from tuios_py.fuzz.tui.exclusions import Exclusions
from tuios_py.fuzz.tui.reading import Label, Reading, words_of
from tuios_py.harness.tape.inputs import Key, Mouse, Type
from tuios_py.harness.tape.player import TapeCommand


class Role(Enum):
    MOVE = auto()  # the focus or the selection
    SELECT = auto()  # whatever has the focus
    HINT = auto()
    BUTTON = auto()
    CLICK = auto()  # on any other label
    TICK = auto()  # a click on a check box or a radio button
    FIELD = auto()  # a click that gives it the focus
    SUGGESTION = auto()
    WORD = auto()
    # These are drawn at random as they are played.
    TEXT = auto()
    KEY = auto()
    GESTURE = auto()
    # Input that no screen offered: a burst of blind input, or a line of a saved tape.
    OTHER = auto()


TYPING = (Role.SUGGESTION, Role.WORD, Role.TEXT)


@dataclass(frozen=True)
class Action:
    role: Role
    # The same wherever the screen puts it.
    name: str
    commands: tuple[TapeCommand, ...] = ()
    # How much a person who knew nothing of the program would expect of it, up to 1.
    priority: float = 0
    # The words on the screen that offer it.
    words: frozenset[str] = frozenset()
    # How the label that it clicks is drawn.
    look: str = ""

    @property
    def key(self) -> str:
        """The one key that it presses, if that is all it does."""
        match self.commands:
            case [Key([key])]:
                return key
        return ""

    @property
    def may_lead_back(self) -> bool:
        return bool(self.words & _LEAVING) or self.key == "Esc"


@dataclass(frozen=True)
class View:
    # Without clocks and echo.
    words: frozenset[str]
    # Differs with the selection, the focus, a tick or a field's text, but not with the time.
    fingerprint: int
    # The hints, buttons and prompt: the same for every message in a mail reader.
    controls: int
    # Which items are selected in its lists.
    selection: int
    # Which of its check boxes and radio buttons are on.
    ticks: int
    # Whether the cursor shows, with room to its right.
    awaits_text: bool
    has_field: bool
    actions: tuple[Action, ...]

    @cached_property
    def by_name(self) -> dict[str, Action]:
        return {each.name: each for each in self.actions}

    @property
    def has_buttons(self) -> bool:
        return any(each.role is Role.BUTTON for each in self.actions)


_LEAVING = {"back", "cancel", "close", "no", "abort", "previous", "dismiss"}
_QUITTING = {"quit", "exit", "logout"}
_MOVES = {"Down": 0.9, "Tab": 0.5, "Right": 0.3, "Up": 0.15, "Left": 0.1, "Shift+Tab": 0.05}
_MOVES |= {"PageDown": 0.05, "End": 0.05, "Home": 0.03}
# Keys that programs often heed without saying so.
_CUSTOMARY = {"Esc": 0.15, "?": 0.1, "/": 0.08, ":": 0.08, "F1": 0.05, "F10": 0.04, "q": 0.03}
_CUSTOMARY |= {"Backspace": 0.03, "Delete": 0.03}
# What marks a selection or a tick in plain text. A spinner's characters are not among these.
_MARKS = re.compile(r"[>*•●○◉✓✔☑☒▶▸►▼→❯»]|\[[xX+]\]")
# All but a prompt's own words, which end in a mark such as a colon.
_FILLING = re.compile(r"(?:^|(?<=\w[:>?$#]))(?:(?!\w[:>?$#]).)*$")
_TYPEABLE = re.compile(r"[^\W_][\w.-]*[^\W_]")
_MOST_LABELS, _MOST_WORDS, _MOST_REMEMBERED = 80, 60, 20


class Viewer:
    """The views of one run. It remembers words, since a prompt may want one from a page of help."""

    def __init__(self, echo: Echo, exclusions: Exclusions, has_gestures: bool) -> None:
        self._echo, self._exclusions, self._has_gestures = echo, exclusions, has_gestures
        self._suggested: dict[str, None] = {}
        self._names: set[str] = set()

    def view(self, reading: Reading, has_mouse: bool) -> View:
        echoed = self._echo.words
        hints = tuple(each for each in reading.hints if each not in self._echo.hints)
        reading = replace(reading, hints=hints)
        prompt = reading.prompt[: len(reading.prompt) - self._echo.before_cursor(reading)]
        typed = range(len(prompt), len(reading.prompt))
        labels = [
            each
            for each in reading.labels
            if echoed.isdisjoint(words_of(each.text))
            and not (each.y == reading.cursor.y and each.left in typed)
        ]
        rest = reading.lines[min(reading.cursor.y, len(reading.lines) - 1)][len(reading.prompt) :]
        awaits_text = reading.cursor.visible and not rest[:3].strip(" _")
        buttons = (each for each in labels if each.is_button and not each.is_dimmed)
        controls = (
            frozenset(reading.hints),
            frozenset(each.text for each in buttons if words_of(each.text)),
            frozenset(words_of(_FILLING.sub("", prompt))) - echoed if awaits_text else None,
        )
        actions = [
            *self._keys(reading, has_mouse),
            *(_clicks(labels, reading.fields) if has_mouse else ()),
            *self._typing(reading),
        ]
        self._names.update(each.text for each in labels)
        allowed = (each for each in actions if all(map(self._exclusions.allows, each.commands)))
        return View(
            frozenset(words_of(reading.text)) - echoed,
            fingerprint(reading),
            hash(controls),
            hash(tuple((each.y, each.style) for each in reading.selected)),
            hash(tuple(each.tick for each in labels if each.tick)),
            awaits_text,
            bool(reading.fields),
            tuple(allowed),
        )

    def _keys(self, reading: Reading, has_mouse: bool) -> Iterator[Action]:
        hinted = {hint.key: hint.meaning for hint in reading.hints}
        # A click goes straight to what these keys take several steps to reach.
        share = 0.4 if has_mouse else 1
        # That Down does nothing in a dialog says nothing about lists.
        place = " in a list" if reading.selected else ""
        for key, priority in _MOVES.items():
            hint = 0.3 if hinted.pop(key, None) is not None else 0
            yield Action(Role.MOVE, key + place, (Key((key,)),), max(priority, hint) * share)
        for key, priority in [("Enter", 1), ("Space", 0.2)]:
            hint = 1 if hinted.pop(key, None) is not None else 0
            yield Action(Role.SELECT, key + place, (Key((key,)),), max(priority, hint) * share)
        for key, meaning in hinted.items():
            words = frozenset(words_of(meaning))
            yield Action(Role.HINT, f"{key} {meaning}", (Key((key,)),), _priority(words), words)
        for key, priority in _CUSTOMARY.items():
            if key not in hinted:
                yield Action(Role.HINT, key, (Key((key,)),), priority)
        if filled := re.search(r"\w\S*$", reading.prompt):
            yield Action(Role.MOVE, "erase", (Key(("Backspace",) * len(filled[0])),), 0.1)
        yield Action(Role.KEY, "any key", priority=0.06)
        if self._has_gestures:
            yield Action(Role.GESTURE, "any gesture", priority=1)

    def _typing(self, reading: Reading) -> Iterator[Action]:
        """Later entries beat earlier ones."""
        shown = [word for word in _TYPEABLE.findall(reading.text) if words_of(word)]
        offers = dict.fromkeys(shown[-_MOST_WORDS:], (Role.WORD, 0.15))
        offers |= dict.fromkeys(["1", "0"], (Role.WORD, 0.2))
        offers |= dict.fromkeys([*self._suggested][-_MOST_REMEMBERED:], (Role.WORD, 0.3))
        # What was a label by itself on an earlier screen is the name of something.
        offers |= {word: (Role.WORD, 0.4) for word in shown if word in self._names}
        offers |= dict.fromkeys(reading.suggestions, (Role.SUGGESTION, 1))
        self._suggested |= dict.fromkeys(reading.suggestions)
        for word, (role, priority) in offers.items():
            words = frozenset(words_of(word))
            if not words & self._echo.words:
                yield Action(role, f"type {word}", (Type(word),), priority * _priority(words))
        yield Action(Role.TEXT, "any text", priority=0.2)


def _priority(words: frozenset[str]) -> float:
    """Leaving can wait until the rest has been tried."""
    return 0.03 if words & _QUITTING else 0.2 if words & _LEAVING else 1


def _clicks(labels: Iterable[Label], fields: Iterable[tuple[int, int]]) -> list[Action]:
    actions: dict[str, Action] = {}
    for label in labels:
        words = words_of(label.text)
        name = f"click {' '.join(words)}"
        while name in actions:
            name += " again"
        is_prose = len(words) > 4 or label.text[-1] in ".?!:"
        if label.is_dimmed:
            role, priority = Role.CLICK, 0.03
        elif label.tick or label.is_button:
            role, priority = Role.TICK if label.tick else Role.BUTTON, 1
        else:
            role, priority = Role.CLICK, 0.1 if is_prose or not words else 0.6
        actions[name] = Action(
            role,
            name,
            _click(label.x, label.y),
            priority * _priority(frozenset(words)),
            frozenset(words),
            f"{label.style} {role}",
        )
    for number, place in enumerate(fields):
        actions[f"field {number}"] = Action(Role.FIELD, f"field {number}", _click(*place), 0.8)
    return sorted(actions.values(), key=lambda each: -each.priority)[:_MOST_LABELS]


def _click(x: int, y: int) -> tuple[TapeCommand, ...]:
    return Mouse("Press", "Left", x, y), Mouse("Release", "Left", x, y)


def fingerprint(reading: Reading) -> int:
    labels = [
        # A button flashes when it is pressed, so only the marks of the focus count there.
        (label.y, *words, label.tick, label.style.reverse if label.is_button else label.style)
        for label in reading.labels
        if (words := words_of(label.text)) or (len(label.text) == 1 and label.text.isalpha())
    ]
    marks = [(y, *found) for y, line in enumerate(reading.lines) if (found := _MARKS.findall(line))]
    cursor = reading.cursor[:2] if reading.cursor.visible else None
    return hash((*labels, *marks, cursor))
