import os

from tuios_py.commands.envelope import invalid_param
from tuios_py.commands.verbs.environment import ListEnvironment, SetEnvironment, Variables
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.core.variables import EVERY_SESSION
from tuios_py.wording import as_utf8


@handle.register
def set_environment(verb: SetEnvironment, caller: Caller) -> None:
    if verb.remove and verb.value is not None:
        raise invalid_param("remove", "A variable that is removed has no value.")
    store = caller.sessions.shared.variable_changes
    id = EVERY_SESSION if verb.every_session else caller.session(verb).model.id
    changes = store.of(id) | {verb.name: verb.value}
    if verb.value is None and not verb.remove:
        del changes[verb.name]
    store.replace(id, changes)


@handle.register
def list_environment(verb: ListEnvironment, caller: Caller) -> Variables:
    store = caller.sessions.shared.variable_changes
    session = None if verb.every_session else caller.session(verb)
    variables = store.of(session.model.id if session else EVERY_SESSION)
    if verb.inherited:
        start = session.environment.current() if session else os.environ
        variables = {as_utf8(name): as_utf8(value) for name, value in start.items()} | variables
    return Variables(dict(sorted(variables.items())))
