import time

from tuios_py.daemon.caller import Caller, handle
from tuios_py.paint import ansi_line
from tuios_py.protocol.verb import Ok
from tuios_py.protocol.verbs.panes import CapturePane, PaneContent, SendText


@handle.register
def send_text(verb: SendText, caller: Caller) -> Ok:
    window = caller.window(verb)
    window.pane.write(verb.text.encode())
    window.session.last_active = time.time()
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
