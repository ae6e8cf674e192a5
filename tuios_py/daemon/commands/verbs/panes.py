import asyncio
import shlex
import time

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.verb import Ok
from tuios_py.commands.verbs.panes import CapturePane, PaneContent, SendKeys, SendText
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.commands.keystrokes import has_leader, keys_of, words_of
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.paint import ansi_line
from tuios_py.panes.pane import Pane
from tuios_py.vt.packing import packed_text, unpack

_ROWS_A_TURN = 500


@handle.register
def send_text(verb: SendText, caller: Caller) -> Ok:
    pane_to_type_in(caller.window(verb)).write(verb.text.encode())
    return Ok()


@handle.register
async def send_keys(verb: SendKeys, caller: Caller) -> Ok:
    if verb.literal:
        return send_text(SendText(session=verb.session, window=verb.window, text=verb.keys), caller)
    session = caller.session(verb)
    words = words_of(verb.keys, verb.raw)
    keys = keys_of(words, session.settings.current.keymap.leader)
    if session.active_client and (
        has_leader(words) or not (verb.window or session.active_client.is_remote)
    ):
        if verb.window:
            with caller.changing(verb) as model:
                model.focus(caller.window(verb).id)
        await session.active_client.press(keys)
    elif has_leader(words):
        hint = Hint(command=shlex.join(["tuios", "attach", session.name]), param="keys")
        raise VerbError(ErrorCode.NEEDS_CLIENT, "PREFIX needs an attached client.", hint)
    else:
        pane = pane_to_type_in(caller.window(verb))
        for key in keys:
            pane.press(key)
    return Ok()


@handle.register
async def capture_pane(verb: CapturePane, caller: Caller) -> PaneContent:
    terminal = caller.window(verb).pane.terminal
    recent = verb.source == "recent" or verb.scrollback
    styled = verb.styled or verb.ansi
    while recent and terminal.rewrap_some():
        await asyncio.sleep(0)
    first = terminal.first_line if recent else terminal.screen_line
    lines = range(first, terminal.screen_line + terminal.rows)
    if verb.start or verb.end:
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
        texts += (ansi_line(unpack(row, cols)) if styled else packed_text(row) for row in part)
    return PaneContent("\n".join(texts), "recent" if recent else "visible", styled)


def pane_to_type_in(window: LiveWindow) -> Pane:
    """For a script's input, after which `wait-for command-end` misses no command."""
    if window.pane.has_exited:
        problem = f"The program of window {window.id[:8]} has ended."
        raise VerbError(ErrorCode.PTY_NOT_FOUND, problem, Hint("close-window", param="window"))
    window.commands.typed(by_script=True)
    window.session.last_active = time.time()
    return window.pane
