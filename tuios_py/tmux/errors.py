"""Failures, in tmux's words. Programs match on the texts, so they get no prefix and no advice."""


class TmuxError(Exception):
    """Printed on standard error, with status 1."""


class Unsupported(TmuxError):
    """tmux could do it, and we cannot."""

    def __init__(self, what: str) -> None:
        super().__init__(f"not supported by tuios: {what}")
