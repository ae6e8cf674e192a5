"""The user's own commands in config.toml: `[bind]`, and `{ run = ... }` under `[hooks]`."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tuios_py.commands.actions import ACTIONS, Action, lines_for
from tuios_py.commands.placeholders import ASK
from tuios_py.config.files import parse_toml
from tuios_py.config.keymap import OWN_SECTION, Binding, Table
from tuios_py.config.options import OPTIONS
from tuios_py.config.problems import Report
from tuios_py.config.schema import describe
from tuios_py.errors import TuiosError, guess_or_list, nearest
from tuios_py.input.chords import parse_chord
from tuios_py.wording import printable, shorten

_MODES = {"terminal": Table.TERMINAL, "window": Table.WINDOW, "copy": Table.COPY}
_SETTINGS = {"run": list, "title": str, "repeat": bool, "unless": list}
AFTER_LEADER = re.compile(r"(?:prefix|leader)(?:\s*\+\s*|\s+)(?=.)", re.IGNORECASE)
_TITLE_WIDTH = 40


def read_bindings(given: object, report: Report) -> Iterator[Binding]:
    """What is wrong is reported and left out, so that its key keeps its default."""
    if not isinstance(given, dict):
        report.add(OWN_SECTION, f"this should be a table, [{OWN_SECTION}].")
        return
    for key, value in given.items():
        mode = re.sub("[-_]mode$", "", key)
        if mode in _MODES and isinstance(value, dict):
            for inner, command in value.items():
                yield from _read(f"{OWN_SECTION}.{key}", inner, command, _MODES[mode], report)
        elif isinstance(value, dict) and value and not value.keys() & _SETTINGS and key.isalpha():
            report.unknown(f"{OWN_SECTION}.{key}", "mode", key, _MODES)
        else:
            yield from _read(OWN_SECTION, key, value, None, report)


def is_binding(path: str) -> bool:
    """Whether `set-config` would take this for a key, as in bind.alt+x or bind.copy.Y."""
    return path.startswith(f"{OWN_SECTION}.")


def read_one_binding(path: str, text: str) -> list[Binding]:
    """`text` is a command line, or else any value of `[bind]` in TOML. Raises TuiosError."""
    key = path.removeprefix(f"{OWN_SECTION}.")
    mode, _, inner = key.partition(".")
    try:
        is_toml = text == "false" or text.startswith(("{", "["))
        given = parse_toml(Path(path), f"value = {text}")["value"] if is_toml else text
        action = None if given is False else read_action(given, path)
        if mode in _MODES and inner:
            return bindings_for(f"{OWN_SECTION}.{mode}", inner, action, _MODES[mode])
        return bindings_for(OWN_SECTION, key, action, None)
    except ValueError as error:
        raise TuiosError(str(error)) from None


def take_hook_actions(hooks: object, report: Report) -> dict[str, list[Action]]:
    """Take the tables out of `[hooks]`, which leaves the shell commands."""
    actions: dict[str, list[Action]] = {}
    if not isinstance(hooks, dict):
        return actions
    for event, given in hooks.items():
        entries = given if isinstance(given, list) else [given]
        for entry in [each for each in entries if isinstance(each, dict)]:
            hooks[event] = [each for each in entries if not isinstance(each, dict)]
            try:
                actions.setdefault(event, []).append(_read_hook(entry, f"hooks.{event}"))
            except TuiosError as error:
                report.add(f"hooks.{event}", str(error), is_error=True)
    return actions


def read_action(given: object, name: str) -> Action:
    """From a command line, a list of them, or a table with `run`. Raises TuiosError."""
    settings = _checked(given if isinstance(given, dict) else {"run": given})
    texts: list[str] = settings.get("run", [])
    if not texts:
        raise TuiosError("it needs a command.", 'Write: { run = "new-window" }')
    lines = tuple(line for text in texts for line in lines_for(text))
    _check_lines(lines)
    named = ACTIONS.get(texts[0].strip()) if len(texts) == 1 else None
    title = settings.get("title") or (named.title if named else "; ".join(texts))
    return Action(
        name,
        shorten(printable(title), _TITLE_WIDTH),
        lines,
        repeat=settings.get("repeat", False),
        unless=tuple(settings.get("unless", ())),
    )


def _read_hook(given: dict[str, object], name: str) -> Action:
    from tuios_py.commands.line import parse

    action = read_action(given, name)
    if action.repeat or action.unless:
        raise TuiosError("repeat and unless are for keys.", "Remove that.")
    if any(name.startswith(ASK) for line in action.lines for name in parse(line).placeholders):
        raise TuiosError("a hook has nobody to ask.", "{ask:...} is for keys and the prompt.")
    return action


def _read(
    section: str, key: str, given: object, mode: Table | None, report: Report
) -> Iterator[Binding]:
    try:
        action = None if given is False else read_action(given, f"{section}.{key}")
        if isinstance(given, str):  # then it is one more key of that action
            action = ACTIONS.get(given.strip(), action)
        yield from bindings_for(section, key, action, mode)
    except (TuiosError, ValueError) as error:
        report.add(f"{section}.{key}", str(error), is_error=True)


def bindings_for(
    section: str, key: str, action: Action | None, mode: Table | None
) -> list[Binding]:
    """Raises TuiosError or ValueError."""
    after_leader = AFTER_LEADER.match(key)
    if not after_leader and "+" in key and nearest(key.partition("+")[0], ["prefix"], 0.8):
        raise TuiosError(f"{shorten(key)!r} is not a key.", "Did you mean prefix?")
    chord = parse_chord(key[after_leader.end() :] if after_leader else key)
    if after_leader and mode:
        raise TuiosError("the leader works in every mode.", f"Put it under [{OWN_SECTION}].")
    if action and action.repeat and not after_leader:
        raise TuiosError("repeat is for a key after the leader.", "This one repeats as it is.")
    if after_leader or mode:
        tables = [mode or Table.LEADER]
    else:
        # A character by itself would be lost to typing. [bind.terminal] can still take it.
        is_character = len(chord) == 1 or chord == "space"
        tables = [Table.WINDOW] if is_character else [Table.WINDOW, Table.TERMINAL]
    return [Binding(section, key, table, action, (), (chord,), is_own=True) for table in tables]


def _checked(settings: Mapping[str, object]) -> dict[str, Any]:
    checked: dict[str, Any] = {}
    for name, value in settings.items():
        if name not in _SETTINGS:
            raise TuiosError(
                f"there is no setting {shorten(name)!r}.", guess_or_list(name, _SETTINGS)
            )
        kind = _SETTINGS[name]
        value = [value] if kind is list and isinstance(value, str) else value
        items = value if isinstance(value, list) else []
        if not isinstance(value, kind) or not all(isinstance(item, str) for item in items):
            wanted = {list: "text or a list of texts", str: "text", bool: "true or false"}[kind]
            raise TuiosError(f"{name} takes {wanted}, not {describe(value)}.")
        checked[name] = value
    return checked


def _check_lines(lines: tuple[str, ...]) -> None:
    from tuios_py.commands.line import parse  # a config without commands never loads the table

    for line in lines:
        parsed = parse(line)
        parsed.check()
        if parsed.verb.verb == "set-option" and not parsed.placeholders:
            _check_option(str(parsed.given["key"]))


def _check_option(path: str) -> None:
    guess = nearest(path, OPTIONS, cutoff=0.85)
    if guess and path not in OPTIONS and f"appearance.{path}" not in OPTIONS:
        raise TuiosError(f"there is no option {shorten(path)!r}.", f"Did you mean {guess}?")
