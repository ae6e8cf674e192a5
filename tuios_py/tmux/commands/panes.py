"""The commands that open, close, choose and move panes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tuios_py.commands.envelope import ErrorCode, VerbError
from tuios_py.commands.verbs.arranging import ArrangeWindows, JoinWindow, RaiseWindow
from tuios_py.commands.verbs.windows import (
    Broadcast,
    MoveWindow,
    SetWindow,
    Side,
    SplitWindow,
)
from tuios_py.tmux.call import Call, handles
from tuios_py.tmux.commands import spawning, windows
from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.model import MARKED, Pane, Window
from tuios_py.tmux.syntax import Command, cells, number
from tuios_py.tmux.targets import neighbour, step

SIDES: dict[str, Side] = {"L": "left", "R": "right", "U": "up", "D": "down"}


def activate(call: Call, pane: Pane, zoomed: bool = False) -> None:
    """Within its window, which need not be the session's current one."""
    pane = call.now(pane)
    zoomed &= len(pane.window.panes) > 1
    if not pane.is_active or zoomed != pane.window.state.zoomed:
        call.do(RaiseWindow(**pane.address, zoomed=zoomed))
    call.rearranged.add(pane.session.id)


def unzoom(call: Call, window: Window) -> None:
    if window.state.zoomed:
        activate(call, window.active)


def _make_splittable(call: Call, window: Window) -> None:
    """Only the BSP layout can split any tile any way. It takes over the present shape."""
    unzoom(call, window)
    if window.state.layout != "bsp":
        tiles = {pane.state.id: pane.state.tile for pane in window.panes if pane.state.tile}
        verb = ArrangeWindows(session=window.session.name, workspace=window.index)
        if window.layout:
            verb.tiles = tiles
        else:
            verb.arrangement = "tiled"
        call.do(verb)


def _share(command: Command, target: Pane) -> dict[str, Any]:
    """The parameters that say how much of the target's room a pane gets."""
    space = target.window.state if "f" in command else target.state.content
    whole = space.width if "h" in command else space.height
    size = None
    if (length := command.get("l")) is not None:
        size = cells(length, whole, "size")
    elif (percentage := command.get("p")) is not None:
        size = whole * number(percentage, "size", 0, 100) // 100
    return {"size": None if size is None else str(min(max(size, 1), 9999)), "full": "f" in command}


@contextmanager
def _wording_no_room(text: str) -> Iterator[None]:
    try:
        yield
    except VerbError as error:
        if error.failure.code == ErrorCode.COMMAND_FAILED and "no room" in error.failure.message:
            raise TmuxError(text) from None
        raise


@handles("split-window", but="I")
def split_window(call: Call, command: Command) -> None:
    target = call.pane(command)
    window, share = target.window, _share(command, target)
    launch = spawning.launch(call, command, target)
    _make_splittable(call, window)
    verb = SplitWindow(
        **target.address,
        direction="vertical" if "h" in command else "horizontal",
        before="b" in command,
        focus=False,
        keep="always",
        **share,
        **launch,
    )
    with _wording_no_room("no space for new pane"):
        window_id = call.do(verb).window_id
    with spawning.opened(call, call.state.pane_of(window_id)) as pane:
        if call.stored("synchronize-panes", pane) == "on":
            call.do(Broadcast(**pane.address, enabled=True, local=True))
        activate(call, window.active if "d" in command else pane, zoomed="Z" in command)
        if "d" not in command:
            call.make_current(pane)
        call.print_if_asked(command, pane, spawning.PANE_FORMAT)


@handles("kill-pane")
def kill_pane(call: Call, command: Command) -> None:
    pane = call.pane(command)
    unzoom(call, pane.window)
    others = [each for each in pane.window.panes if each is not pane]
    windows.close(call, others if "a" in command else [pane])


