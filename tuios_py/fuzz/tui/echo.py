"""Tell the words that a program shows from those that it only shows back."""

from tuios_py.fuzz.tui.reading import Hint, Reading, words_of

_MASKS = "*•●"
_REMEMBERED_CHARACTERS = 4000


class Echo:
    """What one run has typed, and the words on its screens that came of that."""

    def __init__(self) -> None:
        self.words: set[str] = set()
        self.hints: set[Hint] = set()
        self._typed = ""
        self._shown: set[str | Hint] = set()
        self._previous: list[str] = []

    def notice(self, typed: str, reading: Reading, *, is_noise: bool = False) -> None:
        """Judge the words that have appeared since `typed` was sent."""
        self._typed = (self._typed + typed)[-_REMEMBERED_CHARACTERS:]
        letters = "".join(filter(str.isalpha, self._typed.casefold()))
        words = words_of(reading.text)
        gone = set(self._previous).difference(words)
        for word in set(words).difference(self._shown):
            # Random input moves the cursor as it types, which shuffles its letters.
            is_shuffled = is_noise and len(typed) > 3 and set(word) <= set(letters)
            if (
                word in letters
                or is_shuffled
                or any(_is_edit(old, word, letters, old in gone) for old in self._previous)
            ):
                self.words.add(word)
        own_words = set(words) - self.words
        for hint in set(reading.hints).difference(self._shown):
            is_bare_key = not hint.meaning and len(hint.key) == 1 and hint.key in self._typed
            if hint.meaning in self.words or (is_bare_key and self._shown.issuperset(own_words)):
                self.hints.add(hint)
        self._shown.update(words, reading.hints)
        self._previous = words

    def before_cursor(self, reading: Reading) -> int:
        """How many characters to the left of the cursor this run has typed."""
        prompt = reading.prompt
        start = next(at for at in range(len(prompt) + 1) if prompt[at:] in self._typed)
        return max(len(prompt[start:].lstrip()), len(prompt) - len(prompt.rstrip(_MASKS)))


def _is_edit(old: str, new: str, letters: str, is_gone: bool) -> bool:
    """Whether a word is another with a piece cut out or covered, or with typed letters put in."""
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    inserted = new[head : len(new) - tail]
    if not is_gone:
        return head + tail == len(old) and letters.endswith(inserted)
    return new in old or (head + tail >= min(len(old), len(new)) - 1 and inserted in letters)


def _shared_start(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (ours, theirs) in pairs if ours != theirs), min(len(one), len(other)))


def was_echoed(text: str, before: Reading, after: Reading) -> bool:
    """Whether typed text has appeared at the cursor or elsewhere, if only as a masked password."""
    masked = after.prompt[-1:] in _MASKS and after.prompt.endswith(after.prompt[-1:] * len(text))
    appeared = after.text.count(text) > before.text.count(text)
    return appeared or after.prompt.endswith(text) or (masked and after.prompt != "")
