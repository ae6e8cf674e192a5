"""What is saved of a session, besides its panes' screens. docs/saved-format.md describes it.

Later releases must open what this one writes. Give a new field a default, and raise VERSION only
when an old field changes its meaning.
"""

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePath
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from tuios_py.agents.conversation import Conversation
from tuios_py.commands.verbs.sessions import SessionRow, WindowSummary
from tuios_py.protocol.attach import Viewport
from tuios_py.wm import Session
from tuios_py.wm.soundness import check_session
from tuios_py.wording import REPLACEMENT, printable

VERSION = 1

T = TypeVar("T")
# Ids become the names of files.
Id = Annotated[str, Meta(pattern=r"\A[0-9a-f-]{36}\Z")]


class Unreadable(ValueError):
    """Reads as the end of a sentence about the file."""


class Newer(Unreadable):
    def __init__(self, version: int) -> None:
        super().__init__(f"is from a newer tuios (format {version}; this reads {VERSION})")


class SavedWindow(Struct, frozen=True):
    cwd: str
    command: list[str] = []
    """What ran in the foreground. Empty for a shell at its prompt."""
    program: str = ""
    """The name of its process, which is all that is saved of it without history."""
    log_file: str = ""
    """The file that `pipe-pane` appends to."""
    conversation: Conversation | None = None

    def without_arguments(self) -> "SavedWindow":
        """A program that gives itself a title has its arguments in its name too."""
        words = (self.program or " ".join(self.command)).split()
        # Nor is the conversation kept: without its flags, an agent could come back less confined.
        name = PurePath(words[0]).name if words else ""
        return replace(self, command=[], program=name, conversation=None)


class SavedSession(Struct, kw_only=True):
    model: Session
    windows: dict[Id, SavedWindow]
    viewport: Viewport
    cwd: str
    created: float
    last_active: float
    overrides: dict[str, Any] = {}
    """Settings from the command line and from set-option."""
    options: dict[str, str] = {}
    """Those from set-option, which clients follow too."""
    umask: Annotated[int, Meta(ge=0, le=0o777)] | None = None
    control_characters: dict[str, int] = {}

    def with_window_ids(self, new_ids: Mapping[str, str]) -> "SavedSession":
        """Every layout names windows, so the ids, which are UUIDs, are replaced as text."""
        text = json.dumps(msgspec.to_builtins(self, str_keys=True))
        for old, new in new_ids.items():
            text = text.replace(f'"{old}"', f'"{new}"')
        return msgspec.convert(json.loads(text), SavedSession, str_keys=True)

    def row(self) -> SessionRow:
        model = self.model
        return SessionRow(
            name=model.name,
            id=model.id,
            created=int(self.created),
            last_active=int(self.last_active),
            window_count=len(model.windows),
            attached=False,
            width=self.viewport.cols,
            height=self.viewport.rows,
            current_workspace=model.current,
            windows=[
                WindowSummary(w.id, w.name, w.workspace, "none") for w in model.windows.values()
            ],
            display_name=model.display_name,
            accent=model.accent,
            saved=True,
            cwd=printable(self.cwd, REPLACEMENT),
        )


class _Envelope(Struct):
    version: int
    crc32: int = 0
    content: Any = None


class Encoder:
    """For one thing that is encoded again and again, and mostly has not changed."""

    def __init__(self) -> None:
        self._last: tuple[bytes, bytes] = (b"", b"")

    def encode(self, content: Struct) -> bytes:
        try:
            key = msgspec.msgpack.encode(content)  # which is much quicker
        except (ValueError, OverflowError):
            return encode(content)
        if key != self._last[0]:
            self._last = key, encode(content)
        return self._last[1]


def encode(content: Struct) -> bytes:
    # Not msgspec's JSON, which refuses the lone surrogates that stand for a path's stray bytes.
    text = json.dumps(msgspec.to_builtins(content, str_keys=True))
    checksum = zlib.crc32(text.encode())
    return f'{{"version": {VERSION}, "crc32": {checksum}, "content": {text}}}\n'.encode()


def pack(content: Struct) -> bytes:
    """For what stays in memory and changes with every key: far quicker, and with no checksum."""
    try:
        return msgspec.msgpack.encode(_Envelope(VERSION, content=content))
    except (ValueError, OverflowError):  # a path's stray bytes, or a vast number
        return encode(content)


def decode(data: bytes, kind: type[T]) -> T:
    with _as_damage():
        envelope = _known(msgspec.convert(json.loads(data), _Envelope))
        if zlib.crc32(json.dumps(envelope.content).encode()) != envelope.crc32:
            raise ValueError("its checksum is wrong")
        return msgspec.convert(envelope.content, kind, str_keys=True)


def unpack(data: bytes, kind: type[T]) -> T:
    """What `pack` or `encode` gave."""
    if data.startswith(b"{"):
        return decode(data, kind)
    with _as_damage():
        return msgspec.convert(_known(msgspec.msgpack.decode(data, type=_Envelope)).content, kind)


def _known(envelope: _Envelope) -> _Envelope:
    if envelope.version > VERSION:
        raise Newer(envelope.version)
    return envelope


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except Newer:
        raise
    except (ValueError, OverflowError, RecursionError) as error:
        raise Unreadable(f"is damaged ({error})") from None


def read_session(data: bytes) -> SavedSession:
    """A checksum misses what was already wrong, which must not keep the daemon from starting."""
    saved = decode(data, SavedSession)
    with _as_damage():
        check_session(saved.model)
        msgspec.msgpack.encode(saved.row())
    return saved
