"""Turns what a session's clients do into a `Recording`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tuios_py.automation.recording import Recording
from tuios_py.automation.shelf import TAPES
from tuios_py.automation.syntax import quote
from tuios_py.config.actions import ACTIONS, Command, Group
from tuios_py.errors import TuiosError
from tuios_py.input import Key, Paste
from tuios_py.protocol import messages
from tuios_py.protocol.frames import Notice
from tuios_py.protocol.messages import Act, ClientMessage

if TYPE_CHECKING:
    from tuios_py.daemon.session import LiveSession

_MOUSE = (messages.DragWindow, messages.MoveEdges, messages.Pointer)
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
        self._take_stock()

    @contextmanager
    def observing(self, message: ClientMessage) -> Iterator[None]:
        """Around the obeying of a message. One that is refused is not recorded."""
        recording, now = self._recording, time.monotonic()
        if isinstance(message, _MOUSE):
            recording.note("The mouse is not recorded.")
        if not isinstance(message, Key | Paste | Act):
            yield
            return
        self._catch_up(now)
        window = self._session.focused
        is_secret = window is not None and window.pane.reads_a_secret()
        target = self._target(message.window) if isinstance(message, Act) else ""
        yield
        match message:
            case Act(action, number):
                if action in ACTIONS and ACTIONS[action].group in _RECORDED:
                    if target:
                        recording.add(f"FocusWindow {target}", now)
                    recording.act(Command(action, number), now)
                    focus = self._session.model.workspace.focus
                    self._take_stock()
                    self._focus = "" if target else focus
            case _ if is_secret:
                recording.note("A password was typed here, and is not recorded.")
            case Key() if window:
                recording.press(message, now)
            case Paste(data) if window:
                recording.paste(data, now)
        if recording.is_full:
            self._session.tell(Notice("The tape is full, so the recording has ended.", "warning"))
            self._session.tapes.save_recording()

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

    def _target(self, window: str) -> str:
        """How a tape names a window that does not have the focus."""
        model = self._session.model
        if window not in model.windows or window == model.workspace.focus:
            return ""
        return self._spell(window)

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
