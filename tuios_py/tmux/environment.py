"""The variables of a session, and the global ones. None stands for no session, or no value."""

from tuios_py.commands.verbs.environment import ListEnvironment
from tuios_py.tmux.context import Context
from tuios_py.tmux.model import HIDDEN, Session


def variables_of(call: Context, session: Session | None) -> dict[str, str]:
    """As formats and scripts see them, with the hidden ones."""
    found = listed(call, session, inherited=True) | hidden_in(call, None) | hidden_in(call, session)
    return {name: value for name, value in found.items() if value is not None}


def listed(call: Context, session: Session | None, inherited: bool) -> dict[str, str | None]:
    name = session.name if session else ""
    verb = ListEnvironment(session=name, every_session=not session, inherited=inherited)
    return call.do(verb).variables


def hidden_in(call: Context, session: Session | None) -> dict[str, str | None]:
    items = (session or call.state).metadata.items()
    return {key.removeprefix(HIDDEN): value for key, value in items if key.startswith(HIDDEN)}
