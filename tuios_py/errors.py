"""The one kind of failure that is shown to people: what went wrong, and what to do next."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class TuiosError(Exception):
    """Reads as one line. The CLI, a notice in the dock and a protocol reply all show it."""

    exit_code = 1

    def __init__(self, problem: str, next_step: str = "") -> None:
        super().__init__(f"{problem} {next_step}".rstrip())


@contextmanager
def failing_as(problem: str, next_step: str = "") -> Iterator[None]:
    """An OSError becomes a TuiosError, with the system's reason after `problem`."""
    try:
        yield
    except OSError as error:
        raise TuiosError(f"{problem}: {error.strerror}.", next_step) from None


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known word that `word` is most likely a misspelling of."""
    return next(iter(get_close_matches(word[:80], list(known), n=1, cutoff=cutoff)), None)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    guess = nearest(word.lower(), known)
    return f"Did you mean {guess}?" if guess else ""


def guess_or_list(word: str, known: Collection[str]) -> str:
    return did_you_mean(word, known) or f"There are: {', '.join(known)}."
