"""Small values that the keeper holds, so that they last as long as the programs do."""

from functools import cached_property
from typing import Generic, TypeVar

from msgspec import Struct

from tuios_py.panes.keeper_client import KeeperClient
from tuios_py.saved.format import Unreadable, decode, encode

T = TypeVar("T", bound=Struct)


class Kept(Generic[T]):
    """Whoever changes `value` calls `save`. The rules of saved/format.py apply to it."""

    def __init__(self, keeper_client: KeeperClient, key: str, kind: type[T]) -> None:
        self._keeper_client, self._key, self._kind = keeper_client, key, kind

    @cached_property
    def value(self) -> T:
        try:
            return decode(self._keeper_client.held[self._key].note, self._kind)
        except (KeyError, Unreadable):
            return self._kind()

    def save(self) -> None:
        self._keeper_client.hold(self._key, encode(self.value))
