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
    daemon = caller.daemon
    try:
        await daemon.saver.flush_all()
    finally:
        if verb.force:
            daemon.stop_requested.set()
    names = ", ".join(repr(session.label) for session in daemon.saver.unsaved())
    if names and not verb.force:
        raise TuiosError(
            f"Nothing was stopped, because {names} would be lost. {daemon.warnings.trouble}",
            "To stop all the same, run: tuios kill-server --force",
        )
    daemon.stop_requested.set()
    return Stopping(f"Stopped without saving {names}. {daemon.warnings.trouble}" if names else "")
