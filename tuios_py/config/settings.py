"""Everything that config.toml decides, read in a way that never keeps anyone out of a session."""

import os
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tuios_py.commands.actions import Action
from tuios_py.config.bind import is_binding, read_bindings, read_one_binding, take_hook_actions
from tuios_py.config.command_entries import read_entries
from tuios_py.config.dock import Cell, check_lists, take_cells
from tuios_py.config.keybindings import SECTIONS, read_keymap
from tuios_py.config.keymap import OWN_SECTION, Keymap
from tuios_py.config.options import OPTIONS, Config
from tuios_py.config.paths import config_path, expanded
from tuios_py.config.problems import Problem, Report
from tuios_py.config.safety import STRICTEST, possibly_tightened
from tuios_py.config.saving import write_option
from tuios_py.config.schema import BadValue, Option, Value, describe, to_toml, with_values
from tuios_py.config.sources import INCLUDE, MISPLACED_INCLUDE, read_sources
from tuios_py.config.themes import Theme, require_theme
from tuios_py.errors import TuiosError, did_you_mean, nearest
from tuios_py.wording import printable, shorten

__all__ = [
    "OPTIONS",
    "Problem",
    "Settings",
    "config_path",
    "find_option",
    "load_settings",
    "parse_value",
    "save_option",
]

THEME = "appearance.theme"
NO_THEME = "none"
LOCK = "keybindings.lock"
SHELL = "appearance.preferred_shell"
_TABLES = {option.table for option in OPTIONS.values()}


class Settings(Struct, frozen=True):
    config: Config
    keymap: Keymap
    # None keeps the host's colours.
    theme: Theme | None
    problems: list[Problem]
    # The entries of [hooks] that are command lines, by event. The others are options.
    hook_actions: Mapping[str, list[Action]]
    # The user's own cells for the dock, by name.
    cells: Mapping[str, Cell]
    # The files and folders whose change would change these.
    watched: Sequence[Path] = ()


def load_settings(
    overrides: Mapping[str, object] = {}, previous: Settings | None = None
) -> Settings:
    """Read config.toml and lay `overrides` (option paths, as from flags) over it. Never raises.

    A file that cannot be parsed leaves `previous` in force, or else the defaults. No mistake
    loosens an option of `STRICTEST`.
    """
    sources = read_sources()
    if sources.failure:
        kept = previous or interpret({}, Report(), overrides)
        settings = replace(kept, problems=[sources.failure])
    else:
        settings = interpret(sources.merged(), sources.report, overrides)
        settings = replace(settings, problems=[*sources.problems, *settings.problems])
    if sources.is_illegible:
        settings = _tighten(settings, {} if previous else STRICTEST)
    elif settings.problems:
        settings = _tighten(settings, possibly_tightened("\n".join(sources.texts)))
    return _override(replace(settings, watched=sources.watched), overrides)


def find_option(path: str) -> Option:
    """The option at `table.key`. A bare key is one of `appearance`."""
    if option := OPTIONS.get(_nested(path)) or OPTIONS.get(_nested(f"appearance.{path}")):
        return option
    guess = _nearest_option(path)
    advice = f"Did you mean {guess.path}?" if guess else "See them all with: tuios config edit"
    raise TuiosError(printable(f"There is no option {describe(path)}."), advice)


def parse_value(path: str, text: object) -> Value:
    """The value that `text` gives the option at `path`. Raises TuiosError."""
    option = find_option(path)
    if option.is_file_only:
        raise TuiosError(f"Only config.toml can set {option.path}.", "Run: tuios config edit")
    try:
        value = option.check(text)
    except BadValue as error:
        raise TuiosError(f"{option.path}: {error}") from None
    if option.path == THEME:
        return theme.id if (theme := _theme(str(value))) else ""
    return value


def require_shell(line: str, search_path: list[str]) -> list[str]:
    """The program and arguments that `preferred_shell` names. Raises TuiosError."""
    path = os.pathsep.join(search_path)
    words = [line]  # a path may hold spaces without quotes
    if not shutil.which(expanded(line), path=path):
        with suppress(ValueError):
            words = shlex.split(line) or words
    shell = str(expanded(words[0]))
    if not shutil.which(shell, path=path):
        problem = printable(f"{shorten(words[0])!r} is not a program.")
        raise TuiosError(problem, "Give a shell's name or path, and then any arguments.")
    return [shell, *words[1:]]


def save_option(path: str, value: object) -> None:
    """Set one option in the file that sets it, leaving the rest as it is. Raises TuiosError."""
    path = find_option(path).path
    file = read_sources().setting(path)
    file = file if file and os.access(file, os.W_OK) else config_path()
    write_option(file, path, parse_value(path, value))


def _theme(id: str) -> Theme | None:
    return None if id.lower() in ("", NO_THEME) else require_theme(id)


def _tighten(settings: Settings, values: Mapping[str, Value]) -> Settings:
    changes = {path: v for path, v in values.items() if OPTIONS[path].get(settings.config) != v}
    if not changes:
        return settings
    listed = ", ".join(f"{path} = {to_toml(value)}" for path, value in changes.items())
    note = Problem(str(config_path()), f"to be safe until it is corrected, using {listed}.")
    # Second, because only the first two may be shown.
    problems = [*settings.problems[:1], note, *settings.problems[1:]]
    return replace(settings, config=with_values(settings.config, changes), problems=problems)


