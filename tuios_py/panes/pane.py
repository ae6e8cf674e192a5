"""A pane: a program on a PTY, and the emulator that keeps its screen."""

import asyncio
import os
import zlib
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Protocol

import psutil

from tuios_py.errors import TuiosError
from tuios_py.input import (
    InputModes,
    Key,
    Mod,
    Mouse,
    encode_key,
    encode_mouse,
    encode_paste,
    is_sent_as_text,
)
from tuios_py.panes.children import Children, Program
from tuios_py.panes.images import PaneImages
from tuios_py.panes.pty import Pty
from tuios_py.panes.suspension import Suspension
from tuios_py.processes import name_of, process
from tuios_py.timers import Timer
from tuios_py.tty_settings import WindowSize
from tuios_py.vt import Mode, Terminal
from tuios_py.vt.events import Event, Reply
from tuios_py.vt.frame import Frame
from tuios_py.vt.reports import UNIT
from tuios_py.wording import REPLACEMENT, printable

INPUT_LIMIT = 64 * 1024 * 1024
# A program that asks and asks but never reads stops getting answers here.
_REPLY_LIMIT = 1024 * 1024
_SYNCHRONIZED_SECONDS = 0.45
# A resize leaves old history to be rewrapped later. One resize is seldom the last.
_REWRAP_AFTER_SECONDS = 0.3
# Long enough for a program to see that its terminal has another size.
_REDRAW_SECONDS = 0.2
# A read this long, in the middle of an image, has seldom changed the screen.
_IMAGE_READ = 1024
_ANY_UNIT = UNIT.encode()
_CTRL_L, _CTRL_Z = b"\x0c", b"\x1a"
_CANCEL = b"\x18"
# A soft reset, and then what that leaves: mouse, focus and paste modes, and key protocols.
_RESET_MODES = b"\x1b[!p\x1b[?7h\x1b[?9;1000;1002;1003;1004;1006;2004;2026l\x1b[=0u\x1b[>4m"


class PaneListener(Protocol):
    def pane_changed(self, pane: "Pane") -> None: ...
    def pane_event(self, pane: "Pane", event: Event) -> None: ...
    def pane_input(self, pane: "Pane", data: bytes) -> None: ...
    def pane_exited(self, pane: "Pane") -> None: ...
    def image_refused(self) -> None: ...


