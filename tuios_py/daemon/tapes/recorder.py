"""Turns what a session's clients do into a `Recording`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tuios_py.automation.library import TAPES
from tuios_py.automation.recording import Recording
from tuios_py.automation.syntax import quote
from tuios_py.commands.actions import ACTIONS, Command, Group
from tuios_py.errors import TuiosError
from tuios_py.input import Key
from tuios_py.protocol.frames import Notice
from tuios_py.protocol.messages import Act

if TYPE_CHECKING:
    from tuios_py.daemon.core.session import LiveSession

_RECORDED = (Group.WINDOWS, Group.FOCUS, Group.TILING, Group.FLOATING, Group.WORKSPACES)


class Recorder:
    """Dialogs, clicks and scripts reach the daemon as no action: their effects are recorded."""

    def __init__(self, session: "LiveSession", name: str) -> None:
        file = TAPES.file_for(name)
        if file.exists():
            raise TuiosError(f"There is a tape {file.stem!r} already.", "Choose another name.")
        self._session = session
        self._name = file.stem
        self._recording = Recording()
        self._focus: str | None
        self._take_stock()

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

    @contextmanager
    def acting(self, act: Act) -> Iterator[None]:
        """Around an action, so that one which is refused is not recorded."""
        action, model, now = ACTIONS.get(act.action), self._session.model, time.monotonic()
        if not action or action.group not in _RECORDED or action.name == "jump_to_notice":
            yield
            return
        self._catch_up(now)
        was_clicked = act.window in model.windows and act.window != model.workspace.focus
        clicked = self._spell(act.window) if was_clicked else ""
        yield
        if clicked:
            self._recording.add(f"FocusWindow {clicked}", now)
        self._recording.act(Command(act.action, act.number), now)
        self._take_stock()
        if clicked:
            self._focus = None  # the tape's is not ours any more
        self._end_if_full()

    def save(self) -> str:
        """Says what became of it."""
        self._catch_up(time.monotonic())
        if text := self._recording.text():
            return f"Saved the tape {TAPES.save(self._name, text).stem}."
        return "Nothing was recorded."

    def _take_stock(self) -> None:
        model = self._session.model
        self._names = {id: window.name for id, window in model.windows.items()}
        self._workspace, self._focus = model.current, model.workspace.focus

    def _end_if_full(self) -> None:
        if self._recording.is_full:
            self._session.tell(Notice("The tape is full, so the recording has ended.", "warning"))
            self._session.tapes.save_recording()

    def _spell(self, window: str) -> str:
        return str(list(self._session.model.windows).index(window))

    def _catch_up(self, now: float) -> None:
        model, lines = self._session.model, []
        if model.current != self._workspace:
            lines.append(f"SwitchWorkspace {model.current}")
        for window in self._session.listed():
            name = window.model.name
            if window.id not in self._names:
                argv = window.pane.program.argv if window.pane.running() else []
                lines.append(" ".join(["NewWindow", *map(quote, [name, *argv])]))
                self._focus = window.id
            elif name != self._names[window.id]:
                words = ["RenameWindow", self._spell(window.id), quote(name)]
                lines.append(" ".join(words if window.id != self._focus else words[::2]))
        if (focus := model.workspace.focus) and focus != self._focus:
            lines.append(f"FocusWindow {self._spell(focus)}")
        for line in lines:
            self._recording.add(line, now)
        self._take_stock()
