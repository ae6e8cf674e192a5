"""Project tapes in a live session: noticing one, reviewing it, and building its session."""

from pathlib import Path

import msgspec

from tuios_py.automation import trust
from tuios_py.automation.library import PROJECT_TAPE
from tuios_py.automation.parser import Tape, parse
from tuios_py.automation.trust import ProjectTape
from tuios_py.commands.actions import Command
from tuios_py.commands.verbs.automation import TapeReview
from tuios_py.commands.verbs.sessions import Origin, own_environment
from tuios_py.daemon.commands.caller import find_window
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.tapes.player import Player, require_programs
from tuios_py.daemon.tapes.tape_state import TapeState
from tuios_py.errors import TuiosError
from tuios_py.protocol.frames import Notice
from tuios_py.wording import printable


def review(session: LiveSession) -> TapeReview:
    folder = find_window(session, "").pane.cwd()
    project = trust.read_project_tape(Path(folder))
    if project is None:
        raise TuiosError(printable(f"There is no {PROJECT_TAPE} in {folder}."))
    session.tapes.reviewed = project
    try:
        tape = _parse(project)
        effect, warnings = _effect(project, tape, session), tape.warnings
    except TuiosError as error:  # it can still be read, and denied
        effect, warnings = "It cannot run.", str(error).splitlines()[:1]
    standing = trust.standing_of(project)
    return TapeReview(str(project.file), project.digest, standing, effect, project.text, warnings)


def decide(session: LiveSession, digest: str, decision: str) -> None:
    project = session.tapes.reviewed
    if project is None or project.digest != digest:
        raise TuiosError("That is not the tape that was last reviewed.", "Review it again.")
    if decision != "once":
        trust.decide(project, trusted=decision == "trust")
    if decision == "never":
        session.tapes.is_offering = False
        session.scene_changed()
    else:
        _run(session, project)


def _parse(project: ProjectTape) -> Tape:
    return parse(project.text, PROJECT_TAPE, project=True)


def _session_name(project: ProjectTape, tape: Tape) -> str | None:
    """None for a tape that builds in the session on show."""
    if tape.values("Scope")[-1:] == ["current"]:
        return None
    return [project.folder.name.strip() or "root", *tape.values("Session")][-1]


def _effect(project: ProjectTape, tape: Tape, session: LiveSession) -> str:
    name = _session_name(project, tape)
    if name is None:
        return "It runs in this session."
    if name in session.sessions:
        return f"Session {name[:80]!r} exists, so it only switches to that."
    return f"It builds the session {name[:80]!r}."


def _run(session: LiveSession, project: ProjectTape) -> None:
    tape, sessions, client = _parse(project), session.sessions, session.active_client
    name = _session_name(project, tape)
    exists = name is not None and name in sessions
    if not exists:
        require_programs(tape, session)
    if name is None:
        target = session
    elif exists:
        target = sessions.find(name)
    else:
        origin = client.origin if client else Origin(b"", own_environment())
        origin = msgspec.structs.replace(origin, cwd=bytes(project.folder))
        target = sessions.create(name, origin, session.viewport)
    target.tapes.ran.add(project)
    target.tapes.is_offering = False
    if client:
        client.switch_to(target)
    if not exists:
        # Its warnings were part of the review.
        target.tapes.play(lambda: Player(target, project.folder).play(Tape(tape.steps)))
    target.tell(Notice("This is the project's session." if exists else "Running the project tape."))
    target.scene_changed()


def _entered(session: LiveSession, folder: str) -> bool:
    autorun = session.environment.variables.get("TUIOS_TAPE_AUTORUN")
    if autorun not in ("ask", "off", "auto"):
        autorun = session.config.tape.autorun
    try:
        project = None if autorun == "off" else trust.read_project_tape(Path(folder))
        if project is None or project in session.tapes.ran:
            return False
        if (standing := trust.standing_of(project)) == "denied":
            return False
    except TuiosError as error:
        session.tell(Notice(f"The project tape is not offered. {error}", "warning"))
        return False
    if project not in session.tapes.noticed:
        session.tapes.noticed.add(project)
        may_run = autorun == "auto" and folder not in session.tapes.old_folders
        session.tapes.start(_offer(session, project, may_run and standing == "trusted"))
    return True


async def _offer(session: LiveSession, project: ProjectTape, unasked: bool) -> None:
    if unasked:
        _run(session, project)
    elif (
        session.config.tape.auto_review
        and session.active_client
        and not session.active_client.is_remote
    ):
        await session.active_client.press([], Command("review_tape"))
    else:
        session.tell(Notice("This folder has a project tape. To review it:", action="review_tape"))


# A session cannot import this module, which needs all the rest of the daemon.
TapeState.on_entering = _entered
