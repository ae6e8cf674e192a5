"""Users' regular expressions. They are RE2's, which never backtracks.

A search takes at most the text's length times the pattern's size, and lets go of the GIL: one
over a whole history belongs in a thread.
"""

from collections.abc import Iterator
from typing import Any, Protocol, cast

import re2

# In RE2's instructions: about one for a literal byte, and 1,200 for a class such as \pL.
_LARGEST = 8000
_MEMORY = 1 << 20


class Match(Protocol):
    def group(self) -> str: ...

    def span(self) -> tuple[int, int]: ...


class Pattern(Protocol):
    @property
    def pattern(self) -> str: ...

    def search(self, text: str | bytes, start: int = 0, stop: int = ..., /) -> Match | None: ...

    def finditer(self, text: str, /) -> Iterator[Match]: ...


class LinePattern(Protocol):
    def search(self, data: bytes, start: int, /) -> Match | None: ...

    def finditer(self, data: bytes, start: int, stop: int, /) -> Iterator[Match]: ...


def compile_pattern(source: str) -> Pattern:
    """Compile RE2 syntax. Raises ValueError."""
    pattern: Pattern = _compile(source, re2.Options())
    return pattern


def compile_for_lines(source: str, literal: bool, ignore_case: bool) -> LinePattern:
    """For many lines of UTF-8 at once: no match spans two, and ^ and $ are a line's ends."""
    options = re2.Options()
    options.literal = literal
    options.case_sensitive = not ignore_case
    options.never_nl = options.never_capture = True
    pattern: LinePattern = _compile(source, options)  # a complaint quotes only what was typed
    return pattern if literal else cast(LinePattern, _compile(f"(?m){source}", options))


def _compile(source: str, options: Any) -> Any:
    options.log_errors = False
    options.max_mem = _MEMORY
    try:
        compiled = re2.compile(source, options)
    except UnicodeEncodeError:
        raise ValueError("bad regex: it is not valid UTF-8") from None
    except re2.error as error:
        raise ValueError(f"bad regex: {error.args[0].decode(errors='replace')[:200]}") from None
    if compiled.programsize > _LARGEST:
        raise ValueError("bad regex: pattern too large; shorten it, or lower its repeat counts")
    return compiled
