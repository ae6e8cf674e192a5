"""The config.toml that matches what a tmux.conf sets and binds."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from tuios_py.config.options import Dock
from tuios_py.config.settings import SHELL, parse_value, require_shell
from tuios_py.errors import TuiosError
from tuios_py.input.chords import parse_chord
from tuios_py.tmux import options
from tuios_py.tmux.importing import status
from tuios_py.tmux.importing.bindings import VIM, Binding, Translator, key_of
from tuios_py.tmux.importing.merging import as_toml
from tuios_py.tmux.importing.reader import BUILT_IN, Conf, LeftOut, Line
from tuios_py.tmux.keys import chord_of
from tuios_py.tmux.model import PANE_BASE_INDEX
from tuios_py.tmux.syntax import Command, integer
from tuios_py.wording import REPLACEMENT, counted, printable

_TMUX_LEADER = "ctrl+b"
_LAST_WINDOW = (["last-window"], ["last"])
_WAYS = {"h": "left", "j": "down", "k": "up", "l": "right"}
# What these plugins bind.
_PLUGIN_KEYS: dict[str, dict[str, Binding]] = {
    "vim-tmux-navigator": {
        f"ctrl+{key}": {"run": action, "unless": VIM}
        for key, action in [*((k, f"focus_{w}") for k, w in _WAYS.items()), ("\\", "last_pane")]
    },
    "pain-control": {
        **{f"prefix+{held}{k}": f"focus_{w}" for k, w in _WAYS.items() for held in ("", "ctrl+")},
        **{
            f"prefix+{key.upper()}": {"run": f"move-divider {way} 5", "repeat": True}
            for key, way in _WAYS.items()
        },
        "prefix+|": "split-window vertical",
        "prefix+-": "split-window horizontal",
        "prefix+\\": "split-window vertical --full",
        "prefix+_": "split-window horizontal --full",
        "prefix+<": {"run": "shell -- tuios tmux swap-window -d -t -1", "repeat": True},
        "prefix+>": {"run": "shell -- tuios tmux swap-window -d -t +1", "repeat": True},
    },
}
# These ask for what tuios does anyway.
_BUILT_IN_WHEN_ON = ("automatic-rename", "monitor-activity", "monitor-bell", "set-clipboard")


class Imported:
    def __init__(self, files: Sequence[Path]) -> None:
        """Raises FileError."""
        self.tables: dict[tuple[str, ...], dict[str, Any]] = {}
        self._conf = conf = Conf()
        self._leader = _TMUX_LEADER
        for file in files:
            conf.read(file)
        self._put("keybindings.preset", "tmux")
        self._put("appearance.close_empty_workspaces", True)
        # A hidden status line stays so, wherever it would be.
        for name in sorted(conf.settings, key=lambda name: name == "status"):
            try:
                self._take_option(name, conf.settings[name].value)
            except LeftOut as reason:
                lines = [*conf.appended.get(name, []), conf.settings[name].line]
                conf.left_out += [(line, str(reason)) for line in lines]
        self._take_keys()
        keys = self.tables.get(("bind",), {}).values()
        if any(isinstance(each, dict) and each.get("unless") for each in keys):
            self._put("tmux.shim", True)  # at the edge of its own splits, Vim calls tmux
        self.tables = dict(sorted(self.tables.items(), key=lambda item: item[0][0] == "bind"))

    def text(self) -> str:
        comments = "".join(f"# {line}".rstrip() + "\n" for line in self.report())
        return as_toml(self.tables) + ("\n" + comments if comments else "")

    def report(self) -> list[str]:
        left_out = sorted(dict.fromkeys(self._conf.left_out), key=lambda each: each[0].order)
        lines = [f"{counted(len(left_out), 'line')} left out:"] * bool(left_out)
        for line, reason in left_out:
            lines += [f"{line.file.name}:{line.number}: {line.text}", f"    {reason}"]
        return [printable(line.replace("\t", " "), REPLACEMENT) for line in lines]

    def _put(self, path: str, value: object) -> None:
        *table, key = path.split(".")
        self.tables.setdefault(tuple(table), {})[key] = value

    def _set(self, path: str, text: str) -> None:
        try:
            if path == SHELL:
                require_shell(text, os.get_exec_path())
            self._put(path, parse_value(path, text))
        except TuiosError as error:
            raise LeftOut(str(error).rstrip(".")) from None

    def _take_option(self, name: str, value: str) -> None:
        if name == "prefix":
            self._take_prefix(value)
        elif name in ("default-shell", "default-command"):
            self._take_shell(name, value)
        elif name in ("status-left", "status-right"):
            self._take_cells(name.removeprefix("status-"), value)
        elif name == "pane-base-index":
            self._set(PANE_BASE_INDEX, value)
        elif (name in _BUILT_IN_WHEN_ON and value == "on") or (name == "status" and value != "off"):
            raise LeftOut(BUILT_IN)
        elif ours := options.OURS.get(name):
            self._set(ours.path, ours.to_ours(value))
        elif fixed := options.FIXED.get(name):
            raise LeftOut(BUILT_IN if fixed.allows(value) else fixed.reason)
        elif name == "status-interval" and self._has_own_cells():
            return
        elif options.LOOKS.fullmatch(name):
            raise LeftOut("looks come from the theme and [appearance]")
        elif name == "automatic-rename":
            raise LeftOut("a workspace shows its program until you name it")
        elif name.startswith("@"):
            is_built_in = name[1:].startswith(("continuum", "resurrect", "yank"))
            raise LeftOut(BUILT_IN if is_built_in else "it is for a plugin or a script")
        else:
            raise LeftOut("tuios has no such option")

    def _has_own_cells(self) -> bool:
        sides = (self._conf.value(f"status-{side}") or "" for side in ("left", "right"))
        found = (cell for side in sides for cell in status.cells(side, self._conf.value))
        return any(name and script for name, script in found)

    def _take_prefix(self, key: str) -> None:
        try:
            chord = parse_chord(chord_of(key) or "")
        except ValueError:
            raise LeftOut(f"the leader must be a key, and {key} is none") from None
        self._leader = chord
        self._put("keybindings.leader_key", chord)

    def _take_shell(self, name: str, value: str) -> None:
        words = value.split()
        # That wrapper only gave old versions of tmux the clipboard of macOS.
        if words[:1] == ["reattach-to-user-namespace"]:
            raise LeftOut(BUILT_IN)
        words = words[words[:1] == ["exec"] :]
        if not words or words in (["$SHELL"], ["${SHELL}"]):
            raise LeftOut(BUILT_IN)
        if name == "default-command" and set(value) & set("$;&|`<>"):
            raise LeftOut("a shell is a program with its arguments here, not a script")
        if name == "default-command" or "preferred_shell" not in self.tables[("appearance",)]:
            self._set(SHELL, " ".join(words))

    def _take_cells(self, side: str, template: str) -> None:
        seconds = integer(self._conf.value("status-interval") or "15")
        defaults, names, lost = getattr(Dock(), side), [], []
        for name, script in status.cells(template, self._conf.value):
            if not name:
                lost.append(script)
            elif script:
                numbered = (name if number == 1 else f"{name}_{number}" for number in count(1))
                name = next(n for n in numbered if ("dock", "custom", n) not in self.tables)
                refresh = f"{seconds}s" if seconds and seconds > 0 else "once"
                self.tables["dock", "custom", name] = {"command": script, "refresh": refresh}
                names.append(f"custom/{name}")
            elif name not in names:
                names.append(name)
        if names:
            self._put(
                f"dock.{side}", [*defaults, *names] if side == "left" else [*names, *defaults]
            )
        if lost:
            raise LeftOut(f"a cell's command gets no formats of tmux: #({lost[0]})")
        if not names:
            raise LeftOut("the dock has its own cells; see [dock]")

    def _take_keys(self) -> None:
        conf = self._conf
        translator = Translator(self._leader, conf.variables)
        origins: dict[tuple[tuple[str, ...], str], Line] = {}
        for command, line in conf.keys:
            try:
                place = key_of(command)
                if place[1] == f"prefix+{self._leader}" and command.arguments[1:] in _LAST_WINDOW:
                    self._put("keybindings.leader_twice", "last-workspace")
                    continue
                self._require_in_use(command, place[1])
                binding = translator.binding(command)
            except LeftOut as reason:
                conf.left_out.append((line, str(reason)))
                continue
            entries = self.tables.setdefault(place[0], {})
            if entries.get(place[1]):
                conf.left_out.append((origins[place], f"line {line.number} changes that key again"))
            entries[place[1]], origins[place] = binding, line
        # Plugins are loaded last, so their keys win.
        for plugin in conf.plugins:
            entries = self.tables.setdefault(("bind",), {})
            for key, binding in _PLUGIN_KEYS[plugin].items():
                origin = origins.pop((("bind",), key), None)
                if origin and entries[key] != binding:
                    conf.left_out.append((origin, f"the plugin {plugin} binds that key again"))
                entries[key] = binding

    def _require_in_use(self, command: Command, key: str) -> None:
        if key in (f"prefix+{self._leader}", self._leader):
            is_sent = "".join(command.arguments[1:2]).startswith("send")
            is_usual = is_sent or command.name == "unbind-key"
            raise LeftOut(BUILT_IN if is_usual else "the leader cannot be bound")
        if command.name == "unbind-key" and key == f"prefix+{_TMUX_LEADER}":
            raise LeftOut(BUILT_IN)
        wanted = "copy-mode" if self._conf.value("mode-keys") == "emacs" else "copy-mode-vi"
        table = command.get("T") or ""
        if table.startswith("copy-mode") and table != wanted and self._conf.value("mode-keys"):
            raise LeftOut(f"with that mode-keys, tmux uses {wanted} instead")
        if table.startswith("copy-mode") and command.name == "unbind-key":
            raise LeftOut("a key of copy mode can be given a command, but not taken away")
