"""The daemon's refusals, as exceptions."""

from tuios_py.commands.envelope import ErrorCode, Failure, Hint, VerbError


class CommandError(VerbError):
    """The daemon refused a command. `str` gives the message and the next step."""

    def __init__(self, code: ErrorCode, message: str, hint: Hint | None = None) -> None:
        super().__init__(code, message, hint)
        self.code, self.message, self.hint = code, message, hint or Hint()


class TimedOut(CommandError):
    """What was waited for did not happen in time."""


def error_for(failure: Failure) -> CommandError:
    kind = TimedOut if failure.code is ErrorCode.TIMEOUT else CommandError
    return kind(failure.code, failure.message, failure.hint)
