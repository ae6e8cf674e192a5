from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.verbs.dock import (
    ComponentList,
    ComponentRow,
    ListDockComponents,
    RefreshDock,
)
from tuios_py.config.dock import CELLS, CUSTOM, SIDES, cells_of
from tuios_py.daemon.clients.client import clients_of
from tuios_py.daemon.commands.caller import handle
from tuios_py.daemon.core.session import LiveSession
from tuios_py.errors import nearest
from tuios_py.protocol.frames import Happened


@handle.register
def list_dock_components(verb: ListDockComponents, session: LiveSession) -> ComponentList:
    session.settings.refresh()
    lists = zip(SIDES, cells_of(session.config), strict=True)
    sides = {name: side for side, names in lists for name in names}
    rows = [ComponentRow(name, sides.get(name, ""), text) for name, text in CELLS.items()]
    rows += [
        ComponentRow(CUSTOM + name, sides.get(CUSTOM + name, ""), cell.command, cell.refresh)
        for name, cell in session.settings.current.cells.items()
    ]
    return ComponentList(rows)


@handle.register
def refresh_dock(verb: RefreshDock, session: LiveSession) -> None:
    name = verb.name.removeprefix(CUSTOM)
    session.settings.refresh()
    known = session.settings.current.cells
    # A client on another machine has a config of its own.
    if name not in ("", *known) and not any(each.is_remote for each in clients_of(session)):
        hint = Hint("list-dock-components", param="name", did_you_mean=nearest(name, known))
        raise VerbError(ErrorCode.INVALID_PARAMS, f"There is no [dock.custom.{name}].", hint)
    session.tell(Happened(verb.verb, name))
