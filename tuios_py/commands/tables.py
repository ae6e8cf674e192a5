"""Rows of values, aligned for printing."""

from collections.abc import Iterable, Sequence

import msgspec

from tuios_py.escaping import as_text


def columns(rows: Iterable[Sequence[object]]) -> str:
    """A table for a terminal."""
    cells = [[_cell(value) for value in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(_padded, row, widths)).rstrip() for row in cells)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _width(text))


def _width(text: str) -> int:
    if text.isascii():  # which spares most commands the import
        return len(text)
    from wcwidth import wcswidth

    return max(wcswidth(text), 0)


def _cell(value: object) -> str:
    text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
    return as_text(text).replace("\n", "\\n").replace("\t", "\\t")
