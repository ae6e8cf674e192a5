"""`set-option` and `show-options`."""

from typing import NamedTuple

from tuios_py.commands.verbs.options import GetOption, SetOption, UnsetOption
from tuios_py.commands.verbs.windows import Broadcast, SetWindow
from tuios_py.tmux import options
from tuios_py.tmux.call import Call, handles
from tuios_py.tmux.commands.spawning import KEEP
from tuios_py.tmux.commands.windows import set_name
from tuios_py.tmux.errors import TmuxError, Unsupported
from tuios_py.tmux.model import OPTION, Pane, Session, Window
from tuios_py.tmux.quoting import quoted
from tuios_py.tmux.server import Holder
from tuios_py.tmux.syntax import Command
from tuios_py.tmux.targets import NotFound


class Place(NamedTuple):
    scope: str
    holder: Holder
    """None for the global options of that scope."""

    def key(self, name: str) -> str:
        return f"{OPTION}{self.scope}.{name}"

    def panes(self, call: Call) -> list[Pane]:
        if isinstance(self.holder, Pane):
            return [self.holder]
        return self.holder.panes if self.holder else list(call.state.panes.values())

    def own(self, call: Call, name: str) -> str | None:
        is_named = isinstance(self.holder, Window) and self.holder.state.name
        if is_named and name == "automatic-rename":
            return "off"
        return (self.holder or call.state).metadata.get(self.key(name))

    def inherited(self, call: Call, name: str) -> str | None:
        above = [Place("window" if self.scope == "pane" else self.scope, None)]
        if isinstance(self.holder, Pane):
            above.insert(0, Place("window", self.holder.window))
        for place in above:
            if (value := place.own(call, name)) is not None:
                return value
        pane = next(iter(self.panes(call)), None) if self.holder else call.nearest_pane(_NO_TARGET)
        return options.default(call, name, pane)


_NO_TARGET = Command("show-options", {}, [])


def _place(call: Call, command: Command, name: str) -> Place:
    """An option of tmux's own has its scope. For the user's, and for a listing, the flags say."""
    is_for_window = "window" in command.name
    scope = options.SCOPES.get(name)
    if not scope:
        flag = command.first_of("sp") or "w" * (is_for_window or "w" in command)
        scope = {"s": "server", "p": "pane", "w": "window", "": "session"}[flag]
    elif scope == "pane" and "p" not in command:
        scope = "window"
    if scope == "server" or ("g" in command and scope != "pane"):
        return Place(scope, None)
    target = command.get("t")
    try:
        pane = call.find(command, "window" if is_for_window else "pane").pane
    except TmuxError as error:
        if not (isinstance(error, NotFound) and error.nearest and scope in error.found):
            problem = f"no such {scope}: {target}" if target else f"no current {scope}"
            raise TmuxError(problem) from None
        pane = error.nearest
    holders: dict[str, Holder] = {"session": pane.session, "window": pane.window, "pane": pane}
    return Place(scope, holders[scope])


def _look_up(call: Call, command: Command) -> tuple[str, Place] | None:
    """None if there is no such option or target, and `-q` says not to mind."""
    try:
        name = options.full_name(call.expand(command.arguments[0], call.nearest_pane(command)))
        return name, _place(call, command, name)
    except TmuxError:
        if "q" in command:
            return None
        raise


@handles("set-option", "set-window-option")
def set_option(call: Call, command: Command) -> None:
    if not (found := _look_up(call, command)):
        return
    name, place = found
    value = command.arguments[1] if command.arguments[1:] else None
    if value and "F" in command:
        value = call.expand(value, call.nearest_pane(command))
    own = place.own(call, name)
    if command.first_of("uU"):
        value = None
        if "U" in command and isinstance(place.holder, Window):
            for pane in place.holder.panes:
                call.server.keep(pane, Place("pane", pane).key(name), None)
    elif "o" in command and (own is not None or (not place.holder and name in options.SCOPES)):
        if "q" in command:
            return
        raise TmuxError(f"already set: {command.arguments[0]}")
    else:
        before = own if own is not None else "" if value else place.inherited(call, name) or ""
        value = options.checked(name, value, before)
        if "a" in command and own and name not in options.SWITCHES | options.CHOICES.keys():
            value = own + "," * name.endswith("-style") + value
        _require_possible(call, name, value, place)
    if name in options.OURS and name not in options.OF_THE_DOCK:
        _set_ours(call, name, value, place)
    panes = place.panes(call)
    call.server.keep(place.holder, place.key(name), value)
    if name in options.OF_THE_DOCK:
        for pane in {each.session.id: each for each in panes}.values():
            place_dock(call, call.now(pane))
    for pane in panes if name in options.OBEYED else []:
        _obey(call, name, call.now(pane))


