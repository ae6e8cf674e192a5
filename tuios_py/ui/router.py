"""Hands each event from the host, and each message from the daemon, to the part it is for."""

import asyncio
import os
import signal
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from tuios_py.commands.actions import ACTIONS
from tuios_py.commands.envelope import Request
from tuios_py.commands.validation import make_verb
from tuios_py.commands.verb import VERBS
from tuios_py.commands.verbs.copying import PasteBuffer, Scroll
from tuios_py.config.first_start import first_start_notice
from tuios_py.config.keymap import Table
from tuios_py.errors import TuiosError
from tuios_py.input import (
    PASTE_LIMIT,
    CellSizeReport,
    ColorReport,
    ColorSchemeChanged,
    CursorReport,
    Focus,
    HostEvent,
    Key,
    KittyFlags,
    ModeReport,
    Mouse,
    Paste,
    PasteRefused,
    StatusUnderstood,
)
from tuios_py.protocol import frames
from tuios_py.protocol.messages import HostFocus, Pressed, Shown
from tuios_py.ui.commands.handlers import sidebar_of
from tuios_py.ui.core import reading
from tuios_py.ui.core.clipboard import Clipboard
from tuios_py.ui.core.frontend import Frontend, handle
from tuios_py.ui.core.host_state import HostState
from tuios_py.ui.core.styling import Styling
from tuios_py.ui.dock.cells import Cells
from tuios_py.ui.dock.gauges import Gauges
from tuios_py.ui.drawing.widgets.dock import Dock, Tooltip
from tuios_py.ui.host.status import STATUS_QUERY
from tuios_py.ui.input.holding import flags_for_holding
from tuios_py.ui.input.keyboard import Keyboard
from tuios_py.ui.input.mouse import MouseRouter
from tuios_py.ui.input.viewer import ViewerInput
from tuios_py.ui.overlays.confirm import Confirm
from tuios_py.ui.overlays.which_key import WhichKey
from tuios_py.wording import printable

if TYPE_CHECKING:
    from tuios_py.ui.images.layer import ImageLayer

_SYNCHRONIZED_OUTPUT = 2026
_ASK_KEYBOARD_FLAGS = b"\x1b[?u"
_ASK_CELL_SIZE = b"\x1b[16t"


