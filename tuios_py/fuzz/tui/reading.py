"""Read a screen as a stranger to the program would: its labels, its key hints and its words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

from tuios_py.harness import Cell, Cursor, Screen, Style
from tuios_py.harness.screen import Color
from tuios_py.harness.svg import resolve_colors

_TOKEN = re.compile(r"[^\W_]+")
_CALENDAR = re.compile(
    r"[ap]m|ago|(?:second|minute|hour)s?|(?:mon|tue|wed|thu|fri|sat|sun)|\w{3,6}day"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
)
# Words with single spaces between them. Lines, blocks, Braille and brackets part labels.
_LABEL = re.compile(r"[^\s|<>\[\]\u2500-\u259f\u2800-\u28ff]+(?: [^\s|<>\[\]\u2500-\u259f]+)*")
_LONGEST_BUTTON = 3
_RULES = "─━═▔▁▀▄"
_ROOM = re.compile(r"(?P<boxed> {10,}(?=[│┃║▎▕▊▐]))|_{5,}|\[ {5,}\]")
# The mark of a check box or a radio button.
_TICK = re.compile(r"[(\[▐](?P<boxed>[ xX*•●✓✔])[)\]▌] |(?P<bare>[○●◉☐☑☒]) ")
# In brightness, of 255. Text with less is disabled, or lies dimmed behind a dialog.
_LEAST_CONTRAST = 90
_POINTER = re.compile(r"(?:^|[\s│])[>▶▸►❯→] ?$")


@dataclass(frozen=True)
class Label:
    text: str
    left: int
    # Its middle, which a blinking cursor seldom reaches.
    x: int
    y: int
    style: Style
    is_button: bool
    # The mark before a check box or a radio button. Its colour may be all that changes.
    tick: tuple[str, Color] | None

    @property
    def is_dimmed(self) -> bool:
        return _contrast(self.style) < _LEAST_CONTRAST


@dataclass(frozen=True)
class Hint:
    key: str
    # The word that says what the key does, if one is near.
    meaning: str


@dataclass(frozen=True)
class Reading:
    lines: tuple[str, ...]
    cursor: Cursor
    # The text to the left of the cursor.
    prompt: str
    labels: tuple[Label, ...]
    # The items that stand out in their lists.
    selected: tuple[Label, ...]
    # A place in each box that has room for text.
    fields: tuple[tuple[int, int], ...]
    hints: tuple[Hint, ...]
    # Words that the screen seems to ask for: quoted, in capitals, or in a list of choices.
    suggestions: tuple[str, ...]

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def read(screen: Screen) -> Reading:
    lines = tuple("".join(cell.text for cell in row).rstrip() for row in screen.cells)
    labels: list[Label] = []
    hints: list[Hint] = []
    for y, (row, line) in enumerate(zip(screen.cells, lines, strict=True)):
        if _TOKEN.search(line):
            labels += _labels(screen.cells, y)
            hints += _hints(row, line)
    hints += _leading_keys(labels, screen.cells)
    x, y = screen.cursor.x, min(screen.cursor.y, len(lines) - 1)
    prompt = "".join(cell.text for cell in screen.cells[y][:x])
    return Reading(
        lines,
        screen.cursor,
        # Textual draws a cursor of its own, and hides the real one just past it.
        prompt if screen.cursor.visible else prompt.removesuffix(" "),
        tuple(labels),
        tuple(_selected(labels, lines)),
        tuple(_fields(screen.cells, lines)),
        tuple({hint.key: hint for hint in reversed(hints)}.values()),
        tuple(dict.fromkeys(word for line in lines for word in _suggestions(line))),
    )


def words_of(text: str) -> list[str]:
    """In lower case, and without what a clock, a counter or an identifier changes."""
    tokens = _TOKEN.findall(text.casefold())
    return [
        each
        for each in tokens
        if len(each) > 1 and each.isalpha() and not _CALENDAR.fullmatch(each)
    ]


def _labels(rows: Sequence[Sequence[Cell]], y: int) -> Iterator[Label]:
    row = rows[y]
    # One character for each cell, so that an index is a column.
    columns = "".join(cell.text[:1] or "_" for cell in row)
    ticks = {
        found.end(): (found[0], row[found.start(found.lastgroup or 0)].style.fg)
        for found in _TICK.finditer(columns)
    }
    columns = _TICK.sub(lambda found: " " * len(found[0]), columns)
    for found in _LABEL.finditer(columns):
        spans = [each.span() for each in re.compile(r"\S+").finditer(columns, *found.span())]
        runs = [(style, [*run]) for style, run in groupby(spans, lambda s: row[sum(s) // 2].style)]
        # A menu bar may have single spaces between its titles.
        if len(spans) > 2 and all(columns[start].isupper() for start, _ in spans):
            runs = [(style, [span]) for style, run in runs for span in run]
        for style, run in runs:
            start, *_, end = (edge for span in run for edge in span)
            text = "".join(cell.text for cell in row[start:end])
            if (_TOKEN.search(text) or text in "?/:+!") and not style.conceal:
                is_short = text.count(" ") < _LONGEST_BUTTON
                is_button = is_short and start not in ticks and _is_framed(rows, y, start, end)
                yield Label(text, start, (start + end) // 2, y, style, is_button, ticks.get(start))


@lru_cache(256)
def _contrast(style: Style) -> float:
    def brightness(color: str) -> float:
        red, green, blue = bytes.fromhex(color[1:])
        return 0.3 * red + 0.59 * green + 0.11 * blue

    # The first sixteen colours are the user's to choose.
    if any(color is None or color in range(16) for color in (style.fg, style.bg)):
        return 255
    foreground, background = map(brightness, resolve_colors(style))
    return abs(foreground - background)


def _is_framed(rows: Sequence[Sequence[Cell]], y: int, start: int, end: int) -> bool:
    """Whether brackets stand around some text, or lines run just above and below it."""
    before = "".join(cell.text for cell in rows[y][:start]).rstrip()
    after = "".join(cell.text for cell in rows[y][end:]).lstrip()
    if before[-1:] + after[:1] in ("<>", "[]"):
        return True
    return _lies_between_rules(rows, y, start, end)


def _lies_between_rules(rows: Sequence[Sequence[Cell]], y: int, start: int, end: int) -> bool:
    edges = (cell.text for at in (y - 1, y + 1) for cell in rows[at % len(rows)][start:end])
    return all(edge and edge in _RULES for edge in edges)


def _fields(rows: Sequence[Sequence[Cell]], lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    for y, line in enumerate(lines):
        for room in _ROOM.finditer(line):
            start, end = room.span()
            # Between the upper edges of two dialogs there is room too.
            above, below = (lines[at % len(lines)][start : end + 1] for at in (y - 1, y + 1))
            if not room["boxed"] or (above != below and _lies_between_rules(rows, y, start, end)):
                yield room.start() + 2, y


def _selected(labels: Sequence[Label], lines: Sequence[str]) -> Iterator[Label]:
    """A list is labels that start in one column, on one row after another."""
    ordered = enumerate(sorted(labels, key=lambda label: (label.left, label.y)))
    for _, run in groupby(ordered, lambda pair: (pair[1].left, pair[1].y - pair[0])):
        items = [label for _, label in run]
        looks = [
            (each.style.bg, each.style.reverse, bool(_POINTER.search(lines[each.y][: each.left])))
            for each in items
        ]
        counts = Counter(looks)
        if len(counts) == 2:
            yield from (each for each, look in zip(items, looks, strict=True) if counts[look] == 1)


_SPELLINGS = {
    "Enter": "enter return ret ⏎ ↵",
    "Esc": "esc escape",
    "Tab": "tab ⇥",
    "Space": "space spc ␣",
    "Backspace": "backspace bksp ⌫",
    "Delete": "del",
    "Insert": "ins",
    "Home": "home",
    "End": "end",
    "PageUp": "pageup pgup",
    "PageDown": "pagedown pgdn",
    "Up": "up ↑",
    "Down": "down ↓",
    "Left": "left ←",
    "Right": "right →",
    **{f"F{number}": f"f{number}" for number in range(1, 13)},
}
_KEY_NAMES = {word: key for key, words in _SPELLINGS.items() for word in words.split()}
_MODIFIER_NAMES = {
    **dict.fromkeys(["^", "⌃", "c", "ctrl", "control"], "Ctrl"),
    **dict.fromkeys(["⌥", "m", "alt", "meta"], "Alt"),
    **dict.fromkeys(["⇧", "s", "shift"], "Shift"),
}
_NAME = "|".join(sorted(_KEY_NAMES, key=len, reverse=True))
_MODIFIER = r"[\^⌃⌥⇧]|\b(?:(?i:ctrl|control|alt|meta|shift)[-+ ]|[CMS]-)"
_CHORD = re.compile(rf"(?P<held>(?:{_MODIFIER})+)(?P<key>(?i:{_NAME})|[!-~])(?![a-z0-9])")
_HINTS = [
    # F5, also as in F5Copy; Enter; an arrow.
    re.compile(rf"(?<![^\W_])(?P<key>(?i:{_NAME}))(?![a-z0-9])"),
    # [q], <q>, 'q', and (q)uit. A star in brackets is a tick.
    re.compile(r"""[\[(<'"`](?P<key>[!-)+-~])[\])>'"`]"""),
    # q:Quit, q=quit, q - quit, q) Quit.
    re.compile(r"(?<![^\s,|│])(?P<key>[!-/:-~])(?:[:=] ?| +[-–:=] +|\) +)(?=[^\W\d])"),
    # 1. First, 1) First, 1:First.
    re.compile(r"(?:^ ?|(?<=[\s|│]\s)|(?<=[|│]))(?P<key>[0-9])(?::|[.):] +| +- +)(?=[^\W\d])"),
    # y/n, j/k.
    re.compile(r"(?<![\w/.])(?P<key>[A-Za-z?])(?=(?:/[A-Za-z?])+(?![\w/]))"),
    re.compile(r"(?<=(?<![\w.])[A-Za-z?]/)(?P<key>[A-Za-z?])(?![\w.])"),
    # Press q, and lists such as "q quit • ? help".
    re.compile(r"(?i:\bpress|\bhit|\btype|\bor|[•·,|]) (?P<key>[A-Za-z0-9?/:+!])(?!\S)"),
]
# Midnight Commander's way of writing function keys: 1Help 2Menu.
_NUMBERED_KEY = re.compile(r"(?<!\w)(?P<number>[1-9]|10)(?P<meaning>[A-Z][a-z]{2,})")


@lru_cache(256)
def _hints(row: tuple[Cell, ...], line: str) -> tuple[Hint, ...]:
    return *_mnemonics(row), *_written_hints(line)


def _written_hints(line: str) -> Iterator[Hint]:
    for found in _CHORD.finditer(line):
        held = [each.rstrip("-+ ").lower() for each in re.findall(_MODIFIER, found["held"])]
        key = _KEY_NAMES.get(found["key"].lower(), found["key"].lower())
        chord = "+".join([*map(_MODIFIER_NAMES.__getitem__, held), key])
        yield Hint(chord, _meaning(line, found))
    line = _CHORD.sub("  ", line)
    for pattern in _HINTS:
        for found in pattern.finditer(line):
            yield Hint(_KEY_NAMES.get(found["key"].lower(), found["key"]), _meaning(line, found))
    for found in _NUMBERED_KEY.finditer(line):
        yield Hint(f"F{found['number']}", found["meaning"].casefold())


def _meaning(line: str, hint: re.Match[str]) -> str:
    rest = line[hint.end() :]
    if rest[:1].islower() and hint[0][0] in "([<":
        rest = hint["key"] + rest
    return next((word for word in words_of(rest[:24]) if word not in ("to", "for")), "")


def _leading_keys(labels: Sequence[Label], rows: Sequence[Sequence[Cell]]) -> Iterator[Hint]:
    """A character that stands alone or starts a label, as in a footer or a page of help."""
    for label, following in pairwise(labels):
        # What a dialog leaves of a word touches its frame.
        beside = rows[label.y][max(label.x - 1, 0) : label.x + 2]
        is_whole = all(cell.text.isascii() for cell in beside)
        if re.fullmatch("[!-~]", label.text) and following.y == label.y and is_whole:
            yield Hint(label.text, "".join(words_of(following.text)[:1]))
    for label in labels:
        if re.match(r"[b-zB-HJ-Z?/:] +\w", label.text):
            yield Hint(label.text[0], "".join(words_of(label.text)[:1]))


def _mnemonics(row: Sequence[Cell]) -> Iterator[Hint]:
    """The one letter of a word that is drawn differently from the others."""
    for is_word, run in groupby(row, lambda cell: cell.text.isascii() and cell.text.isalpha()):
        cells = list(run)
        styles = [cell.style for cell in cells]
        if is_word and len(cells) > 2 and len(set(styles)) == 2:
            word = "".join(cell.text for cell in cells).lower()
            for letter, style in zip(word, styles, strict=True):
                # A letter with a background of its own is under a drawn cursor.
                backgrounds = {(each.bg, each.reverse) for each in styles}
                if styles.count(style) == 1 and len(backgrounds) == 1:
                    yield from (Hint(letter, word), Hint(f"Alt+{letter}", word))


_WORD = r"\w[\w.-]*\w|\w"
_SUGGESTIONS = [
    re.compile(r"""(?<!\w)['"`“‘]([^\s'"`“‘”’][^'"`“‘”’]{0,29}[^\s'"`”’])['"`”’](?!\w)"""),
    re.compile(r"\b([A-Z]{3,})\b"),
    re.compile(rf"(?i:\b(?:type|enter|try|such as|like|example:?)|\be\.g\.,?) ({_WORD})"),
    # A command such as :sort or /join.
    re.compile(r"(?<![^\s│])([:/][a-z]{2,})\b(?!/)"),
]
_CHOICES = re.compile(rf"(?:{_WORD})(?:(?:, or |, | or | ?\| ?|/)(?:{_WORD}))+")
_FILLERS = {"the", "an", "your", "to", "or", "and", "for", "in", "it", "here"}


def _suggestions(line: str) -> Iterator[str]:
    found = [word for pattern in _SUGGESTIONS for word in pattern.findall(line)]
    found += [word for choices in _CHOICES.findall(line) for word in re.findall(_WORD, choices)]
    for word in found:
        if len(word) > 1 and word.lower() not in _FILLERS and word.lower() not in _KEY_NAMES:
            yield word
