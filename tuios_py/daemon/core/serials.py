"""Small numbers for sessions, workspaces and windows, given out when somebody first asks."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct

from tuios_py.daemon.core.kept import Kept
from tuios_py.panes.keeper_client import KeeperClient

Kind = Literal["session", "workspace", "window"]


class _Note(Struct):
    by_id: dict[str, int] = {}
    next: dict[str, int] = {}


class Serials:
    def __init__(self, keeper_client: KeeperClient) -> None:
        self._kept = Kept(keeper_client, "serials", _Note)
        self._has_changed = False

    def of(self, kind: Kind, id: str) -> int:
        """Call `save` before anyone learns of it."""
        note = self._kept.value
        if id not in note.by_id:
            note.by_id[id] = note.next.get(kind, 0)
            note.next[kind] = note.by_id[id] + 1
            self._has_changed = True
        return note.by_id[id]

    def forget_all_but(self, ids: Collection[str]) -> None:
        note = self._kept.value
        note.by_id = {id: serial for id, serial in note.by_id.items() if id in ids}

    def save(self) -> None:
        if self._has_changed:
            self._has_changed = False
            self._kept.save()
