"""As much of a shell's grammar as it takes to put a value into a script, and keep it text."""

import re

from msgspec import Struct, field

TRUE_SHELLS = {"ash", "bash", "csh", "dash", "fish", "ksh", "mksh", "rbash", "sh", "tcsh", "zsh"}
# The others hand the word after -c to a shell.
SHELLS = {*TRUE_SHELLS, "flock", "runuser", "script", "sg", "su"}
# These join their arguments and have a shell read the result.
_REREADERS = {"eval", "parallel", "ssh", "tmux", "trap", "watch"}
# These may read an argument as arithmetic or as an array's element, which runs what is in it.
_EVALUATORS = {"[[", "declare", "let", "local", "read", "readonly", "typeset", "unset"}
_MAY_BE_EMPTY = re.compile(r"(\$[\w@*]+)*")
_PLAIN = re.compile(r"[\w@%+=:,./-]+")
_TOKEN = re.compile(r"\\.?|\$\(\(|\(\(|\$[({'\[]|<<|.", re.DOTALL)
# Quoting has other rules after these, and the rules differ between shells.
_UNFOLLOWED_IN_QUOTES = {"`", "$((", "$[", "\\"}
_UNFOLLOWED = {*_UNFOLLOWED_IN_QUOTES, "((", "$'", "<<"}


def is_plain(value: str) -> bool:
    """Whether it means itself to a shell, in quotes or out of them."""
    return _PLAIN.fullmatch(value) is not None


def quote(value: str) -> str:
    """Unlike `shlex.quote`, right for fish and csh too, where \\ and ! act inside quotes."""
    return "'" + re.sub(r"['\\!]", r"'\\\g<0>'", value) + "'"


def program_name(word: str) -> str:
    return word.rpartition("/")[2]


def rereads(word: str) -> bool:
    return program_name(word) in _REREADERS


def _evaluates(words: set[str]) -> bool:
    return bool(words & _EVALUATORS or ("-v" in words and words & {"[", "test", "printf"}))


class _Command(Struct):
    """The simple command being read."""

    quote: str = ""
    word: str = ""
    words: set[str] = field(default_factory=set)
    last_word: str = ""
    open_braces: int = 0


class ShellReader:
    """Reads a script piece by piece, and says what holds at the point that it has reached."""

    def __init__(self) -> None:
        self._nested = [_Command()]
        self._is_lost = False

    @property
    def quote(self) -> str:
        """The quote that is open, if any."""
        return self._nested[-1].quote

    @property
    def option_may_start(self) -> bool:
        command = self._nested[-1]
        return bool(_MAY_BE_EMPTY.fullmatch(command.word)) and command.last_word != "--"

    @property
    def can_quote(self) -> bool:
        """Whether a quoted word here is sure to be read once, as text."""
        return not self._is_lost and not any(
            each.open_braces
            or each.word.endswith("$")
            or each.word.count("[") > each.word.count("]")
            or each.words & _REREADERS
            or _evaluates(each.words)
            or (each.words & SHELLS and any(re.match("-.*[cC]", word) for word in each.words))
            for each in self._nested
        )

    def add_text(self, text: str) -> None:
        self._nested[-1].word += "x" if text else ""

    def read(self, source: str) -> None:
        for token in _TOKEN.findall(source):
            command = self._nested[-1]
            if command.quote == "'":
                # A backslash is text here, so a quote after it still closes.
                command.quote = "" if token.endswith("'") else "'"
                command.word += token.removesuffix("'")
            elif token in (_UNFOLLOWED_IN_QUOTES if command.quote else _UNFOLLOWED):
                self._is_lost = True
            elif token == "$(" or (token == "(" and not command.quote):
                self._nested.append(_Command())
            elif token == "${" or (token == "}" and command.open_braces):
                command.open_braces += 1 if token == "${" else -1
            elif token == '"' or (token == "'" and not command.quote):
                command.quote = "" if command.quote else token
            elif command.quote:
                command.word += token
            else:
                self._read_unquoted(token, command)

    def _read_unquoted(self, token: str, command: _Command) -> None:
        if token == ")" and len(self._nested) > 1:
            self._nested.pop()
        elif token in ";&|\r\n":
            self._nested[-1] = _Command(open_braces=command.open_braces)
        elif token in " \t":
            # The patterns of a `case` close brackets that were never opened.
            self._is_lost |= command.word == "case" and len(self._nested) > 1
            command.words.add(program_name(command.word))
            command.word, command.last_word = "", command.word or command.last_word
        else:
            self._is_lost |= token == "#" and not command.word
            command.word += token
