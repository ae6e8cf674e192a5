"""What the value of `-t` or `-s` names, by tmux's rules."""

from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple, TypeVar

from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.model import Pane, Session, State, Window
from tuios_py.tmux.syntax import integer

# An index is the place for a window, whether or not one is there.
Kind = Literal["session", "window", "index", "pane"]
Named = TypeVar("Named", Session, Window)
T = TypeVar("T")

_WINDOW_TOKENS = {"{start}": "^", "{last}": "!", "{end}": "$", "{next}": "+", "{previous}": "-"}
_PLACES = ["top", "bottom", "left", "right"]
_PLACES += [f"{row}-{column}" for row in _PLACES[:2] for column in _PLACES[2:]]
_PANE_TOKENS = {"{last}": "!", "{next}": "+", "{previous}": "-"}
_PANE_TOKENS |= {f"{{{place}}}": place for place in _PLACES}
_NEIGHBOURS = {f"{{{side}-of}}": side for side in ("up", "down", "left", "right")}


class Target(NamedTuple):
    pane: Pane
    """For a session or a window, its active one."""
    number: int | None = None
    """For an index: the one that was named, if any."""


class NotFound(TmuxError):
    def __init__(
        self, kind: str, name: str, nearest: Pane | None, found: Sequence[str] = ()
    ) -> None:
        """For commands that make do: the `nearest` pane, and the kinds that were `found`."""
        super().__init__(f"can't find {kind}: {name}")
        self.nearest, self.found = nearest, found


class Finder:
    def __init__(
        self,
        state: State,
        current: Pane,
        first_pane_index: Callable[[Window], int],
        session_on: Callable[[str], Session | None],
    ) -> None:
        """`session_on` gives the session of the client on a terminal."""
        self._state, self._current = state, current
        self._first_pane_index, self._session_on = first_pane_index, session_on

    def find(self, text: str | None, kind: Kind) -> Target:
        if not text:
            return Target(self._current)
        if text in ("=", "{mouse}"):
            raise TmuxError("no mouse target")
        if text in ("~", "{marked}"):
            if marked := self._state.marked:
                return Target(marked, marked.window.index)
            raise TmuxError("no marked target")
        parts = _parts(text, kind)
        name = parts.get("session", "").removeprefix("=")
        window_name = parts.get("window", "").removeprefix("=")
        window_name = _WINDOW_TOKENS.get(window_name, window_name)
        pane_name = _PANE_TOKENS.get(parts.get("pane", ""), parts.get("pane", ""))
        is_exact = any(parts.get(each, "").startswith("=") for each in ("session", "window"))
        if pane_name and kind == "index":
            raise TmuxError("can't specify pane here")

        session = self._session(name, parts["session"] != name) if name else None
        if name and not session:
            raise NotFound("session", name, None)
        target = Target(session.active.active if session else self._current)
        if window_name:
            is_exact_window = parts["window"].startswith("=")
            found = self._window(window_name, session, is_exact_window, kind == "index")
            if not (found or session or "session" in parts):
                found = self._as_session(window_name, is_exact)
            if not found:
                is_local = session or ("session" in parts and window_name[0] != "@")
                nearest = target.pane.session.active.active if is_local else None
                raise NotFound("window", window_name, nearest, ("session",))
            target = found
        if not pane_name:
            return target
        within = target.pane.window if window_name else session
        if pane := self._pane(pane_name, target.pane.window, within):
            return Target(pane)
        if len(parts) == 1 and pane_name[0] != "%":
            found = self._window(pane_name, None, False, False) or self._as_session(
                pane_name, False
            )
            if found:
                return Target(found.pane)
        is_near = within or (len(parts) > 1 and pane_name[0] != "%")
        nearest = target.pane.window.active if is_near else None
        raise NotFound("pane", pane_name, nearest, ("session", "window"))

    def _session(self, name: str, is_exact: bool) -> Session | None:
        sessions = self._state.sessions
        if name.startswith("$"):
            return next((each for each in sessions if each.id == name), None)
        return (
            _by_name(sessions, name, True)
            or (self._session_on(name) if "tty" in name or "pts" in name else None)
            or _by_name(sessions, name, is_exact)
        )

    def _as_session(self, name: str, is_exact: bool) -> Target | None:
        session = None if name.startswith("@") else self._session(name, is_exact)
        return Target(session.active.active) if session else None

    def _window(
        self, name: str, given: Session | None, is_exact: bool, is_index: bool
    ) -> Target | None:
        session = given or self._current.session
        active, number = session.active, integer(name)
        if name.startswith("@"):
            window = self._state.windows.get(name)
            window = window if window and given in (None, window.session) else None
        elif name[0] in "+-" and not is_exact:
            if is_index:
                number = active.index + _offset(name)
                return Target(active.active, number) if number >= 0 else None
            window = step(session.windows, active, _offset(name))
        elif name in ("!", "^", "$") and not is_exact:
            window = {"!": session.last, "^": session.windows[0], "$": session.windows[-1]}[name]
        elif name[0] not in "+-" and number in session.by_index:
            window = session.by_index[number]
        elif name[0] not in "+-" and number is not None and is_index:
            return Target(active.active, number)
        else:
            window = _by_name(session.windows, name, is_exact)
        return Target(window.active, window.index) if window else None

    def _pane(self, name: str, window: Window, within: Session | Window | None) -> Pane | None:
        if name.startswith("%"):
            pane = self._state.panes.get(name)
            return pane if pane and within in (None, pane.window, pane.session) else None
        if name == "!":
            return window.last
        if name in _NEIGHBOURS:
            return neighbour(window.active, _NEIGHBOURS[name])
        if name[0] in "+-":
            return step(window.panes, window.active, _offset(name))
        if (number := integer(name)) is not None:
            index = number - self._first_pane_index(window)
            return window.panes[index] if 0 <= index < len(window.panes) else None
        return _at_place(window, name.lower()) if name.lower() in _PLACES else None


