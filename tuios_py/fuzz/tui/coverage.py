"""The lines that a Python program runs, as told by the probe that is put into it."""

import mmap
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from tuios_py.fuzz.tui.probe import tuitest_probe

# A line's slot comes from a hash of its file's name, so in a large program a few lines share one.
_SLOTS = 1 << 21
_PROBE = str(Path(tuitest_probe.__file__).parent)


class LineMap:
    """One byte for each line, in a file that the program maps too. It outlasts any crash."""

    def __init__(self, memory: mmap.mmap, path: str, packages: Sequence[str]) -> None:
        self._memory, self._path, self._packages = memory, path, packages
        self._seen: set[int] = set()

    def environment(self, inherited: Mapping[str, str]) -> dict[str, str]:
        """What to add to the program's variables. Only Python heeds it."""
        return {
            "PYTHONPATH": os.pathsep.join(filter(None, [_PROBE, inherited.get("PYTHONPATH")])),
            tuitest_probe.MAP_VARIABLE: self._path,
            tuitest_probe.PACKAGES_VARIABLE: " ".join(self._packages),
        }

    def take_new(self) -> frozenset[int]:
        """The slots of the lines that have run for the first time since the last call."""
        marked, slot = set(), -1
        while (slot := self._memory.find(b"\1", slot + 1)) >= 0:
            self._memory[slot] = 0
            marked.add(slot)
        new = frozenset(marked - self._seen)
        self._seen |= new
        return new


@contextmanager
def line_map(folder: Path, packages: Sequence[str]) -> Iterator[LineMap]:
    """A map for one run. Runs that share a folder share their compiled modules too."""
    with tempfile.NamedTemporaryFile(dir=folder) as file:
        file.truncate(_SLOTS)
        with mmap.mmap(file.fileno(), _SLOTS) as memory:
            yield LineMap(memory, file.name, packages)
