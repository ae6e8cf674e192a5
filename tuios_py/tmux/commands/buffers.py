"""Paste buffers, which are our recent copies."""

import os
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from tuios_py.commands.verbs.buffers import DeleteBuffer, ListBuffers, SetBuffer, ShowBuffer
from tuios_py.tmux.call import Call, handles
from tuios_py.tmux.errors import TmuxError, Unsupported
from tuios_py.tmux.quoting import visible
from tuios_py.tmux.syntax import Command

# With its escapes, it has to fit in one request.
_MOST_BYTES = 2 << 20
_SAMPLE = 200


def buffer_variables(call: Call) -> Iterator[dict[str, str]]:
    for row in call.do(ListBuffers()).buffers:
        sample = visible(row.sample[:_SAMPLE]) + "..." * (row.size > _SAMPLE)
        yield {"buffer_name": row.name, "buffer_size": str(row.size), "buffer_sample": sample}


def _existing(call: Call, name: str | None) -> str | None:
    """Without a name, the newest of those that were given none."""
    rows = call.do(ListBuffers()).buffers
    wanted = (row for row in rows if (not row.is_named if name is None else row.name == name))
    return next((row.name for row in wanted), None)


def _required(call: Call, command: Command) -> str:
    if name := _existing(call, command.get("b")):
        return name
    raise TmuxError(f"no buffer {command.get('b')}" if "b" in command else "no buffers")


def store(call: Call, text: str, name: str | None, copy: bool = False) -> None:
    """`copy` also puts it on the clipboard of a client, if there is one."""
    if name == "":
        raise TmuxError("empty buffer name")
    if len(data := os.fsencode(text)) > _MOST_BYTES:
        raise Unsupported(f"a buffer of more than {_MOST_BYTES >> 20} MiB")
    if data.decode(errors="replace") != text:
        raise Unsupported("a buffer that is not UTF-8")
    client = call.client() if copy else None
    if text:
        call.do(SetBuffer(text=text, name=name or "", copy_to=client.client_id if client else ""))


@handles("set-buffer", "delete-buffer")
def set_buffer(call: Call, command: Command) -> None:
    name = command.get("b")
    if command.name == "delete-buffer" or "n" in command:
        if not (old := _existing(call, name)):
            raise TmuxError("no buffer" if name is None else f"unknown buffer: {name}")
        if "n" in command:
            store(call, call.do(ShowBuffer(name=old)).text, command.get("n"))
        if old != command.get("n"):
            call.do(DeleteBuffer(name=old))
        return
    if not command.arguments:
        raise TmuxError("no data specified")
    text = command.arguments[0]
    if text and name and "a" in command and _existing(call, name):
        text = call.do(ShowBuffer(name=name)).text + text
    store(call, text, name, "w" in command)


@handles("load-buffer")
def load_buffer(call: Call, command: Command) -> None:
    path = call.expand(command.arguments[0], call.current)
    try:
        with Path(path).open("rb") if path != "-" else nullcontext(call.streams.input) as stream:
            data = stream.read(_MOST_BYTES + 1)
    except OSError as error:
        raise TmuxError(f"{error.strerror}: {Path(path).absolute()}") from None
    store(call, data.decode(errors="surrogateescape"), command.get("b"), "w" in command)


@handles("show-buffer", "save-buffer")
def save_buffer(call: Call, command: Command) -> None:
    data = call.do(ShowBuffer(name=_required(call, command))).text.encode()
    path = call.expand(command.arguments[0], call.current) if command.arguments else "-"
    if path == "-":
        call.streams.output.write(data)
        return
    try:
        with Path(path).open("ab" if "a" in command else "wb") as stream:
            stream.write(data)
    except OSError as error:
        raise TmuxError(f"{error.strerror}: {Path(path).absolute()}") from None


@handles("paste-buffer")
def paste_buffer(call: Call, command: Command) -> None:
    from tuios_py.commands.verbs.copying import PasteBuffer
    from tuios_py.commands.verbs.panes import SendText

    pane = call.pane(command)
    if pane.is_dead:
        raise TmuxError("target pane has exited")
    if not (name := _required(call, command) if "b" in command else _existing(call, None)):
        return
    if any(row.name == name and row.from_pane for row in call.do(ListBuffers()).buffers):
        call.do(PasteBuffer(**pane.address, name=name))  # which asks first, if it could run
    else:
        separator = command.flags.get("s", ["\n" if "r" in command else "\r"])[-1]
        text = call.do(ShowBuffer(name=name)).text.replace("\n", separator)
        call.do(SendText(**pane.address, text=text, paste="p" in command))
    if "d" in command:
        call.do(DeleteBuffer(name=name))
