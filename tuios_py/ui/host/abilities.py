"""What the host can show, as far as its environment tells."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from tuios_py.paint import ColorDepth

# "console" is the 256 glyphs that the Linux console is sure to have.
Font = Literal["unicode", "console", "ascii"]


class Abilities(Struct, frozen=True):
    depth: ColorDepth = ColorDepth.TRUECOLOR
    font: Font = "unicode"

    @classmethod
    def of(cls, environment: Mapping[str, str]) -> "Abilities":
        return cls(_color_depth(environment), _font(environment))


def _color_depth(environment: Mapping[str, str]) -> ColorDepth:
    """Full colour unless the terminal is known to lack it: SSH seldom passes COLORTERM on.

    TERM comes first, since the nearest terminal sets it. The others may be from one further out.
    """
    term = environment.get("TERM", "")
    says_truecolor = environment.get("COLORTERM") in ("truecolor", "24bit")
    # tmux often calls itself screen, and fits colours to its own terminal.
    is_tmux = term.startswith("screen") and "TMUX" in environment and "STY" not in environment
    if is_tmux and says_truecolor:
        return ColorDepth.TRUECOLOR
    if _is_dec(term):
        return ColorDepth.NONE
    if term in ("linux", "ansi", "screen", "rxvt") or term.endswith(("-color", "-16color")):
        return ColorDepth.BASIC
    is_old_apple = environment.get("TERM_PROGRAM") == "Apple_Terminal" and not says_truecolor
    if term.startswith(("screen", "rxvt")) or is_old_apple:
        return ColorDepth.INDEXED
    return ColorDepth.TRUECOLOR


def _font(environment: Mapping[str, str]) -> Font:
    """A locale that names no encoding, such as C in a container, says nothing of the terminal."""
    term = environment.get("TERM", "")
    locale = next(filter(None, map(environment.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "")
    encoding = locale.partition(".")[2].lower()
    if _is_dec(term) or (encoding and not encoding.startswith("utf")):
        return "ascii"
    return "console" if term == "linux" else "unicode"


def _is_dec(term: str) -> bool:
    return term.startswith("vt") and not term.startswith("vte")
