"""Moving windows to another session, with their programs running."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tuios_py.daemon.clients.client import Client, clients_of
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError
from tuios_py.protocol.frames import Goodbye
from tuios_py.wm import Layer, Share
from tuios_py.wm.session import MAX_WINDOWS


def move_to_session(
    sessions: Sessions,
    window: LiveWindow,
    target: LiveSession,
    workspace: int | None,
    follower: Client | None,
    beside: str | None = None,
    share: Share | None = None,
) -> None:
    source = sessions.find(window.session.model.name)
    old, layer = window.model, source.model.workspace_of(window.id).layer_of(window.id)
    layer = Layer.BASE if layer is Layer.POPUP or share else layer
    with exchange(sessions, source, [window], target, [], follower):
        new = target.model.add(
            old.id,
            name=old.name,
            workspace=workspace,
            beside=beside,
            focus=False,
            layer=layer,
            share=share,
        )
        new.accent, new.metadata = old.accent, old.metadata
        source.model.remove(window.id)


@contextmanager
def exchange(
    sessions: Sessions,
    source: LiveSession,
    leaving: Sequence[LiveWindow],
    target: LiveSession,
    coming: Sequence[LiveWindow],
    follower: Client | None = None,
) -> Iterator[None]:
    """The block moves the windows in the models, and their programs and clients then follow.

    A session that is left empty ends, and its clients go where the windows went.
    """
    ways = [(source, leaving, target), (target, coming, source)]
    for _, windows, to in ways:
        for client in clients_of(*sessions):
            if any(w.hosts(client.origin) for w in windows) and sessions.shows(client.session, to):
                raise TuiosError(f"That window shows {to.label!r}, which cannot show itself.")
    gain = len(leaving) - len(coming)
    if max(len(target.model.windows) + gain, len(source.model.windows) - gain) > MAX_WINDOWS:
        raise TuiosError(f"A session holds at most {MAX_WINDOWS} windows.", "Close some first.")
    if follower:
        sessions.refuse_mirror(follower.origin, target)
    yield
    moves = [(old, window, to) for old, windows, to in ways for window in windows]
    for old, window, to in moves:
        to.take_window(old.windows.pop(window.id))
    for old, window, to in moves:
        window.broadcast = False
        window.former_sessions = list(dict.fromkeys([*window.former_sessions, old.name]))
        old.changes.hand_over(window.id, to.changes)
        sessions.shared.signals.window_moved.emit(old, window)
    # The target first: if the daemon dies between the two, a window is in both and not in none.
    target.settle()
    for old, windows, to in ways:
        if windows:
            _move_clients(sessions, old, windows[0], to, follower if old is source else None)


def _move_clients(
    sessions: Sessions,
    source: LiveSession,
    window: LiveWindow,
    target: LiveSession,
    follower: Client | None,
) -> None:
    source.show_what_is_left()
    followers = [follower] if follower else []
    if not source.model.windows:
        stranded = (each for each in clients_of(source) if not each.read_only)
        followers += [each for each in stranded if not sessions.would_mirror(each.origin, target)]
    for client in followers:
        client.switch_to(target, sessions)
        with target.seen_by(client):
            target.focus_window(window.id)
    if not source.model.windows:
        source.end(Goodbye(f"[session {source.label} ended]"))
