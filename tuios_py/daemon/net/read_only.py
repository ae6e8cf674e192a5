"""All that a read-only connection may do. What is not named here is refused.

A viewer is in its session's `viewers` and never in its `clients`, so it has no say in the size,
focus, colours or environment, and hears of no bell, notification or clipboard.
"""

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.verbs.server import Hello
from tuios_py.daemon.clients import pane_input
from tuios_py.daemon.clients.client import Client
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.protocol.attach import Attach, not_for_viewers
from tuios_py.protocol.frames import Goodbye
from tuios_py.protocol.messages import Act, ClientMessage, ScrollTo, Shown

VERBS = frozenset({Hello.verb, Attach.verb})
# None of the messages below comes near this.
MESSAGE_LIMIT = 64 * 1024

_SCROLLING = {"scroll_up": 1, "scroll_down": -1}


def check_verb(name: str) -> None:
    if name not in VERBS:
        hint = Hint(detail="It may only watch a session.")
        raise VerbError(ErrorCode.COMMAND_FAILED, "This connection is read-only.", hint)


def find_session(sessions: Sessions, name: str) -> LiveSession:
    """Unlike `Sessions.find`, it gives away no name that the viewer did not know."""
    if name and name in sessions:
        return sessions.find(name)
    raise not_for_viewers(name)


def obey(viewer: Client, message: ClientMessage) -> None:
    session, feed = viewer.session, viewer.feed
    match message:
        case Shown():
            feed.frame_shown()
        case Act("detach"):
            viewer.dismiss(Goodbye(f"[detached from {session.name}]"))
        case Act(action, _, window) if action in _SCROLLING and window in session.model.windows:
            lines = _SCROLLING[action] * session.config.appearance.scroll_lines
            pane_input.scroll(viewer, window, lines)
        case ScrollTo(window) if window in session.model.windows:
            pane_input.scroll_to(viewer, message)