def interpret(tables: dict[str, Any], report: Report, overrides: Mapping[str, object]) -> Settings:
    keybindings = tables.pop("keybindings", {})
    if not isinstance(keybindings, dict):
        report.add("keybindings", "this should be a table, [keybindings].")
        keybindings = {}
    given = {key: keybindings.pop(key) for key in [*keybindings] if f"keybindings.{key}" in OPTIONS}
    own = [*read_entries(keybindings.pop("command", []), report)]
    own += read_bindings(tables.pop(OWN_SECTION, {}), report)
    for path in filter(is_binding, overrides):
        with suppress(TuiosError):  # it was checked when it was set
            own += read_one_binding(path, str(overrides[path]))
    hook_actions = take_hook_actions(tables.get("hooks"), report)
    cells = take_cells(tables.get("dock"), report)
    config = with_values(Config(), dict(_read_table(tables | {"keybindings": given}, "", report)))
    check_lists(config, cells, report)
    chosen = {path: value for path, value in overrides.items() if path.startswith("keybindings.")}
    options = with_values(config, _valid(chosen, [])).keybindings
    keymap = read_keymap(keybindings, own, options, "lock" in given or LOCK in chosen, report)
    config = with_values(config, {LOCK: keymap.is_locked})
    theme = None
    if THEME not in overrides:
        try:
            theme = _theme(config.appearance.theme)
        except TuiosError as error:
            report.add(THEME, str(error))
    if config.appearance.preferred_shell:
        try:
            require_shell(config.appearance.preferred_shell, os.get_exec_path())
        except TuiosError as error:
            report.add(SHELL, f"{error} Using $SHELL.")
    return Settings(config, keymap, theme, report.problems(), hook_actions, cells)


def _override(settings: Settings, overrides: Mapping[str, object]) -> Settings:
    problems = list(settings.problems)
    values = _valid(overrides, problems)
    theme = _theme(str(values[THEME])) if THEME in values else settings.theme
    config = with_values(settings.config, values)
    return replace(settings, config=config, theme=theme, problems=problems)


def _valid(overrides: Mapping[str, object], problems: list[Problem]) -> dict[str, Value]:
    values = {}
    for path, given in overrides.items():
        try:
            if not is_binding(path):
                values[find_option(path).path] = parse_value(path, given)
        except TuiosError as error:
            problems.append(Problem("command line", str(error)))
    return values


def _read_table(table: dict[str, Any], prefix: str, report: Report) -> Iterator[tuple[str, Value]]:
    for key, given in table.items():
        path = prefix + key
        if path in OPTIONS:
            yield path, _read_value(OPTIONS[path], given, report)
        elif (nested := _nested(path)) in OPTIONS:
            if not (
                isinstance(table.get("sidebar"), dict) and OPTIONS[nested].key in table["sidebar"]
            ):
                yield nested, _read_value(OPTIONS[nested], given, report)
        elif path in _TABLES and isinstance(given, dict):
            yield from _read_table(given, f"{path}.", report)
        elif path in _TABLES:
            report.add(path, f"this should be a table, [{path}].")
        else:
            report.add(path, partial(_explain_unknown, path, isinstance(given, dict)))


def _nested(path: str) -> str:
    """The Go TUIOS also spells the sidebar's options without their table."""
    return path.replace("appearance.sidebar_", "appearance.sidebar.")


def _read_value(option: Option, given: object, report: Report) -> Value:
    if option.no_effect:
        report.no_effect(option.path, option.no_effect)
    try:
        return option.check(given)
    except BadValue as error:
        value = STRICTEST.get(option.path, error.closest)
        is_nearest = option.range and value != option.default  # which the error names already
        report.add(option.path, str(error) if is_nearest else f"{error} Using {to_toml(value)}.")
        return value


def _explain_unknown(path: str, is_table: bool) -> str:
    table, _, key = path.rpartition(".")
    if is_table:
        known = [
            *_TABLES,
            OWN_SECTION,
            *(f"keybindings.{section}" for section in SECTIONS),
        ]
        meant = [name for name in known if name.endswith(f".{key}")]
        return f"there is no such table. {did_you_mean(path, meant or known)}".rstrip()
    if key == "leader_key":
        return "it belongs under [keybindings]."
    if key == INCLUDE:
        return MISPLACED_INCLUDE
    guess = _nearest_option(path)
    if guess is None:
        return "there is no such option."
    if guess.key == key:
        return f"it belongs under [{guess.table}]."
    where = "" if guess.table == table else f" under [{guess.table}]"
    return f"there is no such option. Did you mean {guess.key}{where}?"


def _nearest_option(path: str) -> Option | None:
    table, _, key = path.rpartition(".")
    # Where two tables share a key, the one that was written in wins.
    options = sorted(OPTIONS.values(), key=lambda option: option.table == table)
    by_key = {option.key: option for option in options}
    return by_key.get(nearest(key[:80].lower(), by_key) or "")
