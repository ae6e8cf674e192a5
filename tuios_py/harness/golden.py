"""Golden files: a screen as text, in the format of the Go tuitest."""

import os
from difflib import unified_diff
from itertools import groupby, zip_longest
from pathlib import Path

from wcwidth import clip, ljust

from tuios_py.harness.errors import HarnessError, Mismatch
from tuios_py.harness.screen import Cell, Color, Screen
from tuios_py.harness.terminal import Terminal

_FLAGS = {
    "bold": "b",
    "faint": "f",
    "conceal": "c",
    "italic": "i",
    "underline": "u",
    "reverse": "r",
    "strike": "s",
    "blink": "k",
}


class GoldenMismatch(Mismatch):
    expected = actual = ""

    def side_by_side(self, width: int) -> str:
        """Both screens in columns, with a bar between the rows that differ."""
        rows = zip_longest(self.expected.split("\n"), self.actual.split("\n"), fillvalue="")
        return f"{'expected':{width}}   actual\n" + "\n".join(
            f"{ljust(clip(left, 0, width), width)} {' |'[left != right]} {clip(right, 0, width)}"
            for left, right in rows
        )


def visible_lines(screen: Screen, longest_cluster: int | None = None) -> list[str]:
    """Each row as a viewer sees it: concealed text is blank."""
    return [
        "".join(
            " " if cell.style.conceal else cell.text[:longest_cluster] for cell in row if cell.width
        ).rstrip(" ")
        for row in screen.cells
    ]


def golden_text(screen: Screen, *, styled: bool = False) -> str:
    lines = []
    # The format keeps only the first code point of a cluster.
    for text, row in zip(visible_lines(screen, 1), screen.cells, strict=True):
        lines.append(text)
        for tokens, run in groupby(enumerate(row) if styled else (), lambda at: _tokens(at[1])):
            columns = [x for x, _ in run]
            if tokens:
                lines.append(f"    {columns[0]}-{columns[-1]} {tokens}")
    return "\n".join(lines).rstrip("\n")


def _tokens(cell: Cell) -> str:
    if not cell.width:
        return ""
    tokens = [token for name, token in _FLAGS.items() if getattr(cell.style, name)]
    tokens += ["w"] * (cell.width == 2)
    colors = {"fg": cell.style.fg, "bg": cell.style.bg}
    tokens += [f"{name}:{_color(color)}" for name, color in colors.items() if color is not None]
    return ",".join(tokens)


def _color(color: Color) -> str:
    return "#" + bytes(color).hex().upper() if isinstance(color, tuple) else str(color)


def compare_golden(
    terminal: Terminal, path: Path, *, styled: bool = False, update: bool = False
) -> None:
    """Check the screen against a file, or write that with `update` or UPDATE_GOLDEN set."""
    actual = golden_text(terminal.screen(), styled=styled)
    try:
        if update or os.environ.get("UPDATE_GOLDEN"):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(actual.encode())
        expected = path.read_bytes().decode(errors="replace")
    except FileNotFoundError:
        raise HarnessError(
            f"there is no golden file {path}; write it with --update or UPDATE_GOLDEN=1\n{terminal}"
        ) from None
    except OSError as error:
        raise HarnessError(f"cannot use the golden file {path}: {error.strerror}") from None
    if expected == actual:
        return
    if expected.removeprefix("\ufeff").replace("\r\n", "\n").rstrip("\r\n") == actual:
        difference = (
            "only by a final newline, CRLF or a BOM, which an editor or git has added. "
            "Goldens are compared byte for byte; write it again with --update"
        )
    else:
        lines = unified_diff(
            expected.split("\n"), actual.split("\n"), "expected", "actual", lineterm=""
        )
        difference = "as follows:\n" + "\n".join(lines)
    mismatch = GoldenMismatch(f"the screen differs from {path} {difference}\n{terminal}")
    mismatch.expected, mismatch.actual = expected, actual
    raise mismatch
