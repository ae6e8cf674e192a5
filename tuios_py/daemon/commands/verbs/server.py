import os

from tuios_py import __version__
from tuios_py.commands.catalog import find_verb, verb_list
from tuios_py.commands.envelope import PROTOCOL_VERSION, ErrorCode, Hint, VerbError
from tuios_py.commands.verb import VERBS
from tuios_py.commands.verbs.server import (
    Greeting,
    Hello,
    KillServer,
    ListVerbs,
    Restarted,
    RestartServer,
    Stopping,
    VerbList,
)
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.errors import TuiosError
from tuios_py.protocol.attach import FRAME_FORMAT


@handle.register
def hello(verb: Hello, caller: Caller) -> Greeting:
    if verb.protocol not in (0, PROTOCOL_VERSION):
        raise VerbError(
            ErrorCode.PROTOCOL_MISMATCH,
            f"This daemon (tuios {__version__}) speaks protocol {PROTOCOL_VERSION}, "
            f"not {verb.protocol}.",
            Hint(param="protocol", accepted=[str(PROTOCOL_VERSION)]),
        )
    return Greeting(
        protocol=PROTOCOL_VERSION,
        min_protocol=PROTOCOL_VERSION,
        daemon_version=__version__,
        pid=os.getpid(),
        sessions=0 if caller.is_read_only else len(caller.sessions),
        frame_format=FRAME_FORMAT,
    )


@handle.register
def list_verbs(verb: ListVerbs, caller: Caller) -> VerbList:
    return verb_list([find_verb(verb.only)] if verb.only else VERBS.values())


@handle.register
async def kill_server(verb: KillServer, caller: Caller) -> Stopping:
    sessions = caller.sessions
    try:
        await sessions.saver.flush_all()
    finally:
        if verb.force:
            sessions.stop_requested.set()
    names = ", ".join(repr(session.name) for session in sessions.saver.unsaved())
    if names and not verb.force:
        raise TuiosError(
            f"Nothing was stopped, because {names} would be lost. {sessions.warnings.trouble}",
            "To stop all the same, run: tuios kill-server --force",
        )
    sessions.stop_requested.set()
    return Stopping(f"Stopped without saving {names}. {sessions.warnings.trouble}" if names else "")


@handle.register
async def restart_server(verb: RestartServer, caller: Caller) -> Restarted:
    if caller.client:
        raise TuiosError("An attached client cannot ask for that.", "Run: tuios restart-server")
    restarted = await caller.sessions.restart(verb.python)
    caller.handed_over = True
    return restarted
