"""From a workspace to a layout template, and back."""

import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

import msgspec
import psutil

from tuios_py.automation.layout import VERSION, Slot, Template, slot_of
from tuios_py.commands.verb import NAME_LIMIT
from tuios_py.config.paths import expanded
from tuios_py.daemon.core.programs import THEN_A_SHELL, open_job
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError
from tuios_py.wm import Layer, Rect
from tuios_py.wording import is_utf8, printable, shorten

_PROMPT_ROWS = 4


def capture(session: LiveSession, name: str, warn: Callable[[str], None]) -> Template:
    """Every window of the current workspace, the minimised ones too."""
    model = session.model
    workspace = msgspec.structs.replace(model.workspace, zoomed=False)
    slots = [
        _slot(session.windows[each.id], workspace.placement(each.id, model.desk_of()).frame, warn)
        for each in model.windows_in(model.current)
    ]
    if not slots:
        raise TuiosError("This workspace has no windows to save.", "Open some first.")
    return Template(
        name=name,
        created_at=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        version=VERSION,
        auto_tiling=workspace.tiling,
        layout_mode=workspace.mode,
        master_ratio=workspace.master.ratio,
        screen_width=model.desk_of().width,
        screen_height=model.desk_of().height,
        windows=slots,
    )


def apply(session: LiveSession, template: Template) -> list[str]:
    """Arrange the current workspace, and return warnings. Nothing is typed, and no work ends."""
    if not template.slots:
        raise TuiosError("That layout has no windows.", "Save it again with some open.")
    warnings: list[str] = []
    slots = [_located(slot, session, warnings) for slot in template.slots]
    present = [session.windows[each.id] for each in session.model.windows_in(session.model.current)]
    windows = _fill(session, slots, _match(slots, present))

    model = session.model
    places = list(zip(slots, windows, template.frames(model.desk_of()), strict=True))
    # First all of them, so that a minimised one has its place to come back to.
    model.arrange_as(model.current, {w.id: frame for _, w, frame in places}, tiling=False)
    frames = {
        window.id: frame for slot, window, frame in places if not (slot.minimized or slot.layer)
    }
    model.arrange_as(model.current, frames, template.auto_tiling)
    if 0 < template.master_ratio < 1:
        model.workspace.master.ratio = template.master_ratio
    if template.auto_tiling:
        model.workspace.tile_as(template.layout_mode, frames, model.desk_of())
    for slot, window in zip(slots, windows, strict=True):
        window.model.name = printable(slot.custom_name.strip())[:NAME_LIMIT] or window.model.name
        model.set_layer(window.id, slot.layer)
        if slot.layer and not slot.minimized:
            model.restore(window.id)
    if shown := [(slot, window) for slot, window, _ in places if not slot.minimized]:
        model.focus(max(shown, key=lambda each: each[0].focused)[1].id)
    for window in present:
        if window not in windows and is_unused(window):
            session.close_window(window)
    session.settle()
    return warnings


def is_unused(window: LiveWindow) -> bool:
    """A shell that has only ever shown its prompt."""
    pane, terminal = window.pane, window.pane.terminal
    below_prompt = range(terminal.first_line + _PROMPT_ROWS, terminal.screen_line + terminal.rows)
    return not (
        pane.was_written_to
        or pane.running()
        or window.model.name
        or "TUIOS_RESTORED" in pane.program.environment
        or pane.program.argv[:3] == THEN_A_SHELL
        or any(map(terminal.text_at, below_prompt))
    )


def _slot(window: LiveWindow, frame: Rect, warn: Callable[[str], None] = lambda _: None) -> Slot:
    folder, job = _work_of(window)
    if not is_utf8(folder):
        warn(printable(f"The folder of {shorten(window.label)} is left out: it is not UTF-8."))
        folder = ""
    if not all(is_utf8(word) for argv in job for word in argv):
        warn(printable(f"The command of {shorten(window.label)} is left out: it is not UTF-8."))
        job = []
    slot = slot_of(frame, window.model.name, folder, job[0] if len(job) == 1 else [])
    if len(job) > 1:
        slot.command = " | ".join(map(shlex.join, job))
    workspace = window.session.model.workspace_of(window.id)
    slot.focused, slot.minimized = window.id == workspace.front, window.model.minimized
    slot.pinned = workspace.layer_of(window.id) is Layer.PINNED
    slot.floating = workspace.layer_of(window.id) is not Layer.BASE
    return slot


