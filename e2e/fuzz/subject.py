"""`tuios` as the fuzzer runs it: the real command, which also notes its claims at each paint."""

import asyncio
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from tuios_py.cli.preloader import forked
from tuios_py.cli.start import main
from tuios_py.commands.actions import Action
from tuios_py.commands.verbs.inbox import AnswerAgent
from tuios_py.config.dock import CUSTOM
from tuios_py.config.keymap import Table
from tuios_py.config.sidebar import COLLAPSED
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.cropping import is_cropped
from tuios_py.ui.drawing.surface import Depth, Surface
from tuios_py.ui.link.link import Link
from tuios_py.ui.router import Router
from tuios_py.wm import Rect

from . import claims
from .fence import enter_world
from .slow_link import slow_down_if_asked

_reached: set[str] = set()
_replies: list[tuple[str, str]] = []


def _claims_of(frontend: Frontend) -> claims.Claims:
    state, scene = frontend.state, frontend.state.scene
    assert scene
    surfaces = [each for each in frontend.desktop.children if isinstance(each, Surface)]
    covers = [each for each in surfaces if each.DEPTH > Depth.DOCK and each.area]
    _reached.update(
        (type(each).__name__ for each in covers),
        (pane.status.reading.name for pane in state.panes.values() if pane.status.reading),
        [state.menu or state.mode, f"borders:{scene.desk.borders}"],
        ["zoomed" if scene.zoomed else scene.layout if scene.tiling else "floating"],
        (f"layer:{each.layer.name.lower()}" for each in scene.placements),
        [f"keys:{state.config.keybindings.preset}"],
        ["sidebar"] * bool(state.sidebar_cols),
        ["one window at a time"] * scene.single + ["cropped"] * is_cropped(state),
        ["own cell"] * any(name.startswith(CUSTOM) for name in state.readings),
        ["workspace past nine"] * (scene.workspace > 9),
        ["scratch terminal"] * any(each.title == "scratch" for each in scene.popups),
        (f"agent:{each.agent_state}" for each in scene.windows if each.agent_state != "none"),
        ["slow link"] * frontend.link.is_remote,
        ["guess shown"] * any(pane.guess for pane in state.panes.values()),
        ["another session"] * (scene.session != claims.SESSION),
    )
    lists_agents = state.sidebar_cols > COLLAPSED and state.appearance.sidebar.show_agents
    asking = None if lists_agents else state.look.agent_mark("needs_input")
    is_page = type(frontend.host).__name__ == "PageHost"
    return claims.Claims(
        tty="browser" if is_page else os.ttyname(0),
        size=(state.cols, state.rows),
        scene=scene,
        panes={window: pane.status for window, pane in state.panes.items()},
        pans={window: pane.pan for window, pane in state.panes.items()},
        holds_still=state.holds_still,
        origin=state.origin,
        dock=Rect(0, state.dock_row or 0, state.cols, int(state.dock_row is not None)),
        sidebar=Rect(0 if state.desk_left else state.room[0], 0, state.sidebar_cols, state.rows),
        covers=[Rect(*each.area) for each in covers],
        overlays=len(frontend.overlays) + state.sidebar_has_keys,
        typing=state.mode is Table.TERMINAL
        and not (state.menu or state.sidebar_has_keys or frontend.overlays),
        outline=state.look.lines.outline,
        junctions=state.look.lines.junctions,
        borders_rest=state.borders_are_resting,
        borders_will_rest=state.mouse_is_moving,
        themed=state.settings.theme is not None,
        dock_is_lively=bool(state.remark or any(not n.startswith(CUSTOM) for n in state.readings)),
        image_form="page" if is_page else getattr(frontend.desktop.images, "_form", ""),
        roster=state.roster,
        asking_mark=asking[0] if asking else "",
        has_own_keys=state.config.keybindings.preset == "tuios",
        ageing=[*_agents_rows(surfaces)],
        replies=_replies,
        reached=_reached,
    )


def _agents_rows(surfaces: list[Any]) -> Iterator[Rect]:
    for view in (each for each in surfaces if type(each).__name__ == "SidebarView" and each.area):
        for y, line in enumerate(view.arranged().lines, view.area.y):
            if line.section == "agents" and line.row:
                yield Rect(view.area.x, y, view.area.width, 1)


def _note_claims(root: Path) -> None:
    start = Router.start

    async def start_and_watch(router: Router) -> None:
        await start(router)
        # Only now, since a fork of the preloader has its caller's environment.
        file = root / os.environ.get(claims.FILE_VARIABLE, claims.FILE)
        draft = file.with_suffix(".draft")
        if forked._caller:
            _reached.add("forked second client" if file.name != claims.FILE else "forked reattach")
        frontend = router._frontend
        mouse: Any = router._mouse

        def note_after(step: Callable[[], None]) -> None:
            step()
            if frontend.state.scene:
                draft.write_bytes(msgspec.msgpack.encode(_claims_of(frontend)))
                draft.replace(file)

        desktop: Any = frontend.desktop
        find_cursor = desktop.cursor_override

        def note_and_find_cursor() -> object:
            """It is asked for just before every flush."""
            note_after(lambda: None)
            return find_cursor()

        desktop.cursor_override = note_and_find_cursor
        # A press may hold the size and change nothing else, so that no paint follows.
        if not frontend.state.read_only:
            mouse._hold_size = partial(note_after, mouse._hold_size)

    Router.start = start_and_watch  # type: ignore[assignment, method-assign]


def _count_what_no_paint_shows() -> None:
    run, call = Frontend.run, Link.call

    def run_and_count(frontend: Frontend, action: Action, window: str = "") -> None:
        if action.title in claims.OWN_TITLES:
            _reached.add(action.title)
        run(frontend, action, window)

    async def call_and_count(link: Link, verb: Any) -> Any:
        result = await call(link, verb)
        if isinstance(verb, AnswerAgent):
            _reached.add("answer from the inbox")
            if verb.text:
                _replies.append((verb.token, verb.text))
        return result

    Frontend.run = run_and_count  # type: ignore[assignment, method-assign]
    Link.call = call_and_count  # type: ignore[assignment, method-assign]


def _fill_cells_without_a_shell() -> None:
    """The fixture runs in place of a cell's command. The fence still refuses every shell."""
    start = asyncio.create_subprocess_shell

    async def start_fixture(script: str, **options: Any) -> asyncio.subprocess.Process:
        if "TUIOS_DOCK_COMPONENT" in (options.get("env") or ()):
            return await asyncio.create_subprocess_exec("pane", **options)
        return await start(script, **options)

    asyncio.create_subprocess_shell = start_fixture  # type: ignore[assignment]


if __name__ == "__main__":
    world = enter_world()
    _note_claims(world)
    slow_down_if_asked(world)
    _count_what_no_paint_shows()
    _fill_cells_without_a_shell()
    main()
