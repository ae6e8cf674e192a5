"""The title, and other text that a program hands over to be shown outside its screen."""

import re
from typing import Final

from tuios_py.vt.events import TitleChanged
from tuios_py.vt.state import State

MAX_TEXT: Final = 1024
MAX_SAVED_TITLES: Final = 10

CONTROLS: Final = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def displayable(text: str) -> str:
    return CONTROLS.sub("", text[:MAX_TEXT])


def set_title(vt: State, title: str) -> None:
    title = displayable(title)
    if title != vt.title:
        vt.title = title
        vt.events.append(TitleChanged(title))


def push_title(vt: State) -> None:
    vt.saved_titles = [*vt.saved_titles, vt.title][-MAX_SAVED_TITLES:]


def pop_title(vt: State) -> None:
    if vt.saved_titles:
        set_title(vt, vt.saved_titles.pop())
