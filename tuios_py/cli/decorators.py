"""Sets of options that several commands take."""

from collections.abc import Callable

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def stacked(*decorators: Decorator) -> Decorator:
    """As if each were written above the command, in this order."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for each in reversed(decorators):
            command = each(command)
        return command

    return decorate
