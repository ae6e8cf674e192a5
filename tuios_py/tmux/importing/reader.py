"""Goes through a tmux.conf and the files that it sources, and gathers what they set and bind."""

import glob
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tuios_py.config.files import FileError, read_text
from tuios_py.tmux import options
from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.formats import Scope, expand
from tuios_py.tmux.importing.conditions import answer
from tuios_py.tmux.model import VERSION
from tuios_py.tmux.modifiers import is_true
from tuios_py.tmux.script import CONDITIONALS, Conditions, Statement, statements
from tuios_py.tmux.syntax import Command, read_command

BUILT_IN = "built in"
_DEEPEST = 20
_MOST_FILES = 200
_SHOWN = 200
# By the end of a repository's name, without tmux- before it.
_BUILT_IN_PLUGINS = {
    "battery", "better-mouse-mode", "continuum", "copycat", "cpu", "fingers", "fzf-url", "logging",
    "open", "prefix-highlight", "resurrect", "sensible", "sessionist", "sessionx", "thumbs",
    "urlview", "yank", "floax",
}  # fmt: skip
# The tables from before tmux 2.4, which `bind-key -t` names.
_OLD_TABLES = {"vi-copy": "copy-mode-vi", "emacs-copy": "copy-mode"}
_OLD_OPTIONS = dict.fromkeys(
    ["mode-mouse", "mouse-select-pane", "mouse-resize-pane", "mouse-select-window"], "mouse"
)


class Line(NamedTuple):
    file: Path
    number: int
    text: str
    order: int


class Setting(NamedTuple):
    value: str
    line: Line


class KeyChange(NamedTuple):
    command: Command
    """A `bind-key` or an `unbind-key`."""
    line: Line


class LeftOut(Exception):
    """With the reason."""


