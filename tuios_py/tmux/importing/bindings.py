"""A `bind-key` as an entry of `[bind]`.

A command becomes one of ours where we have its like. Any other that the shim knows goes through
`tuios tmux` when its key is pressed.
"""

import re
import shlex
from collections.abc import Callable, Mapping
from typing import Any

from tuios_py.commands import placeholders
from tuios_py.config.bind import read_action
from tuios_py.errors import TuiosError
from tuios_py.input.chords import parse_chord
from tuios_py.tmux.call import handler_for
from tuios_py.tmux.copy_mode import copy_keys
from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.importing import lines
from tuios_py.tmux.importing.reader import BUILT_IN, LeftOut
from tuios_py.tmux.keys import chord_of, is_mouse
from tuios_py.tmux.script import Block, statements
from tuios_py.tmux.syntax import Command, read_chain, read_command

# False takes a key away.
Binding = str | list[str] | dict[str, Any] | bool

VIM = ["vi", "vim", "vimdiff", "view", "nvim", "lvim", "vimx", "fzf"]
# A stage of a pipeline that passes text on unchanged, or puts it on the clipboard.
_ONLY_COPIES = re.compile(
    r"pbcopy|xclip|xsel|wl-copy|clip\.exe|yank|osc52|clipboard|#\{.*copy|(?<![\w-])copy(?![\w-])"
    r"|^\s*cat\s*$|tmux (save|show)"
)
_DEEPEST = 10
# What stands for the answer to a prompt, until braces have been escaped.
_ANSWER = "\ue000"


def key_of(command: Command) -> tuple[tuple[str, ...], str]:
    """The table of config.toml, and the key in it. Raises LeftOut."""
    if not command.arguments:
        raise LeftOut("keys are taken away one at a time here")
    name, table = command.arguments[0], command.get("T") or ("root" if "n" in command else "prefix")
    if is_mouse(name):
        is_usual = re.search("Wheel|Drag|Click|Down1", name, re.IGNORECASE) and "Pane" in name
        raise LeftOut(BUILT_IN if is_usual else "the mouse cannot be bound")
    try:
        chord = parse_chord(_with_shift(chord_of(name) or ""))
    except ValueError:
        raise LeftOut(f"there is no key {name}") from None
    if table == "prefix":
        return ("bind",), f"prefix+{chord}"
    if table == "root":
        return ("bind", "terminal") if len(chord) == 1 or chord == "space" else ("bind",), chord
    if table in ("copy-mode", "copy-mode-vi"):
        return ("bind", "copy"), chord
    raise LeftOut("there are no key tables of your own")


def _with_shift(chord: str) -> str:
    """To tmux M-H is not M-h."""
    return re.sub(r"(?<=alt\+)[A-Z]\Z", lambda it: f"shift+{it[0].lower()}", chord)


