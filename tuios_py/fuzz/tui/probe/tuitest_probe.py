"""Make a Python program mark each line that it runs, in memory that the fuzzer shares.

The program's own modules are compiled with a store before each statement, and its libraries are
left alone. A trace function would be simpler, but halves the speed of a Textual app.
"""

# Every import lengthens the program's start, so this does without pathlib and typing.
# ruff: noqa: PTH100, PTH110, PTH113, PTH120, PTH123

from __future__ import annotations

import marshal
import mmap
import os
import re
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import source_hash

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast
    from types import CodeType
    from typing import Any

MAP_VARIABLE, PACKAGES_VARIABLE = "TUITEST_LINES", "TUITEST_COVER"
_STANDARD_LIBRARY = os.path.dirname(os.__file__) + "/"
# The script that pip writes for a package's command.
_LAUNCHER = re.compile(rb"^ *from (\w+)[\w.]* import (\w+)$.*sys\.exit\(\2\b", re.M | re.S)
_LONGEST_LAUNCHER = 1000

lines: mmap.mmap
_cache: str
_packages: set[str] = set()


def install() -> None:
    global lines, _cache
    try:
        with open(os.environ[MAP_VARIABLE], "r+b") as file:
            lines = mmap.mmap(file.fileno(), 0)
    except (KeyError, OSError):  # a descendant that has lost the variable or outlived the run
        return
    _cache = os.path.dirname(os.environ[MAP_VARIABLE]) + "/__pycache__"
    _packages.update(os.environ.get(PACKAGES_VARIABLE, "").split())
    sys.meta_path.insert(0, _ModuleFinder())
    sys.path_hooks.append(_ScriptFinder)


class _ModuleFinder:
    def __init__(self) -> None:
        self._awaits_main_package = sys.argv[:1] == ["-m"]

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (each.find_spec(name, path, target) for each in later if hasattr(each, "find_spec"))
        spec = next(filter(None, specs), None)
        is_source = spec and type(spec.loader) is SourceFileLoader
        if spec and spec.origin and is_source and self._is_own(name.partition(".")[0], spec.origin):
            spec.loader = _Loader(name, spec.origin)
        return spec

    def _is_own(self, package: str, path: str) -> bool:
        if "/site-packages/" not in path and "/dist-packages/" not in path:
            is_own = not path.startswith(_STANDARD_LIBRARY) and package != "sitecustomize"
            self._awaits_main_package &= not is_own
            return is_own
        if self._awaits_main_package:
            self._awaits_main_package = False
            _packages.add(package)
        return package in _packages


class _ScriptFinder:
    """Python offers its script to the path hooks, in case it is an archive with a `__main__`."""

    def __init__(self, path: str) -> None:
        is_script = os.path.abspath(path) == os.path.abspath(sys.argv[0]) and os.path.isfile(path)
        if not is_script or path.endswith(".pyc"):
            raise ImportError
        with open(path, "rb") as file:
            source = file.read(_LONGEST_LAUNCHER)
        if len(source) < _LONGEST_LAUNCHER and (launcher := _LAUNCHER.search(source)):
            _packages.add(launcher[1].decode())
        self._path = path
        sys.path_hooks.remove(_ScriptFinder)

    def find_spec(self, name: str, target: Any = None) -> ModuleSpec | None:
        if name != "__main__":
            return None
        # The script stands first on the path, where its folder belongs.
        folder = os.path.dirname(os.path.realpath(self._path))
        sys.path[:1] = [] if getattr(sys.flags, "safe_path", False) else [folder]
        return ModuleSpec(name, _Loader(name, self._path), origin=self._path)


class _Loader(SourceFileLoader):
    def get_code(self, name: str) -> CodeType | None:
        """Marked code is cached beside the map, never among the program's own bytecode."""
        source = self.get_data(self.path)
        key = source_hash(os.fsencode(f"{name} {self.path} ") + source).hex()
        cache = f"{_cache}/{key}"
        code: CodeType
        if os.path.exists(cache):
            code = marshal.loads(self.get_data(cache))
        else:
            tree = _marked(source, self.path, is_script=name == "__main__")
            code = compile(tree, self.path, "exec", dont_inherit=True)
            self.set_data(cache, marshal.dumps(code))
        return code


def _marked(source: bytes, path: str, is_script: bool) -> ast.Module:
    import ast

    def statements(text: str, place: ast.stmt) -> list[ast.stmt]:
        tree = ast.parse(text)
        for node in ast.walk(tree):
            ast.copy_location(node, place)
        return tree.body

    def is_preamble(statement: ast.stmt) -> bool:
        """A docstring or a future import, either of which must come first."""
        if isinstance(statement, ast.Expr):
            return isinstance(statement.value, ast.Constant)
        return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"

    module = ast.parse(source, path)
    first_slot = int.from_bytes(source_hash(os.fsencode(path)), "big")
    for node in list(ast.walk(module)):
        for field, block in ast.iter_fields(node):
            if isinstance(block, list) and block and isinstance(block[0], ast.stmt):
                marked = []
                for each in block:
                    if not is_preamble(each):
                        slot = (first_slot + each.lineno) % len(lines)
                        marked += statements(f"__tuitest_lines__[{slot}] = 1", each)
                    marked.append(each)
                setattr(node, field, marked)
    opening = "from tuitest_probe import lines as __tuitest_lines__"
    if is_script:
        # It was found as a module, and multiprocessing would treat it as one.
        opening += "; __spec__ = __package__ = None"
    for index, statement in enumerate(module.body):
        if not is_preamble(statement):
            module.body[index:index] = statements(opening, statement)
            break
    return module