@dataclass
class Conf:
    """It is also the scope of the formats in it, where only options and the version are known."""

    variables: dict[str, str] = field(default_factory=lambda: {**os.environ, "PWD": "$PWD"})
    """The folder in which the import happens to run must not end up in the config."""
    settings: dict[str, Setting] = field(default_factory=dict)
    keys: list[KeyChange] = field(default_factory=list)
    appended: dict[str, list[Line]] = field(default_factory=dict)
    """The earlier lines of each option that `-a` has added to."""
    plugins: dict[str, Line] = field(default_factory=dict)
    left_out: list[tuple[Line, str]] = field(default_factory=list)
    _open: list[Path] = field(default_factory=list)
    _files = 0
    _lines = 0

    def read(self, file: Path) -> None:
        """Raises FileError."""
        if file.exists() and not file.is_file() and not file.is_fifo():
            raise FileError(file, "it is not a file.")
        text = read_text(file)
        if "\0" in text:
            raise FileError(file, "this is not UTF-8 text. Save the file as UTF-8.")
        self._open.append(file)
        self._files += 1
        self._take_all(text, file, None, 0)
        self._open.pop()

    def value(self, name: str) -> str | None:
        host = os.uname().nodename
        known = {"version": VERSION, "host": host, "host_short": host.partition(".")[0]}
        known["current_file"] = str(self._open[-1].absolute()) if self._open else ""
        if name in self.settings:
            return self.settings[name].value
        return known.get(name, self.variables.get(name))

    def members(self, kind: str) -> Iterable[tuple[Scope, bool]]:
        return ()

    def lines(self) -> list[str]:
        return []

    def _take_all(self, text: str, file: Path, number: int | None, depth: int) -> None:
        """Text from within a command counts as being on that command's line."""
        conditions = Conditions()
        for statement in statements(text, self.variables):
            shown = re.sub(r"[ \\]*\n *", " ", statement.text[:_SHOWN]).strip()
            self._lines += 1
            line = Line(file, number or statement.line, shown, self._lines)
            self._take(statement, line, conditions, depth)

    def _take(self, statement: Statement, line: Line, conditions: Conditions, depth: int) -> None:
        try:
            if statement.error:
                raise TmuxError(statement.error)
            if re.search("[\ud800-\udfff]", "".join(statement.words)):
                raise LeftOut("it has bytes that are not UTF-8")
            name, *rest = statement.words
            if name in CONDITIONALS:
                conditions.take(name, is_true(expand("".join(rest), self)))
            elif not conditions.hold:
                raise LeftOut("its %if does not hold here")
            elif name != "%set":
                self._obey(read_command(_modernised(statement.words)), line, depth)
        except LeftOut as reason:
            self.left_out.append((line, str(reason)))
        except TmuxError as error:
            self.left_out.append((line, f"tmux {VERSION} would refuse it: {error}{_cause(line)}"))

    def _obey(self, command: Command, line: Line, depth: int) -> None:
        match command.name:
            case "set-option" | "set-window-option":
                self._set(command, line)
            case "bind-key" | "unbind-key":
                self.keys.append(KeyChange(command, line))
            case "source-file":
                self._source(command, line)
            case "if-shell":
                self._branch(command, line, depth)
            case "run-shell":
                script = "".join(command.arguments)
                plugin = re.search(r"([\w.-]+)/(?:[\w.-]+\.tmux|tpm)(?![\w/])", script)
                if not plugin:
                    raise LeftOut("it runs a command, and importing runs nothing")
                self._add_plugin(plugin[1], line)
            case "set-hook":
                raise LeftOut("hooks have other events here; see [hooks] in the manual")
            case "set-environment":
                raise LeftOut("panes get the variables of the shell that starts the session")
            case _:
                raise LeftOut("a config holds no commands; a layout or a tape can set up a session")

    def _set(self, command: Command, line: Line) -> None:
        typed, *values = command.arguments
        value = values[0] if values else None
        if typed in ("@plugin", "@tpm_plugins"):
            for plugin in (value or "").split():
                self._add_plugin(plugin, line)
            return
        try:
            name = options.full_name(_OLD_OPTIONS.get(typed, typed))
        except TmuxError:
            if "utf8" in typed:
                raise LeftOut(BUILT_IN) from None
            if not options.LOOKS.fullmatch(typed):
                raise
            name = typed
        before = self.settings.get(name)
        if "t" in command:
            raise LeftOut("it is for one session or window")
        if before and "o" in command:
            raise LeftOut(f"line {before.line.number} has set it already")
        if command.first_of("uU"):
            self.settings.pop(name, None)
            if before:
                self.left_out.append((before.line, f"line {line.number} undoes it"))
            raise LeftOut("it leaves the default in place")
        value = options.checked(name, value, before.value if before else "")
        value = expand(value, self) if "F" in command else value
        if before and "a" in command and name not in options.SWITCHES:
            value = before.value + value
            if len(value) > 65536:
                raise TmuxError("the value is too long")
            self.appended.setdefault(name, []).append(before.line)
        elif before:
            for earlier in [*self.appended.pop(name, []), before.line]:
                self.left_out.append((earlier, f"line {line.number} sets it again"))
        self.settings[name] = Setting(value, line)

    def _add_plugin(self, address: str, line: Line) -> None:
        name = re.sub(r"(\.git)?(#.*)?$", "", address).rpartition("/")[2].removeprefix("tmux-")
        if name in ("vim-tmux-navigator", "pain-control"):
            self.plugins[name] = line
        elif name in _BUILT_IN_PLUGINS:
            self.left_out.append((line, BUILT_IN))
        elif name == "tpm":
            self.left_out.append((line, "there are no plugins to manage"))
        else:
            self.left_out.append((line, "tmux's plugins do not load here"))

    def _source(self, command: Command, line: Line) -> None:
        for pattern in command.arguments:
            pattern = os.path.expanduser(expand(pattern, self) if "F" in command else pattern)  # noqa: PTH111
            # tmux starts from the folder that it was started in, which is most often one of these.
            found = (
                sorted(glob.glob(os.path.join(glob.escape(str(folder)), pattern)))  # noqa: PTH118, PTH207
                for folder in (line.file.parent, Path.home())
                if "\0" not in pattern
            )
            files = [Path(each) for each in next(filter(None, found), [])]
            if not files:
                self.left_out.append((line, f"there is no file {pattern}"))
            for file in files:
                if not file.is_file():
                    self.left_out.append((line, f"{file} is not a file"))
                elif any(each.is_file() and file.samefile(each) for each in self._open):
                    self.left_out.append((line, f"{file} is being read already"))
                elif len(self._open) >= _DEEPEST or self._files >= _MOST_FILES:
                    raise LeftOut("too many files are sourced")
                else:
                    try:
                        self.read(file)
                    except FileError as error:
                        self.left_out.append((line, str(error)))

    def _branch(self, command: Command, line: Line, depth: int) -> None:
        test, then, otherwise, *_ = [*command.arguments, ""]
        test = expand(test, self)
        holds = is_true(test[:1]) if "F" in command else answer(test, self.variables)
        if holds is None:
            raise LeftOut("only running its test could tell which branch applies")
        if not (chosen := then if holds else otherwise).strip():
            raise LeftOut("its test does not hold here")
        if depth >= _DEEPEST:
            raise LeftOut("it is nested too deeply")
        self._take_all(chosen, line.file, line.number, depth + 1)


def _modernised(words: list[str]) -> list[str]:
    match words:
        case [name, *flags] if name.startswith(("bind", "unbind")):
            for index, flag in enumerate(flags[:2]):
                table = _OLD_TABLES.get("".join(flags[index + 1 : index + 2]))
                if flag == "-t" and table:
                    key, action = flags[index + 2 : index + 3], flags[index + 3 :]
                    if action[:1] in (["copy-selection"], ["copy-pipe"]):
                        action[0] += "-and-cancel"
                    return [name, "-T", table, *key, *(action and ["send-keys", "-X", *action])]
    return words


def _cause(line: Line) -> str:
    """What an editor or a web page may have put there."""
    if re.search("[“”‘’]", line.text):
        return " (it has curly quotes)"
    odd = re.search(r"[^\S \t]|[\u200b\ufeff]", line.text)
    return f" (it has the invisible character U+{ord(odd[0]):04X})" if odd else ""
