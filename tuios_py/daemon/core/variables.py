"""What `set-environment` has changed. The keeper holds it, since variables may be secrets."""

from msgspec import Struct

from tuios_py.daemon.core.kept import Kept
from tuios_py.errors import TuiosError
from tuios_py.panes.keeper_client import KeeperClient

EVERY_SESSION = ""
# Far less than a system takes, so that no setting keeps programs from starting.
_MOST_CHARACTERS = 256 * 1024

Changes = dict[str, str | None]


class _Note(Struct):
    by_session: dict[str, Changes] = {}


class VariableChanges:
    """By the id of a session. None stands for a variable that is removed."""

    def __init__(self, keeper_client: KeeperClient) -> None:
        self._kept = Kept(keeper_client, "variables", _Note)

    def of(self, session: str) -> Changes:
        return self._kept.value.by_session.get(session, {})

    def applied(self, session: str, variables: dict[str, str]) -> dict[str, str]:
        changed = variables | self.of(EVERY_SESSION) | self.of(session)
        return {name: value for name, value in changed.items() if value is not None}

    def replace(self, session: str, changes: Changes) -> None:
        if sum(len(name) + len(value or "") for name, value in changes.items()) > _MOST_CHARACTERS:
            problem = f"Variables may take at most {_MOST_CHARACTERS >> 10} KiB in all."
            raise TuiosError(problem, "Take some back first.")
        if changes != self.of(session):
            others = {id: each for id, each in self._kept.value.by_session.items() if id != session}
            self._kept.value.by_session = others | ({session: changes} if changes else {})
            self._kept.save()
