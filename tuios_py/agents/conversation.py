"""An agent's conversation, as it is saved. It needs no manifest, which may change meanwhile."""

from msgspec import Struct


class Conversation(Struct, frozen=True):
    harness: str
    cwd: str
    program: list[str]
    with_id: list[str]
    without_id: list[str]
    flags: list[str] = []
    environment: dict[str, str] = {}
    id: str = ""
    process: tuple[int, float] = (0, 0)
    """The id and the starting time of the one that had it."""
    is_open: bool = True
    """False once the user has left the agent and gone on to something else."""

    @property
    def command(self) -> list[str]:
        """Empty if there is no way to find it again."""
        if self.id and self.with_id:
            resume = [word.replace("{id}", self.id) for word in self.with_id]
        else:
            resume = self.without_id
        return [*self.program, *resume, *self.flags] if resume else []
