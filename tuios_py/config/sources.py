"""The files that make up the config: config.toml, what it includes, and `config.d`."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeGuard

from msgspec import Struct, field

from tuios_py.config.files import FileError, parse_toml, read_text
from tuios_py.config.paths import config_path, expanded
from tuios_py.config.problems import Problem, Report
from tuios_py.config.schema import describe

INCLUDE = "include"
MISPLACED_INCLUDE = "it belongs at the top of the file, above the first table."
MOST_FILES = 64


class Sources(Struct):
    tables: dict[Path, dict[str, Any]] = field(default_factory=dict)
    """Of each file, the weakest first."""
    texts: list[str] = field(default_factory=list)
    watched: list[Path] = field(default_factory=list)
    """All that was looked for, since a file that is missing may come."""
    report: Report = field(default_factory=Report)
    problems: list[Problem] = field(default_factory=list)
    failure: Problem | None = None
    """Why one of the files could not be used at all."""
    is_illegible: bool = False
    """Not even the names in that file could be recognised."""

    def merged(self) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        for tables in self.tables.values():
            _merge(merged, tables)
        return merged

    def setting(self, path: str) -> Path | None:
        """The strongest file that sets an option."""
        return next((file for file in reversed(self.tables) if _has(self.tables[file], path)), None)


def read_sources() -> Sources:
    sources, main = Sources(), config_path()
    _read(sources, main, [], folder=main.with_name("config.d"))
    return sources


def _read(sources: Sources, file: Path, parents: list[str], folder: Path | None = None) -> None:
    sources.watched.append(file)
    text = None
    try:
        text = "" if _is_absent(file) else read_text(file)
        sources.texts.append(text)
        tables = parse_toml(file, text)
    except FileError as error:
        sources.failure = sources.failure or error.problem
        # A file in UTF-16 is read, but has no name that can be recognised.
        sources.is_illegible |= text is None or "\0" in text
        return
    parents = [*parents, os.path.realpath(file)]
    given = tables.pop(INCLUDE, [])
    names = given if isinstance(given, list) else [given]
    for name in [*names, *(_files_in(folder, sources) if folder else [])]:
        if problem := _include(sources, file, name, parents):
            line = next(
                (
                    n
                    for n, each in enumerate(text.split("\n"), 1)
                    if each.lstrip().startswith(INCLUDE)
                ),
                0,
            )
            sources.problems.append(
                Problem(f"{file}:{line}" if line else str(file), f"include: {problem}")
            )
            if len(sources.problems) >= MOST_FILES:
                break
    sources.tables.pop(file, None)
    sources.tables[file] = tables
    sources.report.read(file, text, tables)


def _include(sources: Sources, file: Path, name: object, parents: list[str]) -> str:
    """Says what is wrong, if anything."""
    if not isinstance(name, str) or "\0" in name or not name.removeprefix("?"):
        return f'{describe(name)} is not a file. Write: include = ["keys.toml"]'
    other = file.parent / expanded(name.removeprefix("?"))
    if len(sources.watched) >= MOST_FILES:
        return f"a config may have at most {MOST_FILES} files, so {describe(name)} is left out."
    if os.path.realpath(other) in parents:
        return f"{describe(name)} includes itself."
    if _is_absent(other):
        sources.watched.append(other)
        advice = "If it may be missing, put ? before its name."
        return "" if name.startswith("?") else f"there is no file {other}. {advice}"
    _read(sources, other, parents)
    return ""


def _files_in(folder: Path, sources: Sources) -> list[str]:
    sources.watched.append(folder)
    with suppress(OSError):
        return sorted(str(file.absolute()) for file in folder.glob("[!.]*.toml"))
    return []


def _is_absent(file: Path) -> bool:
    """Unlike `lexists`, this does not take a file in a closed folder for none."""
    try:
        file.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _has(tables: object, path: str) -> bool:
    name, _, rest = path.partition(".")
    return isinstance(tables, dict) and name in tables and (not rest or _has(tables[name], rest))


def _merge(base: dict[str, Any], over: dict[str, Any]) -> None:
    """Tables merge by key, and arrays of tables by `name` or `key`. Any other value is replaced."""
    for key, value in over.items():
        old = base.get(key)
        if isinstance(value, dict):
            base[key] = old if isinstance(old, dict) else {}
            _merge(base[key], value)
        elif _is_named(old) and _is_named(value):
            # The stronger file's come first, since the first of two entries for a key wins.
            names = {_name(entry) for entry in value}
            base[key] = [*value, *(entry for entry in old if _name(entry) not in names)]
        else:
            base[key] = value


def _is_named(value: Any) -> TypeGuard[list[dict[str, Any]]]:
    return (
        isinstance(value, list)
        and bool(value)
        and all(isinstance(e, dict) and _name(e) for e in value)
    )


def _name(entry: dict[str, Any]) -> str:
    return str(entry.get("name") or entry.get("key") or entry.get("command") or "")
