"""The commands that size and arrange panes."""

from typing import cast, get_args

from tuios_py.commands.verbs.arranging import Arrangement, ArrangeWindows, ResizeSession
from tuios_py.commands.verbs.layouts import MoveEdges
from tuios_py.tmux import options
from tuios_py.tmux.call import Call, handles
from tuios_py.tmux.commands.panes import activate, unzoom
from tuios_py.tmux.errors import TmuxError, Unsupported
from tuios_py.tmux.layouts import read_layout
from tuios_py.tmux.model import Pane, Window
from tuios_py.tmux.syntax import Command, cells, number
from tuios_py.tmux.targets import step

ARRANGEMENTS: tuple[Arrangement, ...] = get_args(Arrangement)


@handles("resize-pane", but="MT")
def resize_pane(call: Call, command: Command) -> None:
    pane = call.pane(command)
    space = pane.window.state
    if "Z" in command:
        activate(call, pane.window.active if space.zoomed else pane, zoomed=not space.zoomed)
        return
    unzoom(call, pane.window)
    distance = number(command.arguments[0], "adjustment", 1) if command.arguments else 1
    for flag, what, whole in [("x", "width", space.width), ("y", "height", space.height)]:
        if (size := command.get(flag)) is not None:
            pane = call.now(pane)
            change = cells(size, whole, what) - getattr(pane.state.content, what)
            _move_border(call, pane, flag == "x", change, is_growth=True)
    if flag := command.first_of("LRUD"):
        _move_border(call, call.now(pane), flag in "LR", distance if flag in "RD" else -distance)


def _move_border(call: Call, pane: Pane, is_row: bool, by: int, is_growth: bool = False) -> None:
    """The one after the pane or, if that is the last of its row or column, the one before it."""
    root, tile, content = pane.window.layout, pane.state.tile, pane.state.content
    path = root.path_to(pane.state.serial) if root else []
    pairs = [(cell, parent) for cell, parent in zip(path, path[1:]) if parent.is_row == is_row]  # noqa: B905, RUF007
    if tile and root and not pairs:
        return
    is_last = bool(pairs) and pairs[0][0] is pairs[0][1].children[-1]
    # The content is measured from inside the workspace's outer border, and edges from outside it.
    border = pane.window.state.border
    start, length = (content.x, content.width) if is_row else (content.y, content.height)
    position = start if is_last else start + length + 2 * border - 1
    position += min(max(-by if is_last and is_growth else by, -10_000), 10_000)
    edge = (("bottom", "top"), ("right", "left"))[is_row][is_last]
    verb = MoveEdges(**pane.address)
    setattr(verb, edge, position)
    call.do(verb)
    call.rearranged.add(pane.session.id)


@handles("resize-window", but="aA")
def resize_window(call: Call, command: Command) -> None:
    window = call.window(command)
    distance = number(command.arguments[0], "adjustment", 1) if command.arguments else 1
    width, height = window.state.width, window.state.height
    width = number(command.get("x") or str(width), "width", 1, 10_000)
    height = number(command.get("y") or str(height), "height", 1, 10_000)
    way = command.first_of("LRUD")
    width += distance * ((way == "R") - (way == "L" and width > distance))
    height += distance * ((way == "D") - (way == "U" and height > distance))
    call.do(ResizeSession(session=window.session.name, width=width, height=height))


@handles("select-layout", "next-layout", "previous-layout", but="oE")
def select_layout(call: Call, command: Command) -> None:
    window = call.find(command, "pane" if command.name == "select-layout" else "window").pane.window
    unzoom(call, window)
    last = cast(Arrangement, window.state.arrangement)
    name = "".join(command.arguments) if command.arguments else last
    if (way := command.first_of("np") or command.name[0]) != "s":
        steps = 1 if way == "n" else -1
        name = step(ARRANGEMENTS, last, steps) if last else ARRANGEMENTS[min(steps, 0)]
    elif not (command.arguments or last):
        return
    verb = ArrangeWindows(session=window.session.name, workspace=window.index)
    if len(named := [each for each in ARRANGEMENTS if each.startswith(name)]) == 1:
        verb.arrangement, verb.main = named[0], str(_main_size(call, window, named[0]))
    elif name.startswith("main-") and "-mirrored".startswith(name[name.rfind("-") :]):
        raise Unsupported(f"the layout {name}")
    else:
        ids = [pane.state.id for pane in window.tiled or window.recent]
        verb.tiles = dict(zip(ids, read_layout(name, len(ids)), strict=True))
    call.do(verb)
    call.rearranged.add(window.session.id)


def _main_size(call: Call, window: Window, arrangement: Arrangement) -> int:
    what = "width" if arrangement == "main-vertical" else "height"
    room: int = getattr(window.state, what) - 1

    def size(which: str) -> int:
        name = f"{which}-pane-{what}"
        try:
            return cells(options.in_force(call, name, window.active) or "", room, name)
        except TmuxError:
            return int(options.OBEYED[name])

    main, other = size("main"), size("other")
    return max(min(max(main, room - other if other else 0), room - 1), 1)


@handles("rotate-window")
def rotate_window(call: Call, command: Command) -> None:
    window = call.window(command)
    panes, steps = window.tiled, -1 if "D" in command else 1
    if window.active not in panes:
        raise Unsupported("rotate-window with floating panes")
    tiles = {
        step(panes, pane, steps).state.id: pane.state.tile for pane in panes if pane.state.tile
    }
    call.do(ArrangeWindows(session=window.session.name, workspace=window.index, tiles=tiles))
    active = step(panes, window.active, steps)
    activate(call, active, zoomed="Z" in command and window.state.zoomed)
    call.make_current(active)
