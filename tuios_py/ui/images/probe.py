"""Asking the host which images it can show."""

import asyncio
import os
import time
from base64 import b64encode
from contextlib import suppress

from tuios_py.input import DeviceAttributes, GraphicsReport, HostEvent
from tuios_py.ui.host.terminal import Host
from tuios_py.ui.images.shared_memory import SharedMemory

_SIXEL_LIMITS = b"\x1b[?1;1;0S\x1b[?2;4;0S"
_KITTY = b"\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"
_SHARED_ID = 32
_SHARED = b"\x1b_Gi=%d,s=1,v=1,a=q,t=s,f=24,S=3;%b\x1b\\"
_ITERM2 = b"\x1b]1337;ReportCellSize\x1b\\"
_PATIENCE = 3.0
_NEAR_SECONDS = 0.05


class Probe:
    def __init__(self, host: Host) -> None:
        self.has_kitty = False
        self.has_shared_memory = False
        self.has_sixel = False
        names = {os.environ.get(name) for name in ("TERM_PROGRAM", "LC_TERMINAL")}
        term = os.environ.get("TERM", "")
        # screen and tmux take an APC for a title. The others print what they do not know.
        self._is_plain = term.startswith(("screen", "tmux", "linux")) or "Apple_Terminal" in names
        self.has_iterm2 = not self._is_plain and bool(names & {"iTerm.app", "iTerm2", "WezTerm"})
        self.colors = 256
        self.largest = (1000, 1000)  # xterm's, unless it is told otherwise
        self.is_near = False
        self._host = host

    async def run(self) -> None:
        answered, started, memory = asyncio.Event(), time.monotonic(), SharedMemory()
        queries = b"" if self._is_plain else _KITTY + _ITERM2 + _SIXEL_LIMITS
        if queries and (name := memory.offer(bytes(3))):
            queries += _SHARED % (_SHARED_ID, b64encode(name.encode()))
        self._host.ask(queries, answered.set)
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(answered.wait(), _PATIENCE)
        finally:
            memory.withdraw_all()
        self.is_near = time.monotonic() - started < _NEAR_SECONDS

    def take(self, event: HostEvent) -> None:
        match event:
            case DeviceAttributes(has_sixel):
                self.has_sixel = has_sixel
            case GraphicsReport("kitty", (id,)):
                self.has_kitty = True
                self.has_shared_memory |= id == _SHARED_ID
            case GraphicsReport("iterm2"):
                self.has_iterm2 = True
            case GraphicsReport("colors", (count, *_)) if count >= 2:
                self.colors = min(count, 256)
            case GraphicsReport("geometry", (width, height)) if width and height:
                self.largest = width, height

    def best(self) -> str:
        """Sixel counts in pixels, so it needs the size of a cell."""
        if self.has_kitty:
            return "kitty"
        if self.has_sixel and all(self._host.cell_size):
            return "sixel"
        return "iterm2" if self.has_iterm2 else "blocks"