@handles("select-pane", "last-pane", but="dg")
def select_pane(call: Call, command: Command) -> None:
    is_last = command.name == "last-pane" or "l" in command
    target = call.find(command, "window" if command.name == "last-pane" else "pane").pane
    window, pane = target.window, target.window.last if is_last else target
    if not pane:
        raise TmuxError("no last pane")
    if command.first_of("mM") and not is_last:
        is_marked = "M" not in command and target is not call.state.marked
        if "m" not in command or target.is_active or not window.state.zoomed:  # it must show
            call.server.keep(None, MARKED, target.place if is_marked else None)
        return
    if (flag := command.first_of("LRUD")) and not is_last:
        pane = neighbour(target, SIDES[flag])
    if not pane or "e" in command:  # input is never off
        return
    if (title := command.get("T")) is not None and not is_last:
        call.do(SetWindow(**pane.address, name=spawning.checked_name(call, title, target)))
    elif not pane.is_active:
        activate(call, pane, zoomed="Z" in command and window.state.zoomed)
        call.make_current(pane)


@handles("swap-pane")
def swap_pane(call: Call, command: Command) -> None:
    from tuios_py.commands.verbs.layouts import SwapWindow

    source, target = call.source(command, "pane"), call.pane(command)
    if flag := command.first_of("DU"):
        source = step(target.window.panes, target, 1 if flag == "D" else -1)
    homes = list(dict.fromkeys([source.window, target.window]))
    if source is not target:
        call.do(SwapWindow(**source.address, other=target.state.id, to_session=target.session.name))
    for window in homes:
        active = window.active
        if len(homes) == 2 and ("d" not in command or active in (source, target)):
            active = target if window is source.window else source
        elif "d" not in command and source is not target:
            active = target
        elif active in (source, target):
            if active is source:
                activate(call, target)
            active = source
        activate(call, active, zoomed="Z" in command and window.state.zoomed)


@handles("join-pane", "move-pane")
def join_pane(call: Call, command: Command) -> None:
    source, target = call.source(command, "pane"), call.pane(command)
    unzoom(call, target.window)
    if source.window is not target.window:
        unzoom(call, source.window)
    if source is target:
        raise TmuxError("source and target panes must be different")
    share = _share(command, target)
    side = SIDES[("RL" if "h" in command else "DU")["b" in command]]
    _make_splittable(call, call.now(target).window)
    verb = JoinWindow(
        **source.address, other=target.state.id, to_session=target.session.name, side=side, **share
    )
    verb.follow = "d" not in command
    windows.close_when_empty(call, source.window)
    with _wording_no_room("create pane failed: pane too small"):
        call.do(verb)
    call.rearranged |= {source.session.id, target.session.id}
    if call.state.metadata.get(MARKED) == source.place:
        call.server.keep(None, MARKED, None)
    if "d" not in command:
        call.make_current(source)


@handles("break-pane")
def break_pane(call: Call, command: Command) -> None:
    source, target = call.find(command, "pane", "s").pane, call.find(command, "index")
    index = windows.place_for(call, command, target)
    unzoom(call, call.now(source).window)
    source, to = call.now(source), call.now(target.pane).session
    if len(source.window.panes) == 1:
        windows.move(call, source.window, to, index, "d" not in command, may_kill=False)
    elif index in to.by_index:
        raise TmuxError(f"index in use: {index}")
    else:
        number = index or windows.require_in_range(windows.free_index(to))
        elsewhere = "" if to is source.session else to.name
        call.do(MoveWindow(**source.address, workspace=number, to_session=elsewhere))
        call.rearranged |= {source.session.id, to.id}
        windows.set_name(call, to, number, "")
        if "d" not in command:
            windows.select(call, call.now(source).window)
            call.make_current(source)
    pane = call.now(source)
    if name := spawning.checked_name(call, (command.get("n") or "").replace("#", "##"), None):
        windows.set_name(call, pane.session, pane.window.index, name)
    call.print_if_asked(command, pane, spawning.PANE_FORMAT)


@handles("respawn-pane")
def respawn_pane(call: Call, command: Command) -> None:
    pane = call.pane(command)
    if "k" not in command and not pane.is_dead:
        place = call.expand(spawning.PANE_FORMAT, pane)
        raise TmuxError(f"respawn pane failed: pane {place} still active")
    spawning.respawn(call, command, pane)