def _work_of(window: LiveWindow) -> tuple[str, list[list[str]]]:
    """Its shell's folder, and the arguments of each program of its foreground job."""
    pane = window.pane
    with suppress(psutil.Error, OSError):
        if pane.running():
            root = psutil.Process(pane.pid)
            if (argv := root.cmdline())[:3] == THEN_A_SHELL:
                return pane.program.cwd, [argv[4:]]
            if pane.foreground_group in (pane.pid, None):
                return root.cwd(), [argv]
            job = [c for c in root.children() if os.getpgid(c.pid) == pane.foreground_group]
            return root.cwd(), [c.cmdline() for c in sorted(job, key=lambda c: c.pid)]
    return pane.cwd(), []


def _located(slot: Slot, session: LiveSession, warnings: list[str]) -> Slot:
    """With an absolute folder. A command is not run in another one than it was meant for."""
    if not slot.working_dir:
        return slot
    here = session.focused.pane.cwd() if session.focused else "~"
    folder = expanded(here) / expanded(slot.working_dir)
    if os.access(f"{folder}/.", os.X_OK):
        return msgspec.structs.replace(slot, working_dir=str(folder))
    skipped = f", so {shorten(slot.command)} was not started" if slot.argv() else ""
    warnings.append(printable(f"There is no folder {shorten(str(folder))}{skipped}."))
    return msgspec.structs.replace(slot, working_dir="", command="")


def _match(slots: list[Slot], windows: list[LiveWindow]) -> list[LiveWindow | None]:
    """For each slot, a window that is in its folder and runs its command already."""
    free = {window: _slot(window, Rect(0, 0, 0, 0)) for window in windows}
    matched: list[LiveWindow | None] = [None] * len(slots)
    for index, slot in sorted(enumerate(slots), key=lambda entry: _demands(entry[1]), reverse=True):
        fitting = [window for window, has in free.items() if _fits(has, slot)]
        if not any(_demands(slot)[:2]):
            fitting = [window for window in fitting if window.model.minimized == slot.minimized]
        if fitting:
            matched[index] = best = min(
                fitting,
                key=lambda w: (
                    w.model.name != slot.custom_name,
                    w.model.minimized != slot.minimized,
                ),
            )
            del free[best]
    return matched


def _demands(slot: Slot) -> tuple[bool, ...]:
    return bool(slot.argv()), bool(slot.working_dir), bool(slot.custom_name)


def _fits(has: Slot, wanted: Slot) -> bool:
    folders = {os.path.realpath(slot.working_dir) for slot in (has, wanted)}
    return wanted.argv() in ([], has.argv()) and (not wanted.working_dir or len(folders) == 1)


def _fill(
    session: LiveSession, slots: list[Slot], matched: list[LiveWindow | None]
) -> list[LiveWindow]:
    """Open the windows that are missing: all of them, or none."""
    model, opened = session.model, []
    here = session.focused.pane.cwd() if session.focused else ""
    before = msgspec.msgpack.encode(model)
    # Floating windows always find room, and minimised panes are not resized on the way.
    model.arrange_as(model.current, {}, tiling=False)
    try:
        for slot, window in zip(slots, matched, strict=True):
            if window is None:
                opened.append(open_job(session, slot.argv(), cwd=slot.working_dir or here))
    except TuiosError:
        for window in opened:
            session.discard_window(window)
        session.model = msgspec.msgpack.decode(before, type=type(model))
        session.settle()
        raise
    return [window or opened.pop(0) for window in matched]
