"""Compare a screen, or a part of one, with a golden file."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import unified_diff
from itertools import zip_longest
from pathlib import Path

from wcwidth import clip, ljust

from tuios_py.harness.errors import HarnessError, Mismatch, WaitTimeout
from tuios_py.harness.golden import golden_text
from tuios_py.harness.locators import Locator, find_in_row
from tuios_py.harness.process import StrPath
from tuios_py.harness.retrying import retry
from tuios_py.harness.screen import Cell, Region, Screen, crop
from tuios_py.harness.terminal import Terminal
from tuios_py.harness.trace import describe_call
from tuios_py.patterns import Pattern, compile_pattern
from tuios_py.wording import printable

__tracebackhide__ = True

# A string is an RE2 pattern, and four numbers are a region.
Mask = str | Pattern | Locator | tuple[int, int, int, int]

_MASKED = Cell("░")
_LONGEST_SETTLING = 2.0


class GoldenMismatch(Mismatch):
    expected: str
    actual: str

    def side_by_side(self, width: int) -> str:
        """Both screens in columns, with a bar between the rows that differ."""
        rows = zip_longest(self.expected.split("\n"), self.actual.split("\n"), fillvalue="")
        lines = [f"{'expected':{width}}   actual"]
        for left, right in rows:
            bar = " " if left == right else "|"
            lines.append(f"{ljust(clip(left, 0, width), width)} {bar} {clip(right, 0, width)}")
        return "\n".join(lines)


@dataclass(frozen=True)
class Selection:
    """What of a screen goes into a golden file."""

    styled: bool = False
    within: tuple[int, int, int, int] | None = None
    masks: Sequence[Mask] = ()

    def text(self, terminal: Terminal) -> str:
        with terminal.frozen():
            screen, size = terminal.screen(), terminal.size
            masked = [area for mask in self.masks for area in _areas(mask, screen, size)]
        cells = [list(row) for row in screen.cells]
        for columns, y in masked:
            _cover(cells[y], columns)
        columns, rows = Region(*(self.within or (0, 0, *size))).on(size)
        part = tuple(tuple(crop(cells[y], columns)) for y in rows)
        return golden_text(Screen(part, screen.cursor), styled=self.styled)


def _areas(mask: Mask, screen: Screen, size: tuple[int, int]) -> list[tuple[range, int]]:
    if isinstance(mask, Locator):
        return [(range(each.x, each.x + len(each.cells)), each.y) for each in mask.all()]
    if isinstance(mask, tuple):
        columns, rows = Region(*mask).on(size)
        return [(columns, y) for y in rows]
    pattern = compile_pattern(mask) if isinstance(mask, str) else mask
    return [
        (span, y) for y, row in enumerate(screen.cells) for span, _ in find_in_row(pattern, row)
    ]


def _cover(row: list[Cell], columns: range) -> None:
    before, after = range(columns.start), range(columns.stop, len(row))
    row[:] = [
        *(crop(row, before) if before else []),
        *[_MASKED] * len(columns),
        *(crop(row, after) if after else []),
    ]


def is_updating() -> bool:
    return bool(os.environ.get("UPDATE_GOLDEN"))


def expect_snapshot(
    terminal: Terminal,
    path: StrPath,
    *,
    styled: bool = False,
    within: tuple[int, int, int, int] | None = None,
    mask: Mask | list[Mask] | None = None,
    update: bool = False,
    timeout: float | None = None,
) -> None:
    """Wait until the screen equals a golden file, or write that with `update` or UPDATE_GOLDEN."""
    masks = mask if isinstance(mask, list) else [] if mask is None else [mask]
    selection, path = Selection(styled, within, masks), Path(path)
    with terminal.trace.step(describe_call("snapshot", path.stem)):
        if update or is_updating():
            _settle(terminal, timeout)
            write_golden(path, selection.text(terminal))
            return
        expected = _read_golden(path, terminal)
        retry(
            terminal,
            lambda: selection.text(terminal) == expected,
            lambda: _explain(path, expected, selection.text(terminal), styled),
            timeout,
        )


def _settle(terminal: Terminal, timeout: float | None) -> None:
    """With no golden to wait for, take the drawing as done once the program is idle."""
    with contextlib.suppress(WaitTimeout):
        terminal.wait_for_idle(timeout=timeout)
    with contextlib.suppress(WaitTimeout):
        terminal.wait_for_stable(timeout=_LONGEST_SETTLING)


def write_golden(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    except OSError as error:
        raise HarnessError(f"cannot use the golden file {path}: {error.strerror}") from None


def _read_golden(path: Path, terminal: Terminal) -> str:
    """Without the BOM, CRLF and trailing blanks that an editor or git may have added."""
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise HarnessError(
            f"the golden file {path} is not UTF-8; save it as that, or write it with --update"
        ) from None
    except FileNotFoundError:
        raise HarnessError(
            f"there is no golden file {path}; write it with --update or UPDATE_GOLDEN=1\n{terminal}"
        ) from None
    except OSError as error:
        raise HarnessError(f"cannot use the golden file {path}: {error.strerror}") from None
    return "\n".join(line.rstrip(" ") for line in lines).rstrip("\n")


def _explain(path: Path, expected: str, actual: str, styled: bool) -> GoldenMismatch:
    lines = unified_diff(
        expected.split("\n"), actual.split("\n"), "expected", "actual", lineterm=""
    )
    difference = "\n".join(map(printable, lines))
    mismatch = GoldenMismatch(f"the screen differs from {path} as follows:\n{difference}")
    return mismatch.comparing(expected, actual, styled=styled)