def _require_possible(call: Call, name: str, value: str, place: Place) -> None:
    if fixed := options.FIXED.get(name):
        if not fixed.allows(value):
            raise Unsupported(f"{name} {value} ({fixed.reason})")
    elif not (
        name.startswith("@")
        or name in options.OURS | options.OBEYED
        or options.LOOKS.fullmatch(name)
        or value == place.inherited(call, name)
    ):
        raise Unsupported(f"the option {name}")


def _set_ours(call: Call, name: str, value: str | None, place: Place) -> None:
    ours, holder = options.OURS[name], place.holder
    sessions = [each for each in call.state.sessions if place.key(name) not in each.metadata]
    if isinstance(holder, Session):
        sessions = [holder]
        value = call.state.metadata.get(place.key(name)) if value is None else value
    for session in sessions:
        if value is None:
            call.do(UnsetOption(session=session.name, key=ours.path))
        else:
            call.do(SetOption(session=session.name, key=ours.path, value=ours.to_ours(value)))


def place_dock(call: Call, pane: Pane) -> None:
    """Without a `status-position`, a dock that is turned on goes where the config has it."""
    session, key = pane.session.name, options.OURS["status"].path
    status, position = (call.stored(name, pane) for name in options.OF_THE_DOCK)
    if status == "off":
        position = "hidden"
    elif not position:
        call.do(UnsetOption(session=session, key=key))
        if status and call.do(GetOption(session=session, key=key)).value == "hidden":
            position = "bottom"
    if position:
        call.do(SetOption(session=session, key=key, value=position))


def _obey(call: Call, name: str, pane: Pane) -> None:
    value = call.stored(name, pane) or options.OBEYED[name]
    if name == "remain-on-exit":
        call.do(SetWindow(**pane.address, keep=KEEP[value]))
    elif name == "synchronize-panes":
        call.do(Broadcast(**pane.address, enabled=value == "on", local=True))
    elif name == "automatic-rename" and pane.is_active:
        window = pane.window
        own = window.metadata.get(f"{OPTION}window.{name}")
        if own or not window.state.name:
            set_name(call, pane.session, window.index, window.name if value == "off" else "")


@handles("show-options", "show-window-options")
def show_options(call: Call, command: Command) -> None:
    if command.arguments:
        if not (found := _look_up(call, command)):
            return
        name, place = found
        is_shown = _show(call, command, name, place)
        if not is_shown and name.startswith("@") and "q" not in command:
            raise TmuxError(f"invalid option: {command.arguments[0]}")
        return
    try:
        place = _place(call, command, "")
    except TmuxError:
        if "q" in command:
            return
        raise
    prefix, keys = place.key("@"), (place.holder or call.state).metadata
    names = sorted("@" + key.removeprefix(prefix) for key in keys if key.startswith(prefix))
    scopes = (place.scope, "pane") if place.scope == "window" else (place.scope,)
    for name in names + [name for name, scope in options.SCOPES.items() if scope in scopes]:
        _show(call, command, name, place)


def _show(call: Call, command: Command, name: str, place: Place) -> bool:
    value, mark = place.own(call, name), ""
    if value is None and ("A" in command or not place.holder):
        value, mark = place.inherited(call, name), "*" if place.holder else ""
    if value is not None:
        call.print(value if "v" in command else f"{name}{mark} {quoted(value)}")
    return value is not None
