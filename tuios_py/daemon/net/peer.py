"""A caller on the socket, and the verbs that are about its connection."""

from dataclasses import dataclass

from msgspec.structs import replace

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.events import ON_REQUEST, EventType
from tuios_py.commands.verbs.server import Restarted, RestartServer
from tuios_py.commands.verbs.waits import Subscribe, Subscribed, Unsubscribe, Unsubscribed
from tuios_py.daemon.clients.client import Client, clients_of
from tuios_py.daemon.commands.caller import Caller, find_window, handle
from tuios_py.daemon.commands.checks import checked_folder
from tuios_py.daemon.commands.verbs.clients import detach_others
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.net import bridged
from tuios_py.daemon.net.subscriber import Subscriber
from tuios_py.daemon.persistence.restoration import restore_by_name
from tuios_py.errors import TuiosError
from tuios_py.protocol.attach import Attach, Attached, Bridge, not_for_viewers


@dataclass
class Peer(Caller):
    subscriber: Subscriber | None = None  # until it attaches
    handed_over: bool = False
    """The sessions are another daemon's now: this reply is the last thing that we do."""

    @property
    def has_hung_up(self) -> bool:
        return self.subscriber is not None and self.subscriber.is_closed


@handle.register
def attach(verb: Attach, caller: Peer) -> Attached:
    if caller.client:
        raise TuiosError("This connection is attached already.")
    if caller.bridge:
        verb = bridged.localize(verb, caller.bridge)
    sessions = caller.sessions
    verb = replace(verb, read_only=verb.read_only or caller.is_read_only)
    session: LiveSession | None
    if verb.read_only:
        # Not `find`, whose refusal gives away the names of the others.
        may_guess = not verb.session and not caller.is_read_only
        if not (session := sessions.find("") if may_guess else sessions.get(verb.session)):
            raise not_for_viewers(verb.session)
    else:
        for other in clients_of(*sessions):
            # A link that fell silent may yet deliver what is about to be sent again.
            if verb.identity and other.token == verb.identity.client:
                other.stop()
        if verb.how in ("attach", "create"):
            restore_by_name(caller.daemon.saver, verb.session, verb.origin)
        session = _existing(verb, sessions)
    if session:
        sessions.refuse_mirror(verb.origin, session)
    else:
        cwd = checked_folder(verb.cwd)
        session = sessions.create(verb.session, verb.origin, verb.viewport, True, cwd, verb.command)
    caller.client = Client(session, verb, is_remote=caller.bridge is not None)
    if verb.detach_others and not verb.read_only:
        detach_others(caller.client)
    return Attached(session.name, verb.read_only, caller.client.resumed)


@handle.register
def bridge(verb: Bridge, caller: Peer) -> None:
    if caller.bridge or caller.client:
        raise TuiosError("Only a connection's first request can make it a bridge.")
    caller.bridge = verb


@handle.register
def subscribe(verb: Subscribe, caller: Peer) -> Subscribed:
    if caller.subscriber is None or caller.subscriber.is_subscribed:
        hint = Hint("unsubscribe", detail="Unsubscribe first, or open another connection.")
        raise VerbError(ErrorCode.INVALID_REQUEST, "This connection gets events already.", hint)
    sessions = caller.sessions
    window = find_window(sessions.find(verb.session), verb.window).id if verb.window else ""
    types = verb.types or set(EventType) - ON_REQUEST
    queue = verb.queue or Subscribe().queue
    caller.subscriber.subscribe(
        sessions.events, types, sessions.first_name(verb.session), window, queue
    )
    return Subscribed(sessions.events.seq)


@handle.register
def unsubscribe(verb: Unsubscribe, caller: Peer) -> Unsubscribed:
    if caller.subscriber is None or not caller.subscriber.is_subscribed:
        hint = Hint("subscribe")
        raise VerbError(ErrorCode.INVALID_REQUEST, "This connection has not subscribed.", hint)
    caller.subscriber.unsubscribe()
    return Unsubscribed()


@handle.register
async def restart_server(verb: RestartServer, caller: Peer) -> Restarted:
    if caller.client:
        raise TuiosError("An attached client cannot ask for that.", "Run: tuios restart-server")
    restarted = await caller.daemon.restart(verb.python)
    caller.handed_over = True
    return restarted


def _existing(verb: Attach, sessions: Sessions) -> LiveSession | None:
    match verb.how:
        case "attach":
            return sessions.find(verb.session)
        case "create" if verb.session in sessions or (len(sessions) and not verb.session):
            return sessions.find(verb.session)
        case "resume":
            for session in sessions.by_recency():
                if not session.clients and not sessions.would_mirror(verb.origin, session):
                    return session
    return None
