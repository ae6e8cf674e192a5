"""Trying a manifest's rules on a screen and a title."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tuios_py.agents.manifests import Manifest, Rule, Rules, pattern

_SIDES = re.compile(r"[│┃║]")


class Trial(NamedTuple):
    table: str
    number: int
    rule: Rule
    failure: str
    """Empty if the rule matches."""


def tail(lines: Sequence[str], count: int) -> list[str]:
    """Rows that are blank, or hold only the sides of a box, do not count."""
    return [line for line in lines if _SIDES.sub("", line).strip()][-count:]


def trials(manifest: Manifest, lines: Sequence[str], title: str, count: int = 0) -> Iterator[Trial]:
    """`count` stands in for the number of lines that the manifest gives."""
    screen = manifest.screen
    filled = tail(lines, len(lines))
    for number, rule in enumerate(screen.rule if screen.enabled else ()):
        text = "\n".join(filled[-(count or rule.lines or screen.lines) :])
        yield Trial("screen", number, rule, _failure(rule, screen, text))
    for number, rule in enumerate(manifest.title.rule if manifest.title.enabled else ()):
        yield Trial("title", number, rule, _failure(rule, manifest.title, title))


def winner(tried: Iterator[Trial] | Sequence[Trial]) -> Trial | None:
    """Of equal priorities, the first."""
    return max((t for t in tried if not t.failure), key=lambda t: t.rule.priority, default=None)


def _failure(rule: Rule, table: Rules, text: str) -> str:
    def plain(words: str) -> str:
        """So that a phrase is found even where a narrow pane has wrapped it."""
        words = " ".join(_SIDES.sub(" ", words).split())
        return words.casefold() if table.fold_case else words

    flat = plain(text)
    for phrase in rule.all:
        if plain(phrase) not in flat:
            return f"lacks {phrase!r}"
    if rule.any and not any(plain(phrase) in flat for phrase in rule.any):
        return f"lacks all of {', '.join(map(repr, rule.any))}"
    for phrase in rule.none:
        if plain(phrase) in flat:
            return f"holds {phrase!r}"
    for source in rule.regex:
        if not pattern(source).search(text):
            return f"does not match /{source}/"
    for source in rule.not_regex:
        if pattern(source).search(text):
            return f"matches /{source}/"
    return ""
