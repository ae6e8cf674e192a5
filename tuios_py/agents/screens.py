"""What a screen says of its program: its state and, if it waits, its question and the choices."""

import re
from collections.abc import Sequence

from msgspec import Struct

from tuios_py.agents import rules
from tuios_py.agents.manifests import Manifest

_DIALOG_LINES = 24
_DECORATION = " │┃║╭╮╰╯─━╌❯›>●○△?"
_OPTION = re.compile(r"([1-9])[.)] +(\S.*)")
_YES_NO = re.compile(
    r"(?:[\[(]y(?:es)?(?: ?[/|,] ?| or )no?(?:[/|,][\w\[\]/|,? ]{1,24})?[\])]"
    r"|[\[(]no?[/|]y(?:es)?[\])]|\by(?:es)?/no?\?"
    r"|\(\[?y\]?/\[?n\]?\)|\? \((?:y|yes)\))"
    r" ?(?:[\[(](?:default[ :=]*)?\w{1,3}[\])])?[ ?:>›»]*$",
    re.IGNORECASE,
)
# As `rm -i`, `cp -i` and `mv -i` ask.
_COREUTILS = re.compile(r"(?:rm|cp|mv|ln): (?:remove|overwrite|replace|descend) .*\?$")
_SECRET = re.compile(
    r"(?:pass(?:word|phrase|code| phrase)|\bPIN\b|verification code|one-time)[^:]*(?:://.*)?:$",
    re.IGNORECASE,
)


class Screen(Struct, frozen=True):
    lines: Sequence[str]
    title: str = ""
    prompt: str = ""
    """The line that the cursor ends, if it is in sight on the main screen."""
    echoes: bool = False
    reads_lines: bool = False


class Choice(Struct, frozen=True):
    label: str
    keys: str = ""
    text: str = ""
    """Typed in place of keys, and then entered."""


class Reading(Struct, frozen=True):
    state: str = ""
    """Empty for no opinion."""
    source: str = "screen"
    question: str = ""
    kind: str = ""
    choices: tuple[Choice, ...] = ()
    line: str = ""
    """The prompt, if the answer is a line that is typed after it."""


def read(screen: Screen, manifest: Manifest | None) -> Reading:
    prompt = screen.prompt.strip()
    # The terminal's own settings outweigh a spinner that an agent has left above `sudo`.
    if screen.reads_lines and not screen.echoes and prompt.endswith((":", "：")):
        return Reading("needs_input", "prompt", prompt, "auth", line=prompt)
    won = rules.winner(rules.trials(manifest, screen.lines, screen.title)) if manifest else None
    if won and won.rule.state != "needs_input":
        return Reading(won.rule.state)
    source = "screen" if won else "prompt"
    if _YES_NO.search(prompt[-80:]) or _COREUTILS.match(prompt) or (won and "(Y)es/" in prompt):
        yes, no = (
            ("yes", "no") if re.search(r"yes\W+no|\(yes\)", prompt, re.IGNORECASE) else ("y", "n")
        )
        choices = Choice("Yes", text=yes), Choice("No", text=no)
        return Reading("needs_input", source, prompt, "permission", choices, prompt)
    if won:
        question, numbered = dialog(screen.lines)
        if won.rule.confirm:
            numbered = tuple(Choice(each.label, f"{each.keys} enter") for each in numbered)
        given = tuple(Choice(answer.label, answer.keys) for answer in won.rule.answers)
        return Reading("needs_input", source, question, won.rule.kind, given or numbered)
    if not screen.echoes and _SECRET.search(prompt[-300:]):
        return Reading("needs_input", source, prompt, "auth", line=prompt)
    return Reading()


def dialog(lines: Sequence[str]) -> tuple[str, tuple[Choice, ...]]:
    """The question at the foot of a screen, and its numbered choices."""
    rows = rules.tail(lines, _DIALOG_LINES)
    bare = [row.lstrip(_DECORATION).rstrip(_DECORATION[:-1]) for row in rows]
    options = {y: found for y, text in enumerate(bare) if (found := _OPTION.fullmatch(text))}
    first = max((y for y, found in options.items() if found[1] == "1"), default=len(rows))
    # A menu points at one of its rows, which a list in an agent's prose does not.
    if not any(re.search(r"[❯›>●] *\d", rows[y]) for y in options if y >= first):
        first = len(rows)
    choices: list[Choice] = []
    for y, found in options.items():
        if y >= first and int(found[1]) == len(choices) + 1:
            choices.append(Choice(found[2], keys=found[1]))
    asking = [y for y in range(first) if bare[y].endswith("?") or "△" in rows[y] or "? " in bare[y]]
    if not asking:
        return "", tuple(choices)
    command = [text[2:] for text in bare[asking[-1] : first] if text.startswith("$ ")]
    return " ".join([bare[asking[-1]], *command[:1]]), tuple(choices)


def essence(lines: Sequence[str]) -> str:
    """The words of a screen, without the spinners and timers that move while a question stands."""
    timeless = (re.sub(r"\d+[hms]\b", "", ln) if "esc to" in ln.lower() else ln for ln in lines)
    return re.sub(r"[^\w!-~]+", " ", " ".join(timeless)).strip()
