"""Messages on a byte stream: a four-byte length, then msgpack."""

from collections.abc import Iterator
from typing import Any, Generic, TypeVar

import msgspec

# Room for the largest paste.
MESSAGE_LIMIT = 64 * 1024 * 1024
_HEADER = 4
_encoder = msgspec.msgpack.Encoder()

M = TypeVar("M")


class GarbledStream(Exception):
    """The peer sent something that is not one of our messages."""


def pack(message: msgspec.Struct) -> bytes:
    body = _encoder.encode(message)
    return len(body).to_bytes(_HEADER) + body


class Unpacker(Generic[M]):
    def __init__(self, messages: Any, limit: int = MESSAGE_LIMIT) -> None:
        self._limit = limit
        self._decoder: msgspec.msgpack.Decoder[M] = msgspec.msgpack.Decoder(messages)
        self._buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[M]:
        buffer = self._buffer
        buffer += data
        while len(buffer) >= _HEADER:
            end = _HEADER + int.from_bytes(buffer[:_HEADER])
            if end > self._limit:
                raise GarbledStream(f"a message of {end} bytes is over the limit")
            if len(buffer) < end:
                return
            body = buffer[_HEADER:end]
            del buffer[:end]
            try:
                message = self._decoder.decode(body)
            except (ValueError, RecursionError) as error:
                raise GarbledStream(str(error)) from None
            yield message
