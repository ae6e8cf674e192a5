"""The options that guard privacy or work, which a mistake in the file must never loosen."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from tuios_py.config.options import OPTIONS
from tuios_py.config.schema import BadValue, Value

# Any other option of this kind has its strictest value as its default.
STRICTEST: dict[str, Value] = {
    "daemon.save_history": False,
    "clipboard.pane_writes": False,
    "clipboard.command": "none",
    "notifications.agent.notify": False,
    "appearance.confirm_quit": True,
    "tape.autorun": "off",
}
_LIKENESS = 0.75


def possibly_tightened(text: str) -> dict[str, Value]:
    """The strictest value of each option that a file with mistakes may be trying to tighten.

    Not of all: a typo would then stop the saving of history for somebody who relies on it.
    """
    paths = {_letters(OPTIONS[path].key): path for path in STRICTEST}
    return {
        paths[name]: STRICTEST[paths[name]]
        for key, value in dict.fromkeys(_assignments(text))
        for name in get_close_matches(key, paths, 1, _LIKENESS)
        if not _is_plainly_looser(paths[name], value)
    }


def _assignments(text: str) -> Iterator[tuple[str, str]]:
    """Whatever looks like a key and its value, in any table and however bad the syntax."""
    for clause in re.split(r"[\n,{}\]]", re.sub(r"(?m)(^|\s)#.*", r"\1", text)):
        words = re.split("[=:]", clause) if re.search("[=:]", clause) else clause.split(maxsplit=1)
        # Two lines may have run together, so each word but the last may end in a key.
        for key, value in zip(words[:-1] or words, [*words[1:], ""], strict=False):
            for spelling in {key, *key.split()[-1:]}:
                yield _letters(spelling.rpartition(".")[2][:40]), value.strip(" \t\"'")


def _letters(key: str) -> str:
    return re.sub("[^a-z]", "", key.lower())


def _is_plainly_looser(path: str, value: str) -> bool:
    try:
        return OPTIONS[path].check(value) != STRICTEST[path]
    except BadValue:
        return False
