"""The emulators that can stand behind a Terminal, so that each can check the others."""

from importlib import import_module
from typing import Protocol

from tuios_py.harness.errors import HarnessError
from tuios_py.harness.images import ScreenImage
from tuios_py.harness.screen import Cell

EMULATORS = ("tuios", "pyte", "ghostty")
INSTALL_GHOSTTY = "pip install pyghostty==0.1.3 (with pipx: pipx inject tuios-py pyghostty==0.1.3)"
DEFAULT_EMULATOR = "tuios"

# A growing window pulls lines back from history. Ghostty also scrolls far slower without any.
HISTORY = 1000

# What every emulator tells a program that asks.
FOREGROUND = (0xDD, 0xDD, 0xDD)
BACKGROUND = (0x10, 0x10, 0x10)
CELL_WIDTH, CELL_HEIGHT = 8, 16


class Emulator(Protocol):
    """A negative row lies in the history: -1 is the last to have scrolled off."""

    bells: int
    clipboard: bytes | None
    """What was last written with OSC 52."""

    def feed(self, data: bytes) -> bytes:
        """Take the program's output, and return the answers to its queries."""

    def resize(self, cols: int, rows: int) -> bytes:
        """Change size, and return any report of it that the program asked for."""

    def line(self, y: int) -> str:
        """One row's text without trailing blanks. Waits call this, so it must be cheap."""

    def lines(self) -> list[str]: ...

    def conceals(self, y: int) -> bool:
        """Whether a row has concealed text. This must be cheap too."""

    def row(self, y: int) -> list[Cell]: ...

    def images(self) -> list[ScreenImage]: ...

    def history_size(self) -> int: ...

    def cursor(self) -> tuple[int, int]: ...

    def mode(self, number: int, ansi: bool = False) -> bool:
        """Whether a DEC private mode, or an ANSI mode, is set."""

    def kitty_flags(self) -> int: ...

    def title(self) -> str: ...


def create_emulator(name: str, cols: int, rows: int) -> Emulator:
    if name not in EMULATORS:
        raise HarnessError(f"no emulator is called {name!r}; choose from {', '.join(EMULATORS)}")
    try:
        module = import_module(f"{__name__}.{name}")
    except ModuleNotFoundError as error:
        raise HarnessError(
            f"the {name} screen needs {error.name}; install it with: {INSTALL_GHOSTTY}"
        ) from None
    emulator: Emulator = module.Adapter(cols, rows)
    return emulator
