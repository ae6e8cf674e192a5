"""Putting our hooks into agents' own settings, and taking them out again."""

import difflib
import json
import math
import os
import re
import shlex
import shutil
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from tuios_py.agents.hooks import EVENTS
from tuios_py.config import paths
from tuios_py.config.files import FileError, decode_text, json_error, write_text

_OURS = re.compile(r'^\[ -z "\$TUIOS_PANE_ID" \] \|\| .* agent-hook ')


def _hook_line(program: str, harness: str) -> str:
    """Outside tuios it starts nothing. A failure must never block the agent."""
    return f'[ -z "$TUIOS_PANE_ID" ] || {shlex.quote(program)} agent-hook {harness} || true'


class Format(Protocol):
    """Both give "" for a file that need not exist."""

    def add(self, file: Path, text: str, harness: str, program: str) -> str: ...
    def remove(self, file: Path, text: str) -> str: ...
    def is_in(self, file: Path, text: str) -> bool: ...

    def loses_edits(self, text: str, harness: str) -> bool:
        """Whether `add` and `remove` would drop something that the user wrote."""
        return False


class JsonHooks(Format):
    def add(self, file: Path, text: str, harness: str, program: str) -> str:
        settings = self._without_ours(self._read(file, text))
        hook = {"type": "command", "command": _hook_line(program, harness)}
        if harness == "gemini-cli":  # it shows a hook's name, or else its whole command
            hook["name"] = "tuios"
        for event in EVENTS[harness]:
            settings.setdefault("hooks", {}).setdefault(event, []).append({"hooks": [hook]})
        return text if settings == self._read(file, text) else self._write(settings, text)

    def remove(self, file: Path, text: str) -> str:
        settings = self._without_ours(self._read(file, text))
        return self._write(settings, text) if settings else ""

    def is_in(self, file: Path, text: str) -> bool:
        if " agent-hook " not in text:  # then it need not even be JSON
            return False
        return self._without_ours(self._read(file, text)) != self._read(file, text)

    def _read(self, file: Path, text: str) -> dict[str, Any]:
        def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            for key, count in Counter(key for key, _ in pairs).items():
                if count > 1:
                    raise FileError(file, f"it has {key!r} twice. Merge the two, and try again.")
            return dict(pairs)

        def finite(number: str) -> float:
            if math.isinf(float(number)):
                raise FileError(file, f"the number {number} is too large to keep. Lower it.")
            return float(number)

        try:
            settings = json.loads(
                text if text.strip() else "{}", object_pairs_hook=unique, parse_float=finite
            )
        except json.JSONDecodeError as error:
            raise json_error(file, error) from None
        except RecursionError:
            raise FileError(file, "it is nested too deeply. Is it the right file?") from None
        hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
        events = {event for each in EVENTS.values() for event in each}
        if not isinstance(hooks, dict) or any(
            not isinstance(hooks[event], list) for event in events & hooks.keys()
        ):
            raise FileError(file, 'it should be an object whose "hooks" has a list for each event.')
        return dict(settings)

    def _without_ours(self, settings: dict[str, Any]) -> dict[str, Any]:
        """Whatever only our hooks filled goes with them."""

        def is_ours(hook: object) -> bool:
            return isinstance(hook, dict) and bool(_OURS.match(str(hook.get("command"))))

        hooks = settings.get("hooks", {})
        for event, groups in list(hooks.items()):
            for group in list(groups) if isinstance(groups, list) else ():
                entries = group.get("hooks") if isinstance(group, dict) else None
                if isinstance(entries, list) and any(map(is_ours, entries)):
                    entries[:] = [hook for hook in entries if not is_ours(hook)]
                    if not entries:
                        groups.remove(group)
                    if not groups:
                        del hooks[event]
                    if not hooks:
                        del settings["hooks"]
        return settings

    def _write(self, settings: dict[str, Any], like: str) -> str:
        indent = re.search(r"^[ \t]+(?=\")", like, re.MULTILINE)
        text = json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False)
        # Half a surrogate pair can only be written as its escape.
        return text.encode(errors="backslashreplace").decode() + "\n"


class Plugin(Format):
    """A whole file of ours."""

    def add(self, file: Path, text: str, harness: str, program: str) -> str:
        if text and not self.is_in(file, text):
            raise FileError(file, "it is not tuios's. Rename it, and try again.")
        return self._source(harness).replace('TUIOS = "tuios"', f"TUIOS = {json.dumps(program)}")

    def remove(self, file: Path, text: str) -> str:
        return ""

    def is_in(self, file: Path, text: str) -> bool:
        return text.startswith("// Tells tuios ")

    def loses_edits(self, text: str, harness: str) -> bool:
        return re.sub(r'TUIOS = ".*"', 'TUIOS = "tuios"', text, count=1) != self._source(harness)

    def _source(self, harness: str) -> str:
        return Path(__file__).with_name(f"{harness}.js").read_text()


