"""`{pane.cwd}` and its kin in a command line. Whatever a value holds, it stays text."""

import re
from collections.abc import Callable, Iterator, Mapping

from tuios_py.commands.quoting import (
    SHELLS,
    TRUE_SHELLS,
    ShellReader,
    is_plain,
    program_name,
    quote,
    rereads,
)
from tuios_py.errors import TuiosError, guess_or_list, nearest
from tuios_py.wording import printable, shorten

ASK = "ask:"
NAMES = {
    "pane.cwd": "The pane's folder",
    "pane.id": "The pane's id",
    "pane.title": "The window's name or title",
    "session": "The session's name",
    "workspace": "The workspace's number",
    "selection": "The selected text",
    "home": "The home folder",
}

# Other braces are left alone, as in awk's `{print}` or a shell's `${name}`.
_CANDIDATE = re.compile(r"(?<![${])(\{*)\{([a-z._]+|ask:[^{}]*)\}(\}?)")
_SCRIPT_FOLLOWS = re.compile(r"-[a-zA-Z]*c[a-zA-Z]*|-[a-zA-Z]*C|--(init-|session-)?command")
# To vim and less, `+!command` is an option too.
_OPTION_MARKS = ("-", "+")


def names_in(word: str) -> list[str]:
    """Raises TuiosError for what looks like a misspelt one."""
    return [name for _, name in _parts(word) if name]


def escape(word: str) -> str:
    """So that nothing in it is taken for a placeholder."""
    return _CANDIDATE.sub(lambda it: f"{{{it[0]}}}" if _is_reserved(it[2]) else it[0], word)


def fill(word: str, values: Mapping[str, str]) -> str:
    return "".join(text + values[name] if name else text for text, name in _parts(word))


def fill_typed(text: str, values: Mapping[str, str], is_paste: bool) -> str:
    """For text that a shell may read. A value is quoted, unless it is the whole of a paste."""
    if is_paste and _CANDIDATE.fullmatch(text):
        return fill(text, values)
    for name in names_in(text):
        # A line editor acts on these before any quote counts.
        if re.search(r"[\x00-\x1f\x7f-\x9f]", values[name]):
            problem = f"{{{name}}} holds a line break or a control character, so it is not typed."
            raise TuiosError(problem, "To paste it as it is: send-text --paste {" + name + "}")
    return _fill_script(text, values, quote)


def fill_argv(argv: list[str], values: Mapping[str, str]) -> list[str]:
    """For a program's arguments. A shell's script gets its values as variables, not as source.

    Behind another program they are quoted instead: sudo or docker would drop the variables.
    """
    variables: list[str] = []
    keeps_variables = bool(argv) and program_name(argv[0]) in TRUE_SHELLS

    def as_variable(value: str) -> str:
        name = f"TUIOS_VALUE_{len(variables) + 1}"
        variables.append(f"{name}={value}")
        return f'"${name}"'

    filled: list[str] = []
    in_shell_options = script_follows = is_reread = options_ended = False
    for word in argv:
        is_option = word.startswith(_OPTION_MARKS) or filled[-1:] in (["-o"], ["-O"])
        if script_follows and not is_option and not is_reread:
            filled.append(_fill_script(word, values, as_variable if keeps_variables else quote))
            script_follows = False
            in_shell_options = "fish" in map(program_name, filled)  # it takes several scripts
            continue
        text = fill(word, values)
        if is_reread or (in_shell_options and is_option):  # as in su --command=...
            for name in names_in(word):
                _require_plain(name, values[name])
        if text.startswith(_OPTION_MARKS) and not (word.startswith(_OPTION_MARKS) or options_ended):
            raise _taken_for_option(text, word)
        filled.append(text)
        # Any other word may be a program with options of its own, as after `nice --`.
        options_ended = word == "--" or (options_ended and bool(names_in(word)))
        is_reread |= rereads(text)
        in_shell_options |= program_name(text) in SHELLS
        script_follows |= in_shell_options and _SCRIPT_FOLLOWS.fullmatch(text) is not None
    return ["env", *variables, *filled] if variables else filled


def _fill_script(script: str, values: Mapping[str, str], spell: Callable[[str], str]) -> str:
    """`spell` writes a value as one word of a shell, where no quote is open."""
    reader, filled = ShellReader(), []
    for text, name in _parts(script):
        reader.read(text)
        filled.append(text)
        if not name:
            continue
        value = values[name]
        if value.startswith(_OPTION_MARKS) and reader.option_may_start:
            raise _taken_for_option(value, f"{{{name}}}")
        if not reader.can_quote:
            _require_plain(name, value)
        filled.append(value if is_plain(value) else reader.quote + spell(value) + reader.quote)
        reader.add_text(value)
    return "".join(filled)


def _require_plain(name: str, value: str) -> None:
    if not is_plain(value):
        problem = printable(f"A shell could take {shorten(value, 40)!r} for syntax there.")
        raise TuiosError(problem, printable(f"Give {{{name}}} to a script as an argument."))


def _taken_for_option(value: str, word: str) -> TuiosError:
    problem = printable(f"{shorten(value, 40)!r} would be taken for an option.")
    return TuiosError(problem, printable(f"To allow that value, put -- before {shorten(word)}."))


def _parts(word: str) -> Iterator[tuple[str, str]]:
    """Each run of text, with the name of the placeholder after it, if any."""
    position = 0
    for found in _CANDIDATE.finditer(word):
        opening, name, closing = found.groups()
        if not _is_reserved(name):
            continue
        if opening and closing:  # doubled braces stand for single ones
            yield word[position : found.start()] + found[0][1:-1], ""
            position = found.end()
        elif name in NAMES or name.startswith(ASK):
            yield word[position : found.end(1)], name
            position = found.start(3)
        else:
            raise TuiosError(
                f"There is no placeholder {{{shorten(name)}}}.", guess_or_list(name, NAMES)
            )
    yield word[position:], ""


def _is_reserved(name: str) -> bool:
    """Whether it is a placeholder, or so like one that it must be a slip."""
    if name in NAMES or name.startswith((ASK, "pane.", "pane_")):
        return True
    return len(name) > 5 and nearest(name, NAMES, cutoff=0.85) is not None
