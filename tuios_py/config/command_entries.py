"""The Go TUIOS's `[[keybindings.command]]`, read as a spelling of `[bind]`."""

import re
import shlex
from collections.abc import Iterator, Mapping

from tuios_py.commands.actions import Action
from tuios_py.commands.placeholders import escape
from tuios_py.config.bind import bindings_for, read_action
from tuios_py.config.keymap import Binding, Table
from tuios_py.config.options import OPTIONS
from tuios_py.config.problems import Report
from tuios_py.config.schema import describe
from tuios_py.errors import TuiosError, guess_or_list

PATH = "keybindings.command"
_SETTINGS = ("key", "command", "type", "description", "name", "width", "height", "disabled")
# The command that each type stands for.
_TYPES = {"popup": "popup", "pane": "new-window", "scratch": "toggle-scratch", "shell": "shell"}
_NAME_LENGTH = 40


def read_entries(given: object, report: Report) -> Iterator[Binding]:
    if not (isinstance(given, list) and all(isinstance(entry, dict) for entry in given)):
        report.add(PATH, f"each entry goes under [[{PATH}]], with two brackets.")
        return
    # Backwards, since of two with one key the first wins.
    for entry in reversed(given):
        place = report.entry(PATH, entry)
        for name in entry.keys() - _SETTINGS:
            report.unknown(f"{place}.{name}", "setting", name, _SETTINGS)
        try:
            if not entry.get("disabled"):
                yield from _bindings(entry, place, report)
        except (TuiosError, ValueError) as error:
            report.add(place, str(error), is_error=True)


def _bindings(entry: Mapping[str, object], place: str, report: Report) -> list[Binding]:
    action, key = _action(entry), _text(entry, "key")
    if not key:  # it is in the palette only
        return [Binding(PATH, action.name, Table.WINDOW, action, (), (), is_own=True)]
    if len(key) == 1:
        advice = f'For any mode, write "prefix+{key}".'
        report.add(f"{place}.key", f"a character by itself works in window mode only. {advice}")
    return bindings_for(PATH, key, action, None)


def _action(entry: Mapping[str, object]) -> Action:
    script, kind = _text(entry, "command"), _text(entry, "type").lower() or "popup"
    if kind not in _TYPES:
        raise TuiosError(f"there is no type {describe(kind)}.", guess_or_list(kind, _TYPES))
    if not script and kind != "scratch":
        raise TuiosError("it needs a command.", 'Write: command = "lazygit"')
    title = _text(entry, "description") or _text(entry, "name") or script or kind
    name = _text(entry, "name") or re.sub(r"\W+", "-", title.lower()).strip("-")[:_NAME_LENGTH]
    words = [_TYPES[kind]]
    if kind in ("popup", "scratch"):
        for side in ("width", "height"):
            words.append(f"--{side}={OPTIONS[f'scratch.{side}'].check(_text(entry, side))}")
        words.append(f"--name={name or kind}")
    if script:
        words += ["--", *([""] if kind == "pane" else []), "sh", "-c", script]
    line = shlex.join(map(escape, words))
    return read_action({"run": line, "title": title}, f"command:{name}")


def _text(entry: Mapping[str, object], name: str) -> str:
    value = entry.get(name, "")
    if type(value) not in (str, int):
        raise TuiosError(f"{name} takes text, not {describe(value)}.")
    return str(value).strip()
