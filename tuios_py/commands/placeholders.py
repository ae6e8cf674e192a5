"""`{pane.cwd}` and its kin in a command line. Whatever a value holds, it stays text."""

import re
import shlex
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

from tuios_py.errors import TuiosError, did_you_mean, nearest
from tuios_py.wording import printable, shorten

NAMES = ("pane.cwd", "pane.id", "pane.title", "session", "workspace", "selection", "home")
ASK = "ask:"

# Other braces are left alone, as in awk's `{print}` or a shell's `${name}`.
_CANDIDATE = re.compile(r"\{(\{(?:[a-z._]+|ask:[^{}]*)\})\}|(?<!\$)\{([a-z._]+|ask:[^{}]*)\}")
_SHELLS = {"ash", "bash", "csh", "dash", "fish", "ksh", "mksh", "sh", "su", "tcsh", "zsh"}
_SCRIPT_FOLLOWS = re.compile(r"-[a-zA-Z]*c[a-zA-Z]*|--command")


def names_in(word: str) -> list[str]:
    """Raises TuiosError for what looks like a misspelt one."""
    return [found[2] for found in _CANDIDATE.finditer(word) if _is_placeholder(found[2])]


def escape(word: str) -> str:
    """So that nothing in it is taken for a placeholder."""
    return _CANDIDATE.sub(lambda found: f"{{{found[0]}}}" if found[2] else found[0], word)


def fill(word: str, values: Mapping[str, str]) -> str:
    return _substitute(word, lambda name, quote: values[name])


def fill_typed(text: str, values: Mapping[str, str]) -> str:
    """For text that a shell may read. A value is quoted, unless it is all that is typed."""
    if (found := _CANDIDATE.fullmatch(text.rstrip("\r\n"))) and found[2] == "selection":
        return fill(text, values)
    return _substitute(text, lambda name, quote: _outside(quote, shlex.quote(values[name])))


def fill_argv(argv: list[str], values: Mapping[str, str]) -> list[str]:
    """For a program's arguments. A shell's script gets its values as variables, not as source."""
    variables: dict[str, str] = {}

    def by_variable(name: str, quote: str) -> str:
        variable = f"TUIOS_VALUE_{len(variables) + 1}"
        variables[variable] = values[name]
        return f'{quote}"${variable}"{quote}'

    filled: list[str] = []
    has_shell = script_is_next = False
    for word in argv:
        is_script = script_is_next and not word.startswith("-")
        text = _substitute(word, by_variable) if is_script else fill(word, values)
        if text.startswith("-") and not word.startswith("-") and "--" not in filled:
            problem = printable(
                f"{filled[0] if filled else 'It'} would take {shorten(text)!r} for an option."
            )
            raise TuiosError(problem, f"To allow that value, put -- before {printable(word)}.")
        filled.append(text)
        has_shell |= PurePosixPath(word).name in _SHELLS
        script_is_next = (script_is_next and not is_script) or (
            has_shell and _SCRIPT_FOLLOWS.fullmatch(word) is not None
        )
    settings = [f"{name}={value}" for name, value in variables.items()]
    return ["env", *settings, *filled] if variables else filled


def _is_placeholder(name: str | None) -> bool:
    if not name or name in NAMES or name.startswith(ASK):
        return bool(name)
    if name.startswith("pane.") or (len(name) > 5 and nearest(name, NAMES, cutoff=0.85)):
        advice = did_you_mean(name, NAMES) or f"There are: {', '.join(NAMES)}."
        raise TuiosError(f"There is no placeholder {{{name}}}.", advice)
    return False


def _substitute(word: str, value_of: Callable[[str, str], str]) -> str:
    """`value_of` gets the name, and the quote that a shell would have open there, if any."""
    parts, quote, position = [], "", 0
    for found in _CANDIDATE.finditer(word):
        escaped, name = found.groups()
        if escaped or _is_placeholder(name):
            before, position = word[position : found.start()], found.end()
            quote = _open_quote(before, quote)
            parts += [before, escaped or value_of(name, quote)]
    return "".join([*parts, word[position:]])


def _open_quote(text: str, quote: str) -> str:
    characters = iter(text)
    for character in characters:
        if character == "\\" and quote != "'":
            next(characters, "")
        elif character in "'\"" and quote in ("", character):
            quote = "" if quote else character
    return quote


def _outside(quote: str, quoted: str) -> str:
    """A value that needed no quoting can stay inside the user's quotes."""
    return f"{quote}{quoted}{quote}" if quoted.startswith("'") else quoted
