"""The harness's errors. Only those that the tested program causes are assertion errors."""

from typing import Self


class HarnessError(Exception):
    """The test could not be carried out, which says nothing about the program."""


class LineTooLong(HarnessError):
    """The kernel would have cut a line of input, so none of it was sent."""


class Mismatch(AssertionError):
    """The program did not do what the test expects."""

    # What a report compares cell by cell. If `styled`, both are in the styled golden format.
    expected: str | None = None
    actual: str | None = None
    styled = False

    def comparing(self, expected: str | None, actual: str | None, *, styled: bool = False) -> Self:
        self.expected, self.actual, self.styled = expected, actual, styled
        return self


class ProgramExited(Mismatch):
    """The program ended while the test still needed it."""


class WaitTimeout(Mismatch):
    """A wait ran out of time."""