class Pane:
    def __init__(
        self,
        id: str,
        program: Program,
        terminal: Terminal,
        children: Children,
        listener: PaneListener,
        is_shell: bool,
    ) -> None:
        self.id = id
        # The answer to DA3, from which a client learns that it runs in this pane.
        self.unit_id = f"{zlib.crc32(id.encode()):08X}"
        self._unit_report = _ANY_UNIT.replace(b"00000000", self.unit_id.encode())
        self.terminal = terminal
        self.bytes_read = 0
        self.is_shell = is_shell
        self.on_output: Callable[[bytes], None] | None = None
        self._children = children
        self._listener = listener
        self._frame_timeout = Timer()
        self._rewrapping: asyncio.Handle | None = None
        self._redrawing = Timer()
        self._loop = asyncio.get_running_loop()
        self._start(program)
        self.images = PaneImages(
            terminal, self._resume, partial(listener.pane_changed, self), listener.image_refused
        )

    def _start(self, program: Program) -> None:
        child = self._children.start(self.id, program, self._size(), self._exited)
        self.program = program
        self.pid = child.pid
        self.tty = child.tty
        self.started_at = self._loop.time()
        self.has_exited = False
        self.exit_status: int | None = None  # stays None if a keeper's death lost it
        self.was_written_to = False
        self._ending: Callable[[], None] | None = None
        self.first_name = _name_of(self.pid)
        self._last_cwd = program.cwd
        self._cwd_was_from = ("", "")
        self._pty = Pty(child.master, self._output, lambda: self._children.hung_up(self.id))
        self.suspension = Suspension(self.pid, self._pty, is_busy=lambda: bool(self.running()))

    def respawn(self, program: Program) -> None:
        """Run another program below the text that the last one left."""
        self._children.release(self.id)
        self._pty.close()
        self._start(program)

    def announce(self, lines: Iterable[str]) -> None:
        """Show dim lines of our own, on a screen freed of the modes that the program left."""
        leave = b"\x1b[?1049l" if self.terminal.alternate else b""
        self.terminal.feed(_CANCEL + leave + _RESET_MODES)
        text = "".join(f"\x1b[2m{printable(line, REPLACEMENT)}\x1b[m\r\n" for line in lines)
        self.terminal.feed((f"\r\n{text}" if self.terminal.cursor_x else text).encode())
        self._listener.pane_changed(self)

    def write(self, data: bytes) -> None:
        if self._pty.backlog + len(data) > INPUT_LIMIT:
            raise TuiosError(
                f"This pane's program is {INPUT_LIMIT >> 20} MiB behind with its input.",
                "Nothing was sent; wait until it reads, or close the window.",
            )
        self.was_written_to = True
        self._pty.write(data)
        self._anticipate(data)
        self._listener.pane_input(self, data)

    def press(self, key: Key) -> None:
        if is_sent_as_text(key, self.terminal.kitty_flags):
            self.write(key.text.encode())
            return
        self.write(encode_key(key, self._input_modes()))
        if key.mods & Mod.CTRL:  # in whichever protocol it went out
            self._anticipate(encode_key(key, InputModes()))

    def _anticipate(self, typed: bytes) -> None:
        if typed == _CTRL_Z:
            self.suspension.expect(by_key=True)
        elif typed == _CTRL_L:
            self.terminal.expect_clear()

    def point(self, mouse: Mouse) -> None:
        self.write(encode_mouse(mouse, self._input_modes()))

    def paste(self, data: bytes) -> None:
        self.write(encode_paste(data, self._input_modes()))

    def report_focus(self, focused: bool) -> None:
        if self.terminal.mode(Mode.FOCUS_EVENTS):
            self._reply(b"\x1b[I" if focused else b"\x1b[O")

    def set_colors(self, foreground: int, background: int, palette: list[int]) -> None:
        self._handle(self.terminal.set_default_colors(foreground, background, palette))

    def set_cell_size(self, size: tuple[int, int]) -> None:
        if size != self.terminal.cell_size:
            events = self.terminal.set_cell_size(*size)
            self._pty.resize(self._size())
            self._handle(events)

    def resize(self, cols: int, rows: int) -> None:
        if (cols, rows) != (self.terminal.cols, self.terminal.rows):
            if cols < self.terminal.cols and rows > self.terminal.rows:
                # In one step the new rows would stay blank, as in Ghostty, not take in history.
                self.terminal.resize(self.terminal.cols, rows)
            events = self.terminal.resize(cols, rows)
            self._pty.resize(self._size())
            self._handle(events)
            if self._rewrapping:
                self._rewrapping.cancel()
            self._rewrapping = self._loop.call_later(_REWRAP_AFTER_SECONDS, self._rewrap)

    @property
    def unwritten(self) -> bytes:
        """The input that the program has yet to take."""
        return self._pty.unwritten

    @property
    def is_behind(self) -> bool:
        """Whether there is any such input."""
        return bool(self._pty.backlog)

    def resume(self, unwritten: bytes) -> None:
        """Go on where another daemon left off, with the terminal that it saved."""
        self._pty.resize(self._size())
        self._watch_open_frame()
        self._rewrapping = self._loop.call_later(_REWRAP_AFTER_SECONDS, self._rewrap)
        # Not at once: until this turn of the loop ends, the other daemon may yet carry on.
        self._pty.queue(unwritten)

    def ask_for_redraw(self) -> None:
        """By a change of size and back, since most programs ignore a SIGWINCH without one."""
        self._pty.resize(self._size(self.terminal.cols - 1 or 2))
        self._redrawing.start(_REDRAW_SECONDS, lambda: self._pty.resize(self._size()))

    def close(self) -> None:
        self._children.release(self.id)
        self._pty.close()
        self.images.close()
        self._frame_timeout.cancel()
        self._redrawing.cancel()
        if self._rewrapping:
            self._rewrapping.cancel()

    @property
    def foreground_group(self) -> int | None:
        return self._pty.foreground_group

    @property
    def reads_lines(self) -> bool:
        return self._pty.reads_lines

    @property
    def echoes(self) -> bool:
        return self._pty.echoes

    def reads_a_secret(self) -> bool:
        return self._pty.hides_lines

    def expect_shell(self, name: str) -> None:
        """Its program is going to replace itself with this shell."""
        self.is_shell, self.first_name = True, name

    def foreground_name(self) -> str:
        leader = self._pty.foreground_group or self.pid
        return _name_of(leader) or _name_of(self.pid) or Path(self.program.argv[0]).name

    def running(self) -> str:
        """The program that a close would end, or "" for a shell at its prompt."""
        name = "" if self.has_exited else self.foreground_name()
        at_prompt = self._pty.foreground_group in (self.pid, None) and name == self.first_name
        return "" if self.is_shell and at_prompt else name

    def is_at_work(self) -> bool:
        """Whether a command runs that may move on by itself, with no key and no output."""
        return self._pty.reads_lines and bool(self.running())

    def foreground_job(self) -> tuple[int, str]:
        """Cheap, and different once another job is in front or that job is in another folder."""
        leader = self._pty.foreground_group or self.pid
        try:
            return leader, process(leader).cwd()
        except psutil.Error:
            return leader, ""

    def command(self) -> list[str]:
        """The arguments of what `running` names."""
        if self.has_exited or not self.running():
            return []
        if not self.is_shell:
            return list(self.program.argv)
        try:
            argv = process(self._pty.foreground_group or self.pid).cmdline()
        except psutil.Error:
            return []
        if argv[-2:] == ["", ""]:  # the padding after a title that the program gave itself
            argv = argv[: argv.index("")]
        return argv

    def cwd(self) -> str:
        """Where the user is: the foreground program's folder, else the shell's."""
        for pid in (self._pty.foreground_group or self.pid, self.pid):
            try:
                sources = process(pid).cwd(), self.terminal.state.directory_url
                if sources == self._cwd_was_from and os.path.isdir(self._last_cwd):  # noqa: PTH112
                    break
                real = Path(sources[0])
                # These know the way through symbolic links, but may be stale or another host's.
                spellings = map(Path, filter(None, [self.terminal.cwd, self._last_cwd]))
                if real.is_absolute() and real.is_dir():
                    self._last_cwd = str(next((p for p in spellings if p.resolve() == real), real))
                    self._cwd_was_from = sources
                    break
            except (psutil.Error, OSError, ValueError, RuntimeError):
                continue
        return self._last_cwd

    def _size(self, cols: int = 0) -> WindowSize:
        terminal = self.terminal
        return WindowSize.in_cells(cols or terminal.cols, terminal.rows, terminal.cell_size)

    def _input_modes(self) -> InputModes:
        terminal = self.terminal
        return InputModes(
            application_cursor=terminal.mode(Mode.APPLICATION_CURSOR),
            application_keypad=terminal.mode(Mode.APPLICATION_KEYPAD),
            backspace_sends_bs=terminal.mode(Mode.BACKARROW_SENDS_BACKSPACE),
            newline_mode=terminal.mode(Mode.NEWLINE),
            kitty_flags=terminal.kitty_flags,
            modify_other_keys=terminal.modify_other_keys,
            mouse_tracking=terminal.mouse_tracking,
            mouse_format=terminal.mouse_format,
            bracketed_paste=terminal.mode(Mode.BRACKETED_PASTE),
            cell_pixels=terminal.cell_size,
        )

    def _output(self, data: bytes) -> None:
        self.bytes_read += len(data)
        if self.on_output and data:
            self.on_output(data)
        if events := self.terminal.feed(data):
            self._handle(events)
        self._pty.gathers = self.images.is_receiving
        if self._pty.gathers and len(data) >= _IMAGE_READ:
            self.images.changed_soon()
        else:
            self._listener.pane_changed(self)
        self._pty.pause(self.terminal.state.is_paused)
        self.images.collect_soon()
        self._watch_open_frame()

    def _resume(self) -> None:
        """An image has been decoded."""
        self._output(b"")
        if ending := self._ending:
            self._ending = None
            ending()

    def _handle(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, Reply):
                self._reply(self._unit_report if event.payload == _ANY_UNIT else event.payload)
            else:
                self._listener.pane_event(self, event)

    def _reply(self, payload: bytes) -> None:
        if self._pty.backlog < _REPLY_LIMIT:
            # The icat of kitty 0.26 loses an answer that comes sooner than kitty's own would.
            self._pty.reply(payload, awaits_raw_mode=payload.startswith(b"\x1b_G"))

    def _watch_open_frame(self) -> None:
        """A program that opens a synchronised frame and dies must not freeze its pane."""
        if self.terminal.synchronized and not self._frame_timeout.is_set:
            self._frame_timeout.start(
                _SYNCHRONIZED_SECONDS, self._end_open_frame, self.terminal.frame()
            )

    def _end_open_frame(self, held: Frame) -> None:
        if self.terminal.synchronized and self.terminal.frame() is held:
            self.terminal.end_synchronized()
            self._listener.pane_changed(self)
        self._watch_open_frame()

    def _rewrap(self) -> None:
        self._rewrapping = (
            self._loop.call_soon(self._rewrap) if self.terminal.rewrap_some() else None
        )

    def _exited(self, status: int | None) -> None:
        try:
            self._pty.drain()
        finally:
            self._end(status)

    def _end(self, status: int | None) -> None:
        if self.terminal.state.is_paused:  # its last words wait behind an image
            self._ending = partial(self._end, status)
        else:
            self.has_exited, self.exit_status = True, status
            self._listener.pane_exited(self)


def _name_of(pid: int) -> str:
    return printable(name_of(pid), REPLACEMENT)
