"""The size and place of `display-popup`, as the parameters of our `popup`."""

import re
from collections.abc import Callable
from typing import Any

from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.syntax import Command, integer

# Further than any desk reaches. A popup is kept on it.
_FAR = 100_000


def shape(command: Command, rows: int | None, expand: Callable[[str], str]) -> dict[str, Any]:
    """Without the `rows` of a client, only the top, the middle and the bottom can be told apart."""
    width, height = (_extent(command, flag, expand) for flag in "wh")
    x, y = (expand(command.get(flag) or "C") for flag in "xy")
    left = _FAR if x == "R" else integer(x)
    # tmux is told where the bottom edge is.
    bottom, top = _FAR if y in ("S", "W") else integer(y), None
    if bottom is not None:
        tall = (rows or _FAR) * int(height[:-1]) // 100 if height[-1] == "%" else int(height)
        top = _FAR if bottom >= (rows or 999) else bottom - tall
    places = [None if each is None else min(max(each, 0), _FAR) for each in (left, top)]
    has_border = "B" not in command and command.get("b") != "none"
    return {"width": width, "height": height, "x": places[0], "y": places[1], "border": has_border}


def _extent(command: Command, flag: str, expand: Callable[[str], str]) -> str:
    given = expand(command.get(flag) or "50%")
    if not re.fullmatch("[1-9][0-9]{0,4}%?", given):
        raise TmuxError(f"{'width' if flag == 'w' else 'height'} invalid")
    return given
