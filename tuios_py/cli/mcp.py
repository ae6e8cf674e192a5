"""`tuios mcp`: the command table as tools of the Model Context Protocol, on stdio."""

import asyncio
import os
import sys
import threading
from inspect import cleandoc
from typing import Any, Literal

import click
import msgspec

from tuios_py import __version__
from tuios_py.commands.envelope import LINE_LIMIT, Reply, Request, VerbError
from tuios_py.commands.reach import is_within_reach
from tuios_py.commands.verb import Trait, Verb
from tuios_py.commands.verbs import declared
from tuios_py.commands.verbs.server import Restrict
from tuios_py.config import paths
from tuios_py.errors import TuiosError
from tuios_py.protocol.client import HungUp
from tuios_py.protocol.launch import connect

# Oldest first. All that this server uses is the same in each.
_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
_PARSE_ERROR, _INVALID_REQUEST, _NO_METHOD, _INVALID_PARAMS = -32700, -32600, -32601, -32602
_LONGEST_REPLY = 1 << 30


class _Message(msgspec.Struct):
    method: str = ""
    id: int | str | None = None
    params: dict[str, Any] | None = None


@click.command()
@click.option("--write", is_flag=True, help="Also let it type, and open and close windows.")
@click.option(
    "--scope",
    type=click.Choice(["own", "all"]),
    default="own",
    help="Only the session that it runs in (the default), or every session.",
)
def mcp(write: bool, scope: Literal["own", "all"]) -> None:
    """Serve the commands to an agent as MCP tools. By default they only read."""
    is_here = os.environ.get("TUIOS_SOCKET") == str(paths.socket_path())
    pane = os.environ.get("TUIOS_PANE_ID", "") if is_here else ""
    asyncio.run(_Server(Restrict(write=write, scope=scope, window=pane, pid=os.getpid())).run())


def tool_of(verb: type[Verb[Any]]) -> dict[str, Any]:
    _, definitions = msgspec.json.schema_components([verb])
    schema = definitions.pop(verb.__name__)
    return {
        "name": f"tuios_{verb.verb.replace('-', '_')}",
        "description": cleandoc(verb.__doc__ or ""),
        "inputSchema": {k: v for k, v in schema.items() if k not in ("title", "description")}
        | ({"$defs": definitions} if definitions else {}),
        "annotations": {"readOnlyHint": Trait.QUERY in verb.traits},
    }


class _Server:
    """Calls run side by side, each on its own connection, so that a wait holds up no other."""

    def __init__(self, limits: Restrict) -> None:
        self._limits = limits
        self._verbs = {tool_of(verb)["name"]: verb for verb in declared()}
        self._calls: dict[object, asyncio.Task[None]] = {}

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        ended = asyncio.Event()

        def read() -> None:
            while line := sys.stdin.buffer.readline(LINE_LIMIT):
                loop.call_soon_threadsafe(self._receive, line)
            loop.call_soon_threadsafe(ended.set)

        threading.Thread(target=read, daemon=True).start()
        await ended.wait()
        if self._calls:  # a script may close its end and then read
            await asyncio.wait(self._calls.values(), timeout=2)

    def _receive(self, line: bytes) -> None:
        if not line.strip():
            return
        try:
            message = msgspec.json.decode(line, type=_Message)
        except (ValueError, RecursionError) as error:
            is_json = isinstance(error, msgspec.ValidationError)
            _fail(None, _INVALID_REQUEST if is_json else _PARSE_ERROR, str(error))
            return
        id, params = message.id, message.params or {}
        match message.method:
            case "notifications/cancelled" if call := self._calls.get(str(params.get("requestId"))):
                call.cancel()
            case _ if id is None or not message.method:
                pass
            case "initialize":
                asked = params.get("protocolVersion")
                version = asked if asked in _VERSIONS else _VERSIONS[-1]
                about = {"serverInfo": {"name": "tuios", "version": __version__}}
                _send(
                    id, result={"protocolVersion": version, "capabilities": {"tools": {}}} | about
                )
            case "ping":
                _send(id, result={})
            case "tools/list":
                write, everywhere = self._limits.write, self._limits.scope == "all"
                usable = (v for v in self._verbs.values() if is_within_reach(v, write, everywhere))
                _send(id, result={"tools": list(map(tool_of, usable))})
            case "tools/call" if verb := self._verbs.get(str(params.get("name"))):
                request = Request(verb.verb, params.get("arguments"))
                call = self._calls[str(id)] = asyncio.create_task(self._call(id, request))
                call.add_done_callback(lambda _: self._calls.pop(str(id), None))
            case "tools/call":
                _fail(id, _INVALID_PARAMS, "There is no such tool. See tools/list.")
            case _:
                _fail(id, _NO_METHOD, "This server has only tools.")

    async def _call(self, id: object, request: Request) -> None:
        """Whether it is allowed is for the daemon to say."""
        try:
            reply = await self._ask(request)
            if failure := reply.error:
                error = VerbError(failure.code, failure.message, failure.hint)
                raise TuiosError(f"{failure.code}: {error}")
            text, is_error = bytes(reply.result).decode(), False
        except TuiosError as error:
            text, is_error = str(error), True
        _send(id, result={"content": [{"type": "text", "text": text}], "isError": is_error})

    async def _ask(self, request: Request) -> Reply:
        with connect() as daemon:
            daemon.call(self._limits)
            reader, writer = await asyncio.open_unix_connection(
                sock=daemon.connection.dup(), limit=_LONGEST_REPLY
            )
        try:
            writer.write(msgspec.json.encode(request) + b"\n")
            return msgspec.json.decode(await reader.readline(), type=Reply)
        except (OSError, ValueError):
            raise HungUp from None
        finally:
            writer.close()


def _send(id: object, **outcome: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode({"jsonrpc": "2.0", "id": id, **outcome}) + b"\n")
    sys.stdout.buffer.flush()


def _fail(id: object, code: int, message: str) -> None:
    _send(id, error={"code": code, "message": message})
