from tuios_py.commands.verbs.buffers import (
    BufferList,
    BufferRow,
    BufferText,
    DeleteBuffer,
    ListBuffers,
    SetBuffer,
    ShowBuffer,
)
from tuios_py.commands.verbs.sessions import SessionInfo
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.protocol.frames import Copy

_SAMPLE_BYTES = 2000


@handle.register
def list_buffers(verb: ListBuffers, caller: Caller) -> BufferList:
    return BufferList(
        [
            BufferRow(
                b.name,
                len(b.data),
                b.data[:_SAMPLE_BYTES].decode(errors="replace"),
                b.from_pane,
                b.source == "named",
            )
            for b in caller.sessions.shared.paste_buffers.newest_first()
        ]
    )


@handle.register
def show_buffer(verb: ShowBuffer, caller: Caller) -> BufferText:
    buffer = caller.sessions.shared.paste_buffers.find(verb.name)
    return BufferText(buffer.name, buffer.data.decode(errors="replace"))


@handle.register
def set_buffer(verb: SetBuffer, caller: Caller) -> None:
    buffers = caller.sessions.shared.paste_buffers
    client = caller.require_client(SessionInfo(client=verb.copy_to)) if verb.copy_to else None
    buffers.add(verb.text.encode(), "named" if verb.name else "user", verb.name)
    if client and not client.read_only:
        client.send(Copy(verb.text.encode()))


@handle.register
def delete_buffer(verb: DeleteBuffer, caller: Caller) -> None:
    buffers = caller.sessions.shared.paste_buffers
    for buffer in buffers.newest_first() if verb.all else [buffers.find(verb.name)]:
        buffers.delete(buffer)
