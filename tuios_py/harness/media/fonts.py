"""The fonts of this machine that draw a screen's characters."""

import contextlib
import logging
import os
import subprocess
from functools import cache

from PIL import ImageFont
from PIL.ImageFont import FreeTypeFont

from tuios_py.harness.errors import HarnessError

SIZE = 20
# Each family's regular, bold, italic and bold italic, as a file and an index into it.
_FAMILIES = [
    [(f"DejaVuSansMono{face}.ttf", 0) for face in ("", "-Bold", "-Oblique", "-BoldOblique")],
    [("Menlo.ttc", index) for index in range(4)],
    [(f"LiberationMono-{face}.ttf", 0) for face in ("Regular", "Bold", "Italic", "BoldItalic")],
]
_IN_NO_FONT = "\U0010fffd"


@cache
def _load(file: str, index: int = 0) -> FreeTypeFont | None:
    try:
        return ImageFont.truetype(file, SIZE, index)
    except (OSError, ValueError):
        return None


def monospace_faces() -> list[FreeTypeFont]:
    """The regular, bold, italic and bold italic face. One that is missing is the regular."""
    chosen = os.environ.get("TUITEST_FONT")
    for family in [[(chosen, 0)] * 4] if chosen else _FAMILIES:
        if regular := _load(*family[0]):
            return [_load(*face) or regular for face in family]
    raise HarnessError(
        f"cannot load the font {chosen} that TUITEST_FONT names"
        if chosen
        else "no monospace font was found; install DejaVu Sans Mono, or name a file in TUITEST_FONT"
    )


def font_for(character: str, preferred: FreeTypeFont) -> FreeTypeFont:
    """The preferred font, or if that lacks the character, one that fontconfig knows to have it."""
    return preferred if _has(preferred, character) else _fallback(character) or preferred


@cache
def _fallback(character: str) -> FreeTypeFont | None:
    query = ["fc-match", "--format=%{file}", f"monospace:color=false:charset={ord(character):x}"]
    with contextlib.suppress(OSError):
        font = _load(subprocess.run(query, capture_output=True, text=True).stdout)
        # fontconfig names its nearest font even if that lacks the character.
        if font and _has(font, character):
            return font
    logging.getLogger(__name__).warning(
        "no font has U+%04X, so it is drawn as a box; install one, or name a file in TUITEST_FONT",
        ord(character),
    )
    return None


def _has(font: FreeTypeFont, character: str) -> bool:
    return character.isascii() or _shape(font, character) != _shape(font, _IN_NO_FONT)


def _shape(font: FreeTypeFont, character: str) -> bytes:
    return bytes(font.getmask(character))