def step(ring: Sequence[T], start: T, steps: int) -> T:
    return ring[(ring.index(start) + steps) % len(ring)]


def neighbour(pane: Pane, side: str) -> Pane | None:
    """Of the panes on that side, or else at the opposite edge, the one that was active last."""
    from tuios_py.tmux.layouts import span

    window, own = pane.window, pane.state.tile
    if not own:
        return None
    is_row, ahead = side in ("left", "right"), int(side in ("right", "down"))
    tiles = {each: each.state.tile for each in window.recent if each.state.tile}
    lines = sorted(line for tile in tiles.values() for line in span(tile, is_row))
    line = span(own, is_row)[ahead]
    if line == lines[-ahead]:
        line = lines[ahead - 1]
    start, end = span(own, not is_row)
    for other, tile in tiles.items():
        first, last = span(tile, not is_row)
        touches = span(tile, is_row)[1 - ahead] == line and first < end and start < last - 1
        if touches and other is not pane:
            return other
    return None


def _parts(text: str, kind: Kind) -> Mapping[str, str]:
    session, colon, rest = text.partition(":") if ":" in text else ("", "", text)
    window, period, pane = rest.partition(".")
    if not (colon or period):
        by_mark = {"$": "session", "@": "window", "%": "pane"}
        return {by_mark.get(text[0], "window" if kind == "index" else kind): text}
    parts = {"session": session} if colon else {}
    return parts | {"window": window} | ({"pane": pane} if period else {})


def _offset(name: str) -> int:
    count = max(integer(name[1:]) or 0, 0) if name[1:] else 1
    return count if name[0] == "+" else -count


def _by_name(candidates: Sequence[Named], name: str, is_exact: bool) -> Named | None:
    """By the whole name, its start or a pattern. Several of the first kind that fits are none."""
    tests: list[Callable[[str, str], bool]] = [str.__eq__, str.startswith, fnmatchcase]
    for test in tests[: 1 if is_exact else None]:
        if found := [each for each in candidates if test(each.name, name)]:
            return found[0] if len(found) == 1 else None
    return None


def _at_place(window: Window, place: str) -> Pane | None:
    width, height = window.state.width, window.state.height
    x = 0 if "left" in place else width - 1 if "right" in place else width // 2
    y = 0 if "top" in place else height - 1 if "bottom" in place else height // 2
    if window.state.zoomed:
        return window.active
    for pane in window.panes:
        tile = pane.state.tile
        if tile and 0 <= x - tile.x < tile.width and 0 <= y - tile.y < tile.height:
            return pane
    return None