class Translator:
    def __init__(self, leader: str, variables: Mapping[str, str]) -> None:
        self._leader, self._variables = leader, variables
        self._question = ""

    def binding(self, command: Command) -> Binding:
        """Raises LeftOut."""
        table, key = key_of(command)
        if command.name == "unbind-key":
            return False
        try:
            settings = self._settings(self._chain(command.arguments[1:]), key)
            if "r" in command and key.startswith("prefix+"):
                settings["repeat"] = True
            if note := command.get("N"):
                settings["title"] = note
            "".join([*settings["run"], settings.get("title", "")]).encode()
            read_action(settings, ".".join([*table, key]))
        except UnicodeError:
            raise LeftOut("it has bytes that are not UTF-8") from None
        except (TmuxError, TuiosError) as error:
            raise LeftOut(str(error).rstrip(".")) from None
        run = settings["run"] = settings["run"][0] if len(settings["run"]) == 1 else settings["run"]
        return settings if len(settings) > 1 else run

    def _settings(self, chain: list[Command], key: str) -> dict[str, Any]:
        if not chain:
            raise LeftOut("it binds nothing")
        if [each.name for each in chain] == ["send-prefix"] and key == f"prefix+{self._leader}":
            raise LeftOut(BUILT_IN)
        first = chain[0]
        if first.name == "if-shell" and len(chain) == 1 and len(first.arguments) == 3:
            test, then, otherwise = first.arguments
            passes_on = [each.name for each in self._parsed(then)] == ["send-keys"]
            if passes_on and re.search(r"vim|pane-is-vim", test):
                return {"run": self._lines(self._parsed(otherwise), 0), "unless": VIM}
        return {"run": self._lines(chain, 0)}

    def _chain(self, words: list[str]) -> list[Command]:
        is_text = len(words) == 1 or (words and isinstance(words[0], Block))
        return self._parsed(words[0]) if is_text else read_chain(words)

    def _parsed(self, text: str) -> list[Command]:
        chain = []
        for statement in statements(text, dict(self._variables)):
            if statement.error:
                raise TmuxError(statement.error)
            chain.append(read_command(statement.words))
        return chain

    def _lines(self, chain: list[Command], depth: int) -> list[str]:
        if depth > _DEEPEST:
            raise LeftOut("it is nested too deeply")
        nested: dict[str, Callable[[Command, int], list[str]]] = {
            "command-prompt": self._prompt,
            "confirm-before": self._confirm,
        }
        found = []
        for command in chain:
            if command.name in nested:
                found += nested[command.name](command, depth + 1)
            elif command.name == "kill-server":
                raise LeftOut("kill-server would end only the sessions made through the shim")
            elif command.name == "send-prefix":
                found.append(self._line(["send-keys", self._leader]))
            elif command.name == "send-keys" and "X" in command:
                found += map(self._line, _in_copy_mode(command))
            else:
                found += map(self._line, lines.direct(command) or [_through_the_shim(command)])
        return found

    def _line(self, words: list[str]) -> str:
        escaped = (
            word if word in lines.PLACEHOLDERS else placeholders.escape(word) for word in words
        )
        quoted = (word if word in lines.PLACEHOLDERS else shlex.quote(word) for word in escaped)
        return " ".join(quoted).replace(_ANSWER, f"{{ask:{self._question}}}")

    def _confirm(self, command: Command, depth: int) -> list[str]:
        chain = self._parsed(command.arguments[0])
        asking = {"kill-pane": "close_window", "kill-window": "close_workspace"}
        asking["kill-session"] = "kill_session"
        if len(chain) != 1 or chain[0].flags or chain[0].name not in asking:
            raise LeftOut("only closing a window, a workspace or a session can ask first")
        return [asking[chain[0].name]]

    def _prompt(self, command: Command, depth: int) -> list[str]:
        if not command.arguments:
            return ["command_prompt"]
        if "," in (command.get("p") or "") or re.search("%[2-9]", command.arguments[0]):
            raise LeftOut("it asks more than one question")
        chain = self._parsed(re.sub("%%%?|%1", _ANSWER, command.arguments[0]))
        renaming = {"rename-window": "rename_workspace", "rename-session": "rename_session"}
        if len(chain) == 1 and chain[0].arguments[-1:] == [_ANSWER]:
            first = chain[0]
            if first.name in renaming:
                return [renaming[first.name]]
            if first.name == "send-keys" and "X" in first and "pipe" not in first.arguments[0]:
                return [self._line(["copy-keys", *copy_keys(first.arguments[0], None)])]
        question = command.get("p") or chain[0].name if chain else ""
        self._question = re.sub(r"""#\S|[{}'"\\]""", "", question).strip(" :()") or "Value"
        return self._lines(chain, depth)


def _in_copy_mode(command: Command) -> list[list[str]]:
    if not command.arguments:
        raise LeftOut("it names no command of copy mode")
    action, *rest = [each for each in command.arguments if each not in ("-C", "-P")]
    count = command.get("N") or ""
    found = [["copy-keys", "--", *count, *copy_keys(action, rest[0] if rest else None)]]
    if not any(key.startswith("-") for key in found[0][2:]):
        found[0].remove("--")
    # Every copy goes to the clipboard anyway.
    if "pipe" in action and rest and not all(map(_ONLY_COPIES.search, re.split(r"\|+", rest[0]))):
        found.append(["shell", "--", "sh", "-c", f"tuios show-buffer | {{ {rest[0]}\n}}"])
    return found


def _through_the_shim(command: Command) -> list[str]:
    handler_for(command)
    words = [word[:-1] + "\\;" if word.endswith(";") else word for word in command.words()]
    return ["shell", "--", "tuios", "tmux", *words]
