"""Moving a window to another session, with its program running."""

from tuios_py.daemon.clients.client import Client, clients_of
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError
from tuios_py.protocol.frames import Goodbye
from tuios_py.wm import Layer


def move_to_session(
    sessions: Sessions,
    window: LiveWindow,
    target: LiveSession,
    workspace: int | None,
    follower: Client | None,
) -> None:
    """A session that is left empty ends, and its clients go where the window went."""
    source = sessions.find(window.session.model.name)
    if any(
        window.hosts(c.origin) and sessions.shows(c.session, target) for c in clients_of(*sessions)
    ):
        raise TuiosError(f"That window shows {target.label!r}, which cannot show itself.")
    if follower:
        sessions.refuse_mirror(follower.origin, target)
    old, layer = window.model, source.model.workspace_of(window.id).layer_of(window.id)
    layer = Layer.BASE if layer is Layer.POPUP else layer
    new = target.model.add(old.id, name=old.name, workspace=workspace, focus=False, layer=layer)
    new.accent = old.accent
    source.model.remove(window.id)
    target.take_window(source.windows.pop(window.id))
    window.broadcast = False
    window.former_sessions = list(dict.fromkeys([*window.former_sessions, source.name]))
    source.changes.hand_over(window.id, target.changes)
    sessions.shared.signals.window_moved.emit(source, window)
    # The target first: if the daemon dies between the two, the window is in both and not in none.
    target.settle()
    source.show_what_is_left()
    followers = [follower] if follower else []
    if not source.model.windows:
        stranded = (each for each in clients_of(source) if not each.read_only)
        followers += [each for each in stranded if not sessions.would_mirror(each.origin, target)]
    for client in followers:
        client.switch_to(target, sessions)
        with target.seen_by(client):
            target.model.focus(window.id)
            target.settle()
    if not source.model.windows:
        source.end(Goodbye(f"[session {source.label} ended]"))
