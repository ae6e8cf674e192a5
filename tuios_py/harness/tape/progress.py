"""Choose the check that replaces a pause in a recording: a sign that the screen has changed."""

import re
from collections.abc import Iterator

from tuios_py.harness.locators import find_in_row
from tuios_py.harness.screen import Cell, Screen, visible_text
from tuios_py.harness.styles import FLAGS
from tuios_py.harness.tape.checks import Wait
from tuios_py.harness.tape.expectations import ExpectCursor, ExpectStyle
from tuios_py.harness.tape.options import Target, Text
from tuios_py.patterns import compile_pattern

ProgressCheck = Wait | ExpectCursor | ExpectStyle

# Words first, since digits are mostly clocks, sizes and process numbers.
_PHRASE = re.compile(r"[^\W\d_]+(?:[ '-][^\W\d_]+){0,4}")
# A short number that stands alone is a count or a position.
_COUNT = re.compile(r"(?<!\S)(?:[^\s\d]{1,20} )?\d{1,3}(?:/\d{1,3})?(?!\S| ?[%a-zA-Z]{1,3}\b)")
_WORD = compile_pattern(r"[\pL\d][\pL\d_.-]*")


def find_progress_check(
    before: Screen | None, after: Screen, *, is_still: bool
) -> ProgressCheck | None:
    """A check that fails on the screen before and passes on the one after.

    Only words are trusted on a screen that was not still.
    """
    old, new = _text(before), _text(after)
    if phrase := _longest_only_in(new, old):
        return Wait(phrase)
    if phrase := _longest_only_in(old, new):
        return Wait(phrase, negated=True)
    return next(_finer_checks(before, after), None) if is_still else None


def _text(screen: Screen | None) -> str:
    return "\n".join(map(visible_text, screen.cells)) if screen else ""


def _longest_only_in(text: str, other: str) -> str:
    phrases = [each for each in _PHRASE.findall(text) if len(each) > 2 and each not in other]
    return max(reversed(phrases), key=len, default="")


def _finer_checks(before: Screen | None, after: Screen) -> Iterator[ProgressCheck]:
    old, new = _text(before), _text(after)
    for count in _COUNT.findall(new):
        if count not in old:
            yield Wait(count, is_regex=False)
    if new.strip() and not old.strip():
        yield Wait(r"\S")
    if before and len(before.cells) == len(after.cells):
        rows = zip(before.cells, after.cells, strict=True)
        restyled = [each for pair in rows for each in _restyled_words(*pair, new)]
        # Where a highlight has gone to says more than where it was.
        yield from sorted(restyled, key=lambda check: not any(check.style.values()))
    if before and after.cursor.visible and after.cursor[:2] != before.cursor[:2]:
        yield ExpectCursor(after.cursor[:2])


def _restyled_words(
    old_row: tuple[Cell, ...], row: tuple[Cell, ...], text: str
) -> Iterator[ExpectStyle]:
    """A highlight that has moved."""
    if old_row == row or len(old_row) != len(row):
        return
    for columns, word in find_in_row(_WORD, row):
        cells = [(old_row[x], row[x]) for x in columns if row[x].width]
        (old, new), is_same_word = cells[0], all(a.text == b.text for a, b in cells)
        is_even = all(cell.style == new.style for _, cell in cells)
        changes = [each for each in _style_words(new) if each not in _style_words(old)]
        if changes and is_same_word and is_even and text.count(word) == 1:
            yield ExpectStyle(Target(Text(word)), tuple(changes))


def _style_words(cell: Cell) -> list[str]:
    words = [name if getattr(cell.style, name) else f"no-{name}" for name in FLAGS]
    for name, color in {"fg": cell.style.fg, "bg": cell.style.bg}.items():
        shown = f"#{bytes(color).hex()}" if isinstance(color, tuple) else color
        words.append(f"{name}:{'default' if color is None else shown}")
    return words
