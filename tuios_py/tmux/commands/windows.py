"""The commands about windows, which are our workspaces."""

from itertools import count

from tuios_py.commands.verbs.arranging import MoveWorkspace, RenumberWorkspaces
from tuios_py.commands.verbs.windows import CloseWindow, NewWindow
from tuios_py.commands.verbs.workspaces import SelectWorkspace, SetWorkspaceName
from tuios_py.tmux.call import Call, handles
from tuios_py.tmux.commands import spawning
from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.model import FIRST_INDEX, LAST_INDEX, Pane, Session, Window
from tuios_py.tmux.syntax import Command
from tuios_py.tmux.targets import Target, step

_WAYS = {"l": "last", "n": "next", "p": "previous"}


def set_name(call: Call, session: Session, index: int, name: str) -> None:
    call.do(SetWorkspaceName(session=session.name, workspace=index, name=name, temporary=True))


def select(call: Call, window: Window) -> None:
    window = call.now(window.active).window
    call.do(SelectWorkspace(session=window.session.name, workspace=window.index))


def close_when_empty(call: Call, window: Window) -> None:
    """A workspace that the user made would otherwise stay, empty."""
    if not window.state.temporary:
        set_name(call, window.session, window.index, window.state.name)


def close(call: Call, panes: list[Pane]) -> None:
    """The caller's own goes last, since that may end the caller."""
    own = call.own_pane
    for window in {pane.window for pane in panes}:
        close_when_empty(call, window)
    for pane in sorted(panes, key=lambda each: bool(own and each.id == own.id)):
        call.do(CloseWindow(**pane.address))
        call.rearranged.add(pane.session.id)


def free_index(session: Session, start: int = FIRST_INDEX) -> int:
    return next(index for index in count(start) if index not in session.by_index)


def require_in_range(index: int) -> int:
    if not FIRST_INDEX <= index <= LAST_INDEX:
        raise TmuxError(f"index out of range: {index} (tuios has {FIRST_INDEX} to {LAST_INDEX})")
    return index


def place_for(call: Call, command: Command, target: Target) -> int | None:
    """The index that `-t` names. With `-a` or `-b`, others move up to make room."""
    if not command.first_of("ab"):
        return None if target.number is None else require_in_range(target.number)
    session = target.pane.session
    if command.name == "new-window" and target.number not in (None, *session.by_index):
        return require_in_range(target.number or 0)
    index = target.pane.window.index + ("b" not in command)
    for number in range(require_in_range(free_index(session, index)), index, -1):
        call.do(MoveWorkspace(session=session.name, workspace=number - 1, number=number))
    return index


@handles("new-window")
def new_window(call: Call, command: Command) -> None:
    target = call.find(command, "index")
    name = spawning.checked_name(call, command.get("n") or "", target.pane.session.active.active)
    if "S" in command and name and target.number is None:
        namesakes = [each for each in target.pane.session.windows if each.name == name]
        if len(namesakes) > 1:
            raise TmuxError(f"multiple windows named {name}")
        if namesakes:
            if "d" not in command:
                select(call, namesakes[0])
            return
    launch = spawning.launch(call, command, target.pane.session.active.active)
    index = place_for(call, command, target)
    session = call.now(target.pane).session
    replaced = session.by_index.get(index or 0)
    if replaced and "k" not in command:
        raise TmuxError(f"create window failed: index {index} in use")
    # The old one goes only once the new one is there, or the session could end with it.
    number = require_in_range(free_index(session) if replaced or not index else index)
    is_selected = "d" not in command and not replaced
    verb = NewWindow(session=session.name, workspace=number, focus=False, keep="always", **launch)
    window_id = call.do(verb).window_id
    with spawning.opened(call, call.state.pane_of(window_id)) as pane:
        set_name(call, session, number, name)
        if replaced:
            window = call.now(pane).window
            move(call, window, window.session, replaced.index, "d" not in command, may_kill=True)
        if is_selected:
            select(call, pane.window)
        if "d" not in command or replaced is session.active:
            call.make_current(pane)
        call.print_if_asked(command, pane, spawning.PANE_FORMAT)


