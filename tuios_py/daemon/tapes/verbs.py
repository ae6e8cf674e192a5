"""The handlers of the verbs that commands/verbs/automation.py declares."""

import asyncio
import concurrent.futures.thread  # noqa: F401  (or `to_thread` would import it late)
from pathlib import Path

import msgspec

import tuios_py.daemon.tapes.steps  # noqa: F401  (registers the handlers)
from tuios_py.automation import layout
from tuios_py.automation.library import LAYOUTS, LIBRARIES, TAPES, load_tape, read_layout
from tuios_py.automation.parser import Tape, UnknownCommand, parse_command
from tuios_py.automation.syntax import Fault
from tuios_py.commands.envelope import ErrorCode, Hint, VerbError, invalid_param
from tuios_py.commands.verbs.automation import (
    CommandResult,
    DecideProjectTape,
    DeleteSaved,
    GetWindow,
    LayoutDone,
    ListSaved,
    LoadLayout,
    PauseTape,
    PlayTape,
    RecordTape,
    ReviewProjectTape,
    RunCommand,
    SavedList,
    SaveLayout,
    StopTape,
    TapePlayed,
    TapeReview,
    WindowDetails,
    with_data,
)
from tuios_py.config.files import read_text
from tuios_py.daemon.commands import templates
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.commands.verbs.windows import window_row
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.tapes.player import Player
from tuios_py.daemon.tapes.projects import Projects
from tuios_py.daemon.tapes.tape_state import tapes_of
from tuios_py.errors import TuiosError
from tuios_py.protocol.frames import Notice
from tuios_py.wording import REPLACEMENT, printable

_ATTACH_SECONDS = 60


@handle.register
async def run_command(verb: RunCommand, caller: Caller) -> CommandResult:
    try:
        step = parse_command(verb.command, verb.args)
    except Fault as fault:
        hint = Hint(verb.verb, param="command" if isinstance(fault, UnknownCommand) else "args")
        raise VerbError(ErrorCode.INVALID_PARAMS, f"run-command: {fault}", hint) from None
    player = _player(verb, caller, "")
    result = await player.perform(step)
    player.finish()
    data = msgspec.to_builtins(result) if result else {}
    own = {"command": verb.command, "routed": player.routed, "warnings": player.warnings}
    return with_data(**data | own)


@handle.register
def get_window(verb: GetWindow, window: LiveWindow) -> WindowDetails:
    pane, workspace = window.pane, window.session.model.workspace_of(window.id)
    frame = pane.terminal.frame()
    return WindowDetails(
        **msgspec.structs.asdict(window_row(window)),
        id=window.id,
        cwd=printable(pane.cwd(), REPLACEMENT),
        fullscreen=workspace.is_focus_zoomed and workspace.focus == window.id,
        cursor_x=frame.cursor_x,
        cursor_y=frame.cursor_y,
        cursor_visible=frame.cursor_visible,
        scrollback_lines=pane.terminal.screen_line - pane.terminal.first_line,
        has_foreground_process=bool(pane.running()),
        shell_pid=pane.pid,
        shell_pgid=pane.pid,  # it leads a session of its own
    )


@handle.register
async def play_tape(verb: PlayTape, caller: Caller) -> TapePlayed:
    session = caller.session(verb)
    player = _player(verb, caller, verb.folder)
    tape = await asyncio.to_thread(_read, verb, player)

    async def playback() -> None:
        if verb.mode == "on-attach" and not await player.wait_until(
            lambda: session.clients, _ATTACH_SECONDS
        ):
            raise TuiosError("No client came to watch the tape.")
        await player.play(tape)

    playing = player.tapes.play(playback)
    if verb.mode == "wait":
        await asyncio.wait([playing])
        if not playing.cancelled():
            playing.result()
        elif not session.is_closed:
            raise TuiosError("The tape was stopped before its end.")
        elif not player.is_done:
            raise TuiosError("The session ended before the tape did.")
    return TapePlayed(session.name, len(tape.steps), player.warnings)


@handle.register
def record_tape(verb: RecordTape, session: LiveSession, caller: Caller) -> None:
    tapes_of(caller.daemon, session).record(verb.name)


@handle.register
def stop_tape(verb: StopTape, session: LiveSession, caller: Caller) -> None:
    tapes_of(caller.daemon, session).stop()


@handle.register
def pause_tape(verb: PauseTape, session: LiveSession, caller: Caller) -> None:
    tapes_of(caller.daemon, session).toggle_pause()


@handle.register
def save_layout(verb: SaveLayout, session: LiveSession) -> LayoutDone:
    done = LayoutDone([])
    template = templates.capture(session, verb.name.strip(), done.warnings.append)
    file = LAYOUTS.save(verb.name, layout.encode(template))
    session.tell(Notice(f"Saved the layout {file.stem}."))
    return done


@handle.register
def load_layout(verb: LoadLayout, caller: Caller) -> LayoutDone:
    warnings: list[str] = []
    template = read_layout(LAYOUTS.find(verb.name), warnings.append)
    missing = templates.apply(caller.session(verb), template)
    return LayoutDone([*warnings, *missing], complete=not missing)


@handle.register
async def list_saved(verb: ListSaved, caller: Caller) -> SavedList:
    return SavedList(await asyncio.to_thread(LIBRARIES[verb.kind].entries, verb.name))


@handle.register
def delete_saved(verb: DeleteSaved, caller: Caller) -> None:
    LIBRARIES[verb.kind].delete(verb.name)


@handle.register
def review_project_tape(
    verb: ReviewProjectTape, session: LiveSession, caller: Caller
) -> TapeReview:
    return caller.daemon.feature(Projects).review(session)


@handle.register
def decide_project_tape(verb: DecideProjectTape, session: LiveSession, caller: Caller) -> None:
    caller.daemon.feature(Projects).decide(session, verb.sha256, verb.decision)


def _player(verb: RunCommand | PlayTape, caller: Caller, folder: str) -> Player:
    if "\0" in folder:
        raise invalid_param("folder", "A folder cannot hold NUL.")
    session, client = caller.session(verb), caller.target(verb)
    here = window.pane.cwd() if (window := session.focused_by(client)) else Path.home()
    return Player(caller.daemon, session, Path(here, folder), client)


def _read(verb: PlayTape, player: Player) -> Tape:
    if verb.text or not verb.name:
        return load_tape(verb.text, verb.name or "tape", player.folder)
    file = TAPES.find(verb.name)
    player.folder = file.parent
    return load_tape(read_text(file), file.name, file.parent)