class Router:
    def __init__(self, frontend: Frontend) -> None:
        self._frontend = frontend
        self._dock = Dock(frontend.state)
        which_key = WhichKey(frontend)
        viewer = ViewerInput(frontend) if frontend.state.read_only else None
        self._keyboard = viewer or Keyboard(frontend, which_key)
        self._mouse = viewer or MouseRouter(frontend, self._dock, which_key)
        self._clipboard = Clipboard(frontend)
        self._styling = Styling(frontend)
        self._gauges = Gauges(frontend)
        self._cells = Cells(frontend)
        if frontend.link.is_remote and not frontend.state.read_only:
            from tuios_py.ui.prediction.echo import PredictiveEcho

            PredictiveEcho(frontend)
        self._host_state = HostState(frontend)
        self._images: ImageLayer | None = None
        self._scrolled: list[Scroll] = []  # where the panes stood when the link was lost
        self._acknowledge = partial(frontend.link.send, Shown())

    async def start(self) -> None:
        frontend, desktop = self._frontend, self._frontend.desktop
        # Terminal.app prints the p of a query that it does not know.
        knows_modes = os.environ.get("TERM_PROGRAM") != "Apple_Terminal"
        if knows_modes:
            frontend.host.ask(b"\x1b[?%d$p" % _SYNCHRONIZED_OUTPUT + _ASK_KEYBOARD_FLAGS)
        if frontend.host.abilities.font == "unicode":
            frontend.host.ask(frontend.host.widths.questions(*frontend.host.size, knows_modes))
        if frontend.host.abilities.font == "unicode":  # the Linux console would print some of it
            frontend.host.ask(STATUS_QUERY)
        self._styling.ask_host()
        await desktop.ready.wait()
        desktop.add(self._dock, Tooltip(frontend.state), frontend.notices)
        desktop.cursor_override = self._caret
        frontend.on_restyle.append(self._make_sidebar)
        desktop.before_flush = self._tune_host
        frontend.host.on_drained = desktop.paint
        asyncio.get_running_loop().add_signal_handler(signal.SIGWINCH, self._resized)
        self._resized()
        frontend.host.listen(self.from_host)
        if text := first_start_notice():
            frontend.notices.say(text)

    def _caret(self) -> frames.Cursor | None:
        frontend = self._frontend
        if frontend.overlays:
            return frontend.overlays[-1].caret()
        return frames.Cursor() if frontend.state.sidebar_has_keys else None

    def _make_sidebar(self) -> None:
        if self._frontend.state.sidebar_cols:
            with self._frontend.showing_errors():
                sidebar_of(self._frontend)

    def _resized(self) -> None:
        frontend, state = self._frontend, self._frontend.state
        state.cols, state.rows = frontend.host.size
        frontend.display.resize(state.cols, state.rows)
        frontend.host.ask(_ASK_CELL_SIZE)  # the font may be what has changed
        frontend.restyle()

    def from_host(self, event: HostEvent) -> None:
        frontend = self._frontend
        if self._images:
            self._images.from_host(event)
        match event:
            case Key():
                self._styling.check_file_before_input()
                frontend.inbox.handle(partial(self._keyboard.press, event))
            case Paste():
                frontend.inbox.handle(partial(self._keyboard.paste, event))
            case Mouse():
                frontend.inbox.handle(partial(self._mouse.point, event))
            case Focus(focused):
                frontend.link.send(HostFocus(focused))
            case PasteRefused():
                limit = f"A paste may take at most {PASTE_LIMIT >> 20} MiB"
                frontend.notices.say(f"{limit}, so none was sent. Use a file.", "warning")
            case ColorReport():
                self._styling.take(event)
            case CellSizeReport():
                self._styling.send_viewport()
            case StatusUnderstood():
                frontend.host.status.is_understood = True
                frontend.host.status.show(frontend.state.roster)
            case CursorReport():
                frontend.restyle()
            case ColorSchemeChanged():
                self._styling.ask_host()
            case ModeReport(mode, state) if mode == _SYNCHRONIZED_OUTPUT:
                frontend.display.painter.synchronized = state in (1, 2)
        self._styling.check_file_soon()

    def from_daemon(self, message: frames.DaemonMessage) -> None:
        frontend = self._frontend
        match message:
            case frames.Frame():
                if message.scene:
                    self._follow(message.scene)
                frontend.desktop.show(message, self._acknowledge)
                self._styling.check_file_soon()
                if self._images:
                    self._images.frame_shown(message)
            case frames.PicturePart() | frames.PicturesDropped():
                self._take_picture(message)
            case frames.Notice():
                frontend.notices.show(message)
            case frames.Ring():
                frontend.host.offer(b"\a")
            case frames.Notify(title, body, to_host, in_dock):
                text = printable(f"{title}: {body}" if body else title, "")
                if to_host:
                    # The prefix keeps a leading number from being read as a command of ConEmu's.
                    frontend.host.offer(f"\x1b]9;tuios: {text}\x1b\\".encode())
                if in_dock:
                    frontend.notices.say(text)
            case frames.Copy():
                self._clipboard.take(message)
            case frames.OpenUrl():
                frontend.attempt(partial(self._open_url, message))
            case frames.Happened():
                self._cells.take(message)
            case frames.ConfirmPaste(excerpt):
                question = f"A program put this on the clipboard, and it could run: {excerpt}"
                agree = partial(frontend.link.post, PasteBuffer(confirmed=True))
                frontend.open(Confirm(frontend, "Paste it?", question, agree))
            case frames.KeysTaken() | frames.KeysReturned():
                reading.follow(frontend, message)
            case frames.SessionOptions(options):
                self._styling.follow_session(options)
            case frames.ConfigReloaded():
                self._styling.reload()
                frontend.notices.say("Config reloaded.")
            case frames.Press(keys, line) if not line:
                for key in keys:
                    self.from_host(key)
                frontend.inbox.handle(partial(frontend.link.send, Pressed()))
            case frames.Press(_, line):
                frontend.inbox.handle(
                    partial(frontend.attempt, partial(self._run_for_script, line))
                )
            case frames.Goodbye():
                frontend.finish(message)

    def _follow(self, scene: frames.Scene) -> None:
        """A popup that comes up is there to be typed in."""
        state = self._frontend.state
        if scene.focus != state.focus and any(each.id == scene.focus for each in scene.popups):
            self._frontend.set_mode(Table.TERMINAL)
        self._cells.follow(scene)

    def _open_url(self, request: frames.OpenUrl) -> None:
        from tuios_py.ui.overlays.links import open_url

        open_url(self._frontend, request)

    def _take_picture(self, message: frames.PicturePart | frames.PicturesDropped) -> None:
        if not self._images:
            with self._frontend.showing_errors():
                from tuios_py.ui.images.layer import ImageLayer

                self._images = ImageLayer(self._frontend, self._styling.colors_for_panes)
        if self._images:
            self._images.from_daemon(message)

    async def _run_for_script(self, line: bytes) -> None:
        """Carry out a command for a script, which hears of a refusal."""
        refusal = ""
        try:
            request = msgspec.json.decode(line, type=Request)
            verb = make_verb(VERBS[request.verb], request.params)
            if (waiting := handle(verb, self._frontend)) is not None:
                await waiting
        except (TuiosError, KeyError) as error:
            refusal = str(error) if isinstance(error, TuiosError) else "The client lacks that."
        finally:
            self._frontend.link.send(Pressed(refusal))

    def link_lost(self, reason: str) -> None:
        state = self._frontend.state
        state.rows_are_stale = True
        self._scrolled = [
            Scroll(window=window, to=scrollback.offset / scrollback.history)
            for window, pane in state.panes.items()
            if (scrollback := pane.status.scrollback) and not pane.status.reading
        ]
        text = f"Reconnecting. {reason}".rstrip()
        if not state.read_only:
            text += f" What you type waits; {state.keys_for(ACTIONS['discard_input'])} discards it."
        self._frontend.notices.pin(frames.Notice(f"{text} To detach:", "warning", "detach"))

    def link_restored(self) -> None:
        frontend = self._frontend
        if self._images:
            self._images.link_restored()
        frontend.notices.pin(None)
        frontend.notices.say("Reconnected.")
        for place in [] if frontend.link.outbox.waiting else self._scrolled:
            frontend.execute(place)

    def input_held(self, is_held: bool) -> None:
        send, discard = (
            self._frontend.state.keys_for(ACTIONS[each]) for each in ("send_input", "discard_input")
        )
        text = (
            "Some keys may not have reached their pane, so what you typed since is held back. "
            f"Check the screen: {discard} discards it, and {send} sends it."
        )
        self._frontend.notices.pin(frames.Notice(text, "warning") if is_held else None)

    def _tune_host(self) -> None:
        status = self._frontend.state.focused_status
        flags = status.kitty_flags | flags_for_holding(self._frontend.state.keymap)
        if self._frontend.state.menu:  # then the host says which key it was, in any layout
            flags |= KittyFlags.ALL_KEYS | KittyFlags.TEXT
        self._host_state.update()
        if self._frontend.sidebar and self._frontend.state.sidebar_cols:
            self._frontend.sidebar.painted()
        mouse = self._frontend.state.appearance.mouse or bool(status.mouse_tracking)
        self._frontend.host.report(
            flags, mouse, self._mouse.wants_motion, status.application_keypad
        )