def move(
    call: Call, window: Window, to: Session, index: int | None, is_selected: bool, may_kill: bool
) -> None:
    """Nobody goes along with it, unless it `is_selected`."""
    replaced = to.by_index.get(index or 0)
    if replaced and replaced.id == window.id:
        raise TmuxError(f"same index: {index}")
    if replaced and not may_kill:
        raise TmuxError(f"index in use: {index}")
    index = index or require_in_range(free_index(to))
    if replaced:  # it goes only once the other is there, or the session could end with it
        _move_workspace(call, replaced, to, require_in_range(free_index(to)), follow=True)
    _move_workspace(call, window, to, index, follow=is_selected and window is to.active)
    if is_selected or replaced is to.active:
        select(call, window)
    if replaced:
        close(call, [call.now(pane) for pane in replaced.panes])


def _move_workspace(
    call: Call, window: Window, to: Session, index: int, swap: bool = False, follow: bool = False
) -> None:
    verb = MoveWorkspace(
        session=window.session.name,
        workspace=window.index,
        to_session=to.name,
        number=index,
        swap=swap,
        follow=follow,
    )
    close_when_empty(call, window)
    call.do(verb)
    call.rearranged |= {window.session.id, to.id}


@handles("move-window")
def move_window(call: Call, command: Command) -> None:
    from tuios_py.tmux import options

    source = call.find(command, "window", "s").pane
    if "r" in command:
        call.do(RenumberWorkspaces(session=call.session(command).name))
        return
    target = call.find(command, "index")
    index = place_for(call, command, target)
    window, to = call.now(source).window, call.now(target.pane).session
    move(call, window, to, index, "d" not in command, "k" in command)
    left = next((each for each in call.state.sessions if each.id == window.session.id), None)
    is_renumbered = left and options.in_force(call, "renumber-windows", left.active.active) == "on"
    if left and is_renumbered and "s" not in command:
        call.do(RenumberWorkspaces(session=left.name))


@handles("swap-window")
def swap_window(call: Call, command: Command) -> None:
    source, target = call.source(command, "window").window, call.window(command)
    if source is target:
        return
    _move_workspace(call, source, target.session, target.index, swap=True)
    if "d" in command:
        select(call, source)
        if source.session is not target.session:
            select(call, target)


@handles("kill-window")
def kill_window(call: Call, command: Command) -> None:
    window = call.window(command)
    others = [each for each in window.session.windows if each is not window]
    close(call, [pane for each in (others if "a" in command else [window]) for pane in each.panes])


@handles("rename-window")
def rename_window(call: Call, command: Command) -> None:
    pane = call.find(command, "window").pane
    name = spawning.checked_name(call, command.arguments[0], pane)
    set_name(call, pane.session, pane.window.index, name)


@handles("select-window", "last-window", "next-window", "previous-window")
def select_window(call: Call, command: Command) -> None:
    window = call.find(
        command, "window" if command.name == "select-window" else "session"
    ).pane.window
    session, way = window.session, command.first_of("npl") or command.name[0]
    if way == "s" and "T" in command and window is session.active:
        way = "l"
    found: Window | None = session.last if way == "l" else window
    if way in "np":
        steps = range(1, len(session.windows))
        ring = [step(session.windows, session.active, n if way == "n" else -n) for n in steps]
        found = next((each for each in ring if "a" not in command or _has_alert(each)), None)
    if not found:
        raise TmuxError(f"no {_WAYS[way]} window")
    select(call, found)
    call.make_current(found.active)


def _has_alert(window: Window) -> bool:
    return any({"bell", "activity"} & set(pane.state.modes) for pane in window.panes)


@handles("respawn-window")
def respawn_window(call: Call, command: Command) -> None:
    window = call.window(command)
    if "k" not in command and not all(pane.is_dead for pane in window.panes):
        place = f"{window.session.name}:{window.index}"
        raise TmuxError(f"respawn window failed: window {place} still active")
    spawning.respawn(call, command, window.panes[0])
    select(call, window)
    close(call, window.panes[1:])
