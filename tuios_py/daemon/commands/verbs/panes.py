import asyncio
import shlex
import time
from collections.abc import Awaitable

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError, invalid_param
from tuios_py.commands.verbs.panes import (
    CapturePane,
    PaneContent,
    PipePane,
    SendKeys,
    SendMouse,
    SendText,
)
from tuios_py.daemon.clients import pane_input
from tuios_py.daemon.clients.client import Client
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.commands.keystrokes import has_leader, keys_of, words_of
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.observers.piping import pipe_to_command, pipe_to_file
from tuios_py.errors import TuiosError
from tuios_py.input import Button, Mouse, MouseAction
from tuios_py.paint import ansi_line
from tuios_py.panes.pane import Pane
from tuios_py.protocol.messages import Pointer
from tuios_py.vt.packing import joined_text, packed_flags, packed_text, unpack
from tuios_py.vt.row import WRAPPED
from tuios_py.wm.geometry import clamp

_ROWS_A_TURN = 500


@handle.register
def send_text(verb: SendText, session: LiveSession, window: LiveWindow) -> None:
    pane = pane_to_type_in(session, window)
    (pane.paste if verb.paste else pane.write)(verb.text.encode())


@handle.register
def send_keys(
    verb: SendKeys, session: LiveSession, client: Client | None, caller: Caller
) -> Awaitable[None] | None:
    if verb.literal:
        pane_to_type_in(session, caller.window(verb)).write(verb.keys.encode())
        return None
    words = words_of(verb.keys, verb.raw)
    keys = keys_of(words, session.settings.current.keymap.leader)
    # A binding's keys skip the bindings, or one that sends its own key would never end.
    if client and (has_leader(words) or not (verb.window or client.is_remote or caller.client)):
        if verb.window:
            session.focus_window(caller.window(verb).id)
        return client.press(keys)
    if has_leader(words):
        hint = Hint(command=shlex.join(["tuios", "attach", session.name]), param="keys")
        raise VerbError(ErrorCode.NEEDS_CLIENT, "PREFIX needs an attached client.", hint)
    pane = pane_to_type_in(session, caller.window(verb))
    for key in keys:
        pane.press(key)
    return None


@handle.register
def send_mouse(verb: SendMouse, window: LiveWindow, client: Client | None) -> None:
    terminal, button = window.pane.terminal, Button[verb.button.upper().replace("-", "_")]
    if verb.x >= terminal.cols or verb.y >= terminal.rows:
        raise TuiosError(f"That is outside the pane, which is {terminal.cols}x{terminal.rows}.")
    click = ["press"] if button.is_wheel else ["press", "release"]
    for action in click if verb.action == "click" else [verb.action]:
        mouse = Mouse(x=verb.x, y=verb.y, button=button, action=MouseAction[action.upper()])
        if client and client.session is window.session and not client.read_only:
            pane_input.point(client, Pointer(window.id, mouse))
        else:
            window.pane.point(mouse)


@handle.register
async def capture_pane(verb: CapturePane, caller: Caller) -> PaneContent:
    terminal = caller.window(verb).pane.terminal
    recent = verb.source == "recent" or verb.scrollback or (verb.from_row or 0) < 0
    styled = verb.styled or verb.ansi
    while recent and terminal.rewrap_some():
        await asyncio.sleep(0)
    first = terminal.first_line if recent else terminal.screen_line
    lines = range(first, terminal.screen_line + terminal.rows)
    if (verb.from_row, verb.to_row) != (None, None):
        rows_given = (verb.from_row or 0, terminal.rows if verb.to_row is None else verb.to_row)
        ends = sorted(clamp(terminal.screen_line + row, first, lines[-1]) for row in rows_given)
        lines = range(ends[0], ends[1] + 1)
    elif verb.start or verb.end:
        lines = lines[max(verb.start - 1, 0) : verb.end or None]
    elif verb.lines:
        while lines and not terminal.text_at(lines[-1]):
            lines = lines[:-1]
        lines = lines[-verb.lines :]

    # Taken at one moment, and turned into text a part at a time while the pane goes on.
    cols, rows = terminal.cols, list(map(terminal.packed_at, lines))
    texts: list[str] = []
    for start in range(0, len(rows), _ROWS_A_TURN):
        if start:
            await asyncio.sleep(0)
        part = rows[start : start + _ROWS_A_TURN]
        texts += (_text(row, cols, styled, verb.join) for row in part)
    return PaneContent("".join(texts).removesuffix("\n"), "recent" if recent else "visible", styled)


def _text(row: bytes, cols: int, styled: bool, join: bool) -> str:
    """With the line break after it, if there is one."""
    text = ansi_line(unpack(row, cols)) if styled else packed_text(row, tabs=True)
    if not (join and packed_flags(row) & WRAPPED):
        return text + "\n"
    whole = joined_text([row], tabs=True).decode()
    return text + whole[len(whole.rstrip(" ")) :] if styled else whole


@handle.register
def pipe_pane(verb: PipePane, session: LiveSession, window: LiveWindow) -> None:
    if verb.file and verb.command:
        raise invalid_param("file", "pipe-pane takes a file or a command, not both.")
    if (verb.toggle and window.piped_to) or not (verb.file or verb.command):
        window.stop_piping()
    elif verb.file:
        pipe_to_file(session, window, verb.file)
    else:
        pipe_to_command(session, window, verb.command)


def pane_to_type_in(session: LiveSession, window: LiveWindow) -> Pane:
    """For a script's input, after which `wait-for command-end` misses no command."""
    if window.pane.has_exited:
        problem = f"The program of window {window.id[:8]} has ended."
        raise VerbError(ErrorCode.PTY_NOT_FOUND, problem, Hint("close-window", param="window"))
    window.commands.typed(by_script=True)
    session.last_active = time.time()
    return window.pane
