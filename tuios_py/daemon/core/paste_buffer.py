"""The last copy. The keeper holds it, so that it outlives the daemon."""

import re

from tuios_py.panes.keeper_client import KeeperClient

_KEY = "paste-buffer"
# Present only while the text is one that the user copied.
_BY_USER = f"{_KEY}/by-user"
# Besides a line break, Ctrl+O and the like make a shell run its line.
_ACTS_AS_A_KEY = re.compile(rb"[\x00-\x08\x0a-\x1f\x7f]")


class PasteBuffer:
    def __init__(self, keeper_client: KeeperClient) -> None:
        self._keeper_client = keeper_client

    @property
    def data(self) -> bytes:
        held = self._keeper_client.held.get(_KEY)
        return held.note if held else b""

    def set(self, data: bytes, from_pane: bool = False) -> None:
        self._keeper_client.drop(_BY_USER)
        self._keeper_client.hold(_KEY, data)
        if not from_pane:
            self._keeper_client.hold(_BY_USER, b"")

    def could_run(self, pasted: bytes) -> bool:
        """Whether this is text that a program put on the clipboard, and more than plain words.

        It may come back through the host terminal, which changes line breaks and drops controls.
        """
        return (
            _BY_USER not in self._keeper_client.held
            and _ACTS_AS_A_KEY.search(pasted) is not None
            and bool(self.data)
            and _ACTS_AS_A_KEY.sub(b"", pasted).strip()
            == _ACTS_AS_A_KEY.sub(b"", self.data).strip()
        )
