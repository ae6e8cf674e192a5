"""The program's faults are assertion errors; the harness's own troubles are not."""


class HarnessError(Exception):
    """The test could not be carried out, which says nothing about the program."""


class LineTooLong(HarnessError):
    """The kernel would have cut a line of input, so none of it was sent."""


class Mismatch(AssertionError):
    """The program did not do what the test expects."""


class ProgramExited(Mismatch):
    """The program ended while the test still needed it."""


class WaitTimeout(Mismatch):
    """A wait ran out of time."""
