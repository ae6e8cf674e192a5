"""`tuios` as the fuzzer runs it: the real command, which also notes its claims at each paint."""

import os
import sys
from pathlib import Path
from typing import Any

import msgspec

from tuios_py.cli.main import main
from tuios_py.config.keymap import Table
from tuios_py.protocol.frames import Cursor
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.cropping import is_cropped
from tuios_py.ui.drawing.surface import Depth, Surface
from tuios_py.wm import Rect

from . import claims

_reached: set[str] = set()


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
    )
    return claims.Claims(
        tty=os.ttyname(0),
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
        dock_is_lively=bool(state.remark or state.readings),
        reached=_reached,
    )


def _note_claims(file: Path) -> None:
    build = Frontend.__init__

    def build_and_watch(frontend: Frontend, *args: Any, **options: Any) -> None:
        build(frontend, *args, **options)
        flush, draft = frontend.display.flush, file.with_suffix(".draft")

        def note_and_flush(cursor: Cursor) -> None:
            draft.write_bytes(msgspec.msgpack.encode(_claims_of(frontend)))
            draft.replace(file)
            flush(cursor)

        frontend.display.flush = note_and_flush  # type: ignore[method-assign]

    Frontend.__init__ = build_and_watch  # type: ignore[assignment, method-assign]


if __name__ == "__main__":
    fence = Path(getattr(sys.modules.get("sitecustomize"), "__file__", ""))
    if fence.parent.name != "fence":
        sys.exit("This runs only in the fuzzer's world: python -m tuios_py.e2e.fuzz --replay TAPE")
    os.chdir(fence.parents[1] / "work")
    _note_claims(fence.parents[1] / os.environ.get(claims.FILE_VARIABLE, claims.FILE))
    main()
