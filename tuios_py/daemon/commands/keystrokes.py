"""The keys that `send-keys` is given as words."""

import re

from tuios_py.commands.envelope import invalid_param
from tuios_py.input import Key, key_for

# More would keep the daemon from its panes for too long.
KEY_LIMIT = 4096
_LEADER = ("PREFIX", "$PREFIX")
_SPELLINGS = {"\n": "enter", "\r": "enter", "\t": "tab", "\x1b": "esc", "\x7f": "backspace"}
_CHORD = re.compile(r"(ctrl|alt|shift|super)\+.", re.IGNORECASE)


def words_of(keys: str, raw: bool) -> list[str]:
    if len(keys) > KEY_LIMIT:
        problem = f"keys may take at most {KEY_LIMIT} characters."
        raise invalid_param("keys", problem, "Use send-text for long text.", verb="send-text")
    return list(keys) if raw else re.findall("[^ ,]+", keys)


def has_leader(words: list[str]) -> bool:
    return any(word.upper() in _LEADER for word in words)


def keys_of(words: list[str], leader: str) -> list[Key]:
    return [key for word in words for key in _keys(leader if word.upper() in _LEADER else word)]


def _keys(word: str) -> list[Key]:
    try:
        chord = re.sub(r"\+comma\Z", "+,", _chord(word))  # a comma itself would end the word
        return [key_for("delete" if word.lower() == "del" else chord)]
    except ValueError as error:
        if len(word) == 1 or _CHORD.match(word):
            raise invalid_param("keys", str(error)) from None
    return [key for character in word for key in _keys(character)]


def _chord(word: str) -> str:
    if len(word) == 1 and word < " " and word not in _SPELLINGS:
        return f"ctrl+{chr(ord(word) + 64).lower()}"
    if len(word) > 1 and word != word.strip():
        raise ValueError(f"{word!r} has a line break or a tab after it. Write enter or tab.")
    return _SPELLINGS.get(word, word)
