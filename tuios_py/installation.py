"""Our files, and those of our libraries, may be deleted or replaced while a process runs."""

import os
import sys
import time
from collections.abc import Sequence
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType


def changed_after(process: str) -> str:
    return f"Files of tuios were deleted or replaced after {process} started"


def guard_late_imports() -> None:
    sys.meta_path.insert(0, _SameVersionFinder())


@cache
def loaded_packages() -> dict[str, tuple[str, tuple[int, float] | None]]:
    """The first file of each, and its stamp as of the first call."""
    return {
        name: (file, _stamp(file))
        for name, module in list(sys.modules.items())
        if "." not in name
        and name not in sys.stdlib_module_names
        and (file := getattr(module, "__file__", None))
    }


class _SameVersionFinder:
    """Makes a late import from a replaced package fail, as one from a deleted package does.

    Code of two versions in one process could fail anywhere, or do the wrong thing.
    """

    def __init__(self) -> None:
        self._started = time.time()
        self._packages = loaded_packages()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if package := self._packages.get(name.partition(".")[0]):
            file, stamp = package
            # An installer replaces every file, maybe with an older one. Git writes only some.
            if _stamp(file) != stamp or self._was_written(PathFinder.find_spec(name, path)):
                raise ImportError(f"{name} is no longer of the version that is running", name=name)
        return None

    def _was_written(self, spec: ModuleSpec | None) -> bool:
        stamp = _stamp(spec.origin) if spec and spec.origin else None
        return stamp is not None and self._started < stamp[1] <= time.time()


def _stamp(file: str) -> tuple[int, float] | None:
    try:
        status = os.stat(file)  # noqa: PTH116
    except OSError:
        return None
    return status.st_ino, status.st_mtime
