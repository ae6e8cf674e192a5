"""Verbs by which scripts wait for each other."""

from typing import Annotated, Literal

from tuios_py.commands.verb import Name, Ok, Trait, Verb, about

ChannelAction = Literal["wait", "signal", "lock", "unlock"]


class Channel(Verb[Ok], kw_only=True):
    """Wait for a signal from another script or give one, or take turns by a lock.

    A signal wakes all who wait on that name. If nobody does, it is kept for the next to come.
    """

    verb = "channel"
    traits = Trait.PASSIVE
    examples = ({"action": "signal", "name": "built"},)
    action: Annotated[ChannelAction, about("What to do.")]
    name: Annotated[Name, about("Any name that the scripts agree on.")]

    def seconds_to_wait(self) -> float | None:
        return None if self.action in ("wait", "lock") else 0

    def resume(self, seconds_passed: float) -> bool:
        return self.action in ("wait", "lock")
