import shlex
import time

from tuios_py.daemon.caller import Caller, handle
from tuios_py.daemon.keystrokes import has_leader, keys_of, words_of
from tuios_py.paint import ansi_line
from tuios_py.protocol.envelope import ErrorCode, Hint, VerbError
from tuios_py.protocol.verb import Ok
from tuios_py.protocol.verbs.panes import CapturePane, PaneContent, SendKeys, SendText


@handle.register
def send_text(verb: SendText, caller: Caller) -> Ok:
    window = caller.window(verb)
    window.pane.write(verb.text.encode())
    window.session.last_active = time.time()
    return Ok()


@handle.register
async def send_keys(verb: SendKeys, caller: Caller) -> Ok:
    if verb.literal:
        return send_text(SendText(session=verb.session, window=verb.window, text=verb.keys), caller)
    session = caller.session(verb)
    words = words_of(verb.keys, verb.raw)
    keys = keys_of(words, session.settings.current.keymap.leader)
    if session.driver and (has_leader(words) or not verb.window):
        if verb.window:
            with caller.changing(verb) as model:
                model.focus(caller.window(verb).id)
        await session.driver.press(keys)
    elif has_leader(words):
        hint = Hint(command=shlex.join(["tuios", "attach", session.name]), param="keys")
        raise VerbError(ErrorCode.NEEDS_CLIENT, "PREFIX needs an attached client.", hint)
    else:
        window = caller.window(verb)
        for key in keys:
            window.pane.press(key)
        session.last_active = time.time()
    return Ok()


@handle.register
def capture_pane(verb: CapturePane, caller: Caller) -> PaneContent:
    terminal = caller.window(verb).pane.terminal
    recent = verb.source == "recent" or verb.scrollback
    styled = verb.styled or verb.ansi
    first = terminal.first_line if recent else terminal.screen_line
    lines = range(first, terminal.screen_line + terminal.rows)
    if verb.start or verb.end:
        lines = lines[max(verb.start - 1, 0) : verb.end or None]
    elif verb.lines:
        while lines and not terminal.text_at(lines[-1]):
            lines = lines[:-1]
        lines = lines[-verb.lines :]
    content = "\n".join(
        ansi_line(terminal.row_at(line)) if styled else terminal.text_at(line) for line in lines
    )
    return PaneContent(content, "recent" if recent else "visible", styled)