class AiderConfig(Format):
    """Marked lines at the end of its YAML."""

    _MARK = "  # tuios integration"

    def add(self, file: Path, text: str, harness: str, program: str) -> str:
        text = self.remove(file, text)
        key = r"""(?m)^["']?notifications"""
        if re.search(rf"""{key}([-_]command["']? *:|["']? *: *(?i:false|no|off))""", text):
            raise FileError(file, "it sets notifications already. Remove that line to use ours.")
        first = re.search(r"(?m)^(?!---) *[^\s#]", text)
        if re.search(r"(?m)^(\{|\.\.\.)", text) or (first and first[0].startswith(" ")):
            advice = "Write it as `key: value` lines that are not indented."
            raise FileError(file, f"lines cannot be added to it. {advice}")
        lines = [f"notifications-command: {json.dumps(_hook_line(program, harness))}"]
        if not re.search(rf"""{key}["']? *:""", text):
            lines.append("notifications: true")
        ended = text if text.endswith("\n") or not text else f"{text}\n"
        return ended + "".join(f"{line}{self._MARK}\n" for line in lines)

    def remove(self, file: Path, text: str) -> str:
        return re.sub(rf"(?m)^notifications.*{self._MARK}$\n?", "", text)

    def is_in(self, file: Path, text: str) -> bool:
        return self.remove(file, text) != text


@dataclass(frozen=True)
class Change:
    """None stands for no file."""

    file: Path
    before: str | None
    after: str | None
    backup: str | None
    """What the backup is to hold afterwards."""

    def diff(self) -> str:
        before, after = ((text or "").splitlines() for text in (self.before, self.after))
        name = str(self.file)
        return "\n".join(difflib.unified_diff(before, after, name, name, n=1, lineterm=""))

    def apply(self) -> None:
        if _read_exactly(self.file) != self.before:
            raise FileError(self.file, "it has changed meanwhile. Try again.")
        backup = backup_of(self.file)
        if self.backup is not None:
            write_text(backup, self.backup, new_mode=0o600)
        try:
            if self.after is None:
                Path(os.path.realpath(self.file)).unlink()
            else:
                write_text(self.file, self.after)
            if self.backup is None:
                backup.unlink(missing_ok=True)
        except OSError as error:
            raise FileError(self.file, f"cannot remove it: {error.strerror}.") from None


@dataclass(frozen=True)
class Integration:
    harness: str
    find_folder: Callable[[], Path]
    name: str
    format: Format
    afterwards: str = ""

    @property
    def file(self) -> Path:
        return self.find_folder() / self.name

    def is_set_up(self) -> bool:
        folder = self.find_folder()
        if folder != Path.home():
            return folder.is_dir()
        # Everybody has a home folder, so that says nothing.
        return self.file.exists() or shutil.which(self.harness) is not None

    def status(self) -> str:
        if not self.is_set_up():
            return "not found"
        is_in = self.format.is_in(self.file, self._text(_read_exactly(self.file)))
        return "installed" if is_in else "not installed"

    def install(self, program: str) -> Change | None:
        file, folder = self.file, self.find_folder()
        if not folder.is_dir():
            raise FileError(folder, f"there is no such folder. Run {self.harness} once first.")
        before = _read_exactly(file)
        text = self._text(before)
        after = self.format.add(file, text, self.harness, program)
        is_ours = self.format.is_in(file, text) and not self.format.loses_edits(text, self.harness)
        backup = _read_exactly(backup_of(file)) if is_ours else before
        return None if after == text else Change(file, before, _ended_like(before, after), backup)

    def uninstall(self) -> Change | None:
        """Back to the very bytes, unless the file has been edited since. Then those edits stay."""
        file, format = self.file, self.format
        before, backup = _read_exactly(file), _read_exactly(backup_of(file))
        if not format.is_in(file, self._text(before)):
            return None
        if format.loses_edits(self._text(before), self.harness):
            return Change(file, before, None, before)
        rest, old = format.remove(file, self._text(before)), self._text(backup)
        is_unedited = rest == format.remove(file, format.add(file, old, self.harness, "tuios"))
        if is_unedited and not format.is_in(file, old):
            return Change(file, before, backup, None)
        return Change(file, before, _ended_like(before, rest) if rest else None, backup)

    def _text(self, exact: str | None) -> str:
        return decode_text(self.file, (exact or "").encode())


def backup_of(file: Path) -> Path:
    return file.with_name(f"{file.name}.tuios.bak")


def _read_exactly(file: Path) -> str | None:
    """With its BOM and its line endings."""
    try:
        data = file.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise FileError(file, f"cannot read it: {error.strerror}.") from None
    decode_text(file, data)  # for its complaints
    return data.decode()


def _ended_like(before: str | None, text: str) -> str:
    return text.replace("\n", "\r\n") if before and "\r\n" in before else text


def _folder(variable: str, default: str, below: str = "") -> Callable[[], Path]:
    return lambda: paths.expanded(os.environ.get(variable) or default) / below


INTEGRATIONS = {
    each.harness: each
    for each in [
        Integration(
            "claude-code", _folder("CLAUDE_CONFIG_DIR", "~/.claude"), "settings.json", JsonHooks()
        ),
        Integration(
            "codex",
            _folder("CODEX_HOME", "~/.codex"),
            "hooks.json",
            JsonHooks(),
            "Codex runs them once you have approved them with /hooks.",
        ),
        Integration(
            "gemini-cli", _folder("GEMINI_CLI_HOME", "~", ".gemini"), "settings.json", JsonHooks()
        ),
        Integration(
            "opencode",
            _folder("XDG_CONFIG_HOME", "~/.config", "opencode"),
            "plugins/tuios.js",
            Plugin(),
        ),
        Integration("aider", Path.home, ".aider.conf.yml", AiderConfig()),
    ]
}
