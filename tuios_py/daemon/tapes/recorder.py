"""Turns what a session's clients do into a `Recording`."""

import re
import time
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from tuios_py.automation.library import TAPES
from tuios_py.automation.recording import Recording
from tuios_py.automation.spelling import tape_line
from tuios_py.commands.verb import SessionVerb, Verb, WindowVerb
from tuios_py.commands.verbs.floating import OpenPopup
from tuios_py.commands.verbs.layouts import DragWindow, MoveEdges
from tuios_py.commands.verbs.windows import FocusWindow
from tuios_py.daemon.commands.caller import find_window
from tuios_py.daemon.core.session import LiveSession
from tuios_py.errors import TuiosError
from tuios_py.input import Key
from tuios_py.protocol.frames import Notice

# Of the steps of one drag, which differ only in these, the last is enough.
_PLACES = re.compile(r"(--(?:left|right|top|bottom))=-?\d+")


class Recorder:
    def __init__(self, session: LiveSession, name: str, on_full: Callable[[], None]) -> None:
        file = TAPES.file_for(name)
        if file.exists():
            raise TuiosError(f"There is a tape {file.stem!r} already.", "Choose another name.")
        self._session = session
        self._name = file.stem
        self._recording = Recording()
        self._on_full = on_full
        self._last_line = ""
        self._place = self._where()

    def typed(self, given: Key | bytes) -> None:
        """A key or a paste is about to reach the focused pane."""
        window, now = self._session.focused, time.monotonic()
        if window is None:
            return
        self._catch_up(now)
        if window.pane.reads_a_secret():
            self._recording.note("A password was typed here, and is not recorded.")
        elif isinstance(given, Key):
            self._recording.press(given, now)
        else:
            self._recording.paste(given, now)
        self._end_if_full()

    def about_to_run(self, verb: Verb[Any]) -> Callable[[], None] | None:
        """What it returns writes the command down, so that one which is refused is left out."""
        if not isinstance(verb, SessionVerb) or (isinstance(verb, DragWindow) and not verb.drop):
            return None
        # Its caller is a script in a pane, which will ask for it again when the tape plays.
        if isinstance(verb, OpenPopup) and verb.ticket:
            return None
        now, before = time.monotonic(), self._where()
        self._catch_up(now)
        verb = self._portable(verb)
        line = tape_line(verb)

        def write_down() -> None:
            self._place = self._where()
            if isinstance(verb, FocusWindow) and verb.window and self._place == before:
                return  # a click in the focused pane
            last, self._last_line = self._last_line, line
            is_same_drag = isinstance(verb, MoveEdges) and _PLACES.sub(r"\1", last) == _PLACES.sub(
                r"\1", line
            )
            if not (is_same_drag and self._recording.replace_last(last, line)):
                self._recording.add(line, now)
            self._end_if_full()

        return write_down

    def save(self) -> str:
        """Says what became of it."""
        self._catch_up(time.monotonic())
        if text := self._recording.text():
            return f"Saved the tape {TAPES.save(self._name, text).stem}."
        return "Nothing was recorded."

    def _where(self) -> tuple[int, str | None]:
        return self._session.model.current, self._session.model.workspace.focus

    def _portable(self, verb: SessionVerb[Any]) -> SessionVerb[Any]:
        """Without the ids, which another session will not have."""
        changes = {"session": "", "client": ""}
        for name in {"window", "other"}.intersection(verb.__struct_fields__):
            if target := getattr(verb, name):
                window = find_window(self._session, target)
                is_default = name == "window" and isinstance(verb, WindowVerb)
                is_default &= window is self._session.focused
                changes[name] = "" if is_default else self._spell(window.id)
        return replace(verb, **changes)

    def _end_if_full(self) -> None:
        if self._recording.is_full:
            self._session.tell(Notice("The tape is full, so the recording has ended.", "warning"))
            self._on_full()

    def _spell(self, window: str) -> str:
        return str(list(self._session.model.windows).index(window))

    def _catch_up(self, now: float) -> None:
        """No command shows that another client is in use now, or that a jump took the focus."""
        (workspace, focus), before = self._where(), self._place
        self._place = workspace, focus
        if workspace != before[0]:
            self._recording.add(f"SwitchWorkspace {workspace}", now)
        if focus and focus != before[1]:
            self._recording.add(f"FocusWindow {self._spell(focus)}", now)
