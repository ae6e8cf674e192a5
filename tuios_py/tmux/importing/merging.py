"""Putting what was imported into config.toml, whose other lines stay as they are written."""

import os
import shutil
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import suppress
from copy import deepcopy
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit

from tuios_py.config.files import FileError, parse_toml, read_text
from tuios_py.config.options import Dock
from tuios_py.config.saving import write_like_before
from tuios_py.input.chords import parse_chord

Tables = Mapping[tuple[str, ...], Mapping[str, Any]]


def as_toml(tables: Tables) -> str:
    document = tomlkit.document()
    _put(document, tables)
    return document.as_string()


def merge(tables: Tables, file: Path) -> list[str]:
    """Returns what to tell the user. Raises FileError, and has then changed nothing."""
    exists = os.path.lexists(file)
    text = read_text(file) if exists else ""
    before = parse_toml(file, text)
    expected, merged = deepcopy(before), ""
    with suppress(TypeError, AttributeError, ValueError, tomlkit.exceptions.TOMLKitError):
        tables = _beside_own_cells(tables, before.get("dock", {}))
        _put(expected, tables)
        document = tomlkit.parse(text)
        _put(document, tables)
        merged = document.as_string()
    if not _reads_as(merged, expected):
        advice = "Run it without --write, and copy what you want."
        raise FileError(file, f"cannot merge into it as it is laid out. {advice}")
    if expected == before:
        return [f"{file} has all of it already."]
    told = [f"Wrote {file}."]
    if exists:
        told.append(f"The old one is {_back_up(file)}.")
    write_like_before(file, merged)
    return told + [f"Replaced {path}." for path in _replaced(before, expected, "")]


def _beside_own_cells(tables: Tables, dock: Mapping[str, Any]) -> Tables:
    """A side of the dock that the user has arranged only gains the imported cells."""
    sides = dict(tables.get(("dock",), {}))
    placed = [*dock.get("left", []), *dock.get("right", [])]
    for side in sides.keys() & dock.keys():
        new = [cell for cell in sides[side] if cell not in (*placed, *getattr(Dock(), side))]
        sides[side] = [*dock[side], *new] if side == "left" else [*new, *dock[side]]
    return {**tables, ("dock",): sides} if sides else tables


def _reads_as(text: str, expected: dict[str, Any]) -> bool:
    """Among dotted keys, tomlkit opens a table that swallows the lines after it."""
    try:
        return bool(text) and parse_toml(Path(), text) == expected
    except FileError:
        return False


def _put(root: MutableMapping[str, Any], tables: Tables) -> None:
    for path, entries in tables.items():
        table = root
        for name in path:
            if name not in table:
                table[name] = tomlkit.table() if isinstance(root, tomlkit.TOMLDocument) else {}
            table = table[name]
        for key, value in entries.items():
            if path[0] == "bind":  # or the same key would be there in two spellings
                key = next((each for each in table if _same_key(each, key)), key)
            if isinstance(value, dict) and isinstance(root, tomlkit.TOMLDocument):
                inline = tomlkit.inline_table()
                inline.update(value)
                value = inline
            table[key] = value


def _same_key(theirs: str, ours: str) -> bool:
    from tuios_py.config.bind import AFTER_LEADER

    def read(key: str) -> tuple[bool, str]:
        leader = AFTER_LEADER.match(key)
        return bool(leader), parse_chord(key[leader.end() :] if leader else key)

    try:
        return read(theirs) == read(ours)
    except ValueError:
        return False


def _replaced(before: dict[str, Any], after: dict[str, Any], prefix: str) -> Iterator[str]:
    for key, old in before.items():
        if isinstance(old, dict) and isinstance(after[key], dict) and "run" not in old:
            yield from _replaced(old, after[key], f"{prefix}{key}.")
        elif old != after[key]:
            yield prefix + key


def _back_up(file: Path) -> Path:
    """An earlier backup stays."""
    names = (f"{file.name}.bak{f'.{number}' if number > 1 else ''}" for number in count(1))
    backup = next(path for name in names if not os.path.lexists(path := file.with_name(name)))
    try:
        shutil.copy2(file, backup)
    except OSError as error:
        raise FileError(backup, f"cannot write the backup: {error.strerror}.") from None
    return backup
