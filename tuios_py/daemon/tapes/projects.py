"""Project tapes in a live session: noticing one, reviewing it, and building its session."""

import time
from pathlib import Path

import msgspec

from tuios_py.automation import trust
from tuios_py.automation.library import PROJECT_TAPE
from tuios_py.automation.parser import Tape, parse
from tuios_py.automation.trust import ProjectTape
from tuios_py.commands.verbs.automation import GetWindow, TapeReview
from tuios_py.commands.verbs.clients import OpenOverlay
from tuios_py.commands.verbs.sessions import Origin, own_environment
from tuios_py.daemon.clients.client import Client
from tuios_py.daemon.commands.caller import Caller
from tuios_py.daemon.commands.services import Services
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.tapes.player import Player, require_programs
from tuios_py.daemon.tapes.tape_state import Tapes
from tuios_py.errors import TuiosError
from tuios_py.protocol.frames import Notice
from tuios_py.wording import printable

_DAEMON_STARTED = time.time()


class Projects:
    def __init__(self, daemon: Services) -> None:
        self._daemon = daemon
        self._tapes = daemon.feature(Tapes)
        daemon.sessions.shared.signals.changed.connect(self._check_folder)

    def review(self, session: LiveSession) -> TapeReview:
        folder = Caller(self._daemon, home=session).window(GetWindow()).pane.cwd()
        project = trust.read_project_tape(Path(folder))
        if project is None:
            raise TuiosError(printable(f"There is no {PROJECT_TAPE} in {folder}."))
        self._tapes.of(session).reviewed = project
        try:
            tape = _parse(project)
            effect, warnings = self._effect(project, tape), tape.warnings
        except TuiosError as error:  # it can still be read, and denied
            effect, warnings = "It cannot run.", str(error).splitlines()[:1]
        standing = trust.standing_of(project)
        return TapeReview(
            str(project.file), project.digest, standing, effect, project.text, warnings
        )

    def decide(self, session: LiveSession, digest: str, decision: str) -> None:
        project = self._tapes.of(session).reviewed
        if project is None or project.digest != digest:
            raise TuiosError("That is not the tape that was last reviewed.", "Review it again.")
        if decision != "once":
            trust.decide(project, trusted=decision == "trust")
        if decision == "never":
            self._tapes.of(session).is_offering = False
            self._tapes.of(session).show_status()
        else:
            self._run(session, project)

    def _active_client(self, session: LiveSession) -> Client | None:
        return Caller(self._daemon, home=session).target(GetWindow())

    def _check_folder(self, session: LiveSession) -> None:
        window, tapes = session.focused if session.clients else None, self._tapes.of(session)
        if window and window.cwd != tapes.folder and not window.pane.running():
            if not tapes.folder and session.created < _DAEMON_STARTED:
                tapes.old_folders = {each.pane.cwd() for each in session.listed()}
            tapes.folder = window.cwd
            tapes.is_offering = self._entered(session, window.pane.cwd())
            tapes.show_status()

    def _entered(self, session: LiveSession, folder: str) -> bool:
        autorun = session.environment.variables.get("TUIOS_TAPE_AUTORUN")
        if autorun not in ("ask", "off", "auto"):
            autorun = session.config.tape.autorun
        try:
            project = None if autorun == "off" else trust.read_project_tape(Path(folder))
            if project is None or project in self._tapes.of(session).ran:
                return False
            if (standing := trust.standing_of(project)) == "denied":
                return False
        except TuiosError as error:
            session.tell(Notice(f"The project tape is not offered. {error}", "warning"))
            return False
        if project not in self._tapes.of(session).noticed:
            self._tapes.of(session).noticed.add(project)
            may_run = autorun == "auto" and folder not in self._tapes.of(session).old_folders
            self._tapes.of(session).start(
                self._offer(session, project, may_run and standing == "trusted")
            )
        return True

    async def _offer(self, session: LiveSession, project: ProjectTape, unasked: bool) -> None:
        client = self._active_client(session)
        if unasked:
            self._run(session, project)
        elif session.config.tape.auto_review and client and not client.is_remote:
            await client.press([], OpenOverlay(overlay="review-tape"))
        else:
            session.tell(
                Notice("This folder has a project tape. To review it:", action="review_tape")
            )

    def _effect(self, project: ProjectTape, tape: Tape) -> str:
        name = _session_name(project, tape)
        if name is None:
            return "It runs in this session."
        if name in self._daemon.sessions:
            return f"Session {name[:80]!r} exists, so it only switches to that."
        return f"It builds the session {name[:80]!r}."

    def _run(self, session: LiveSession, project: ProjectTape) -> None:
        tape, sessions, client = (
            _parse(project),
            self._daemon.sessions,
            self._active_client(session),
        )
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
        self._tapes.of(target).ran.add(project)
        self._tapes.of(target).is_offering = False
        if client:
            client.switch_to(target, sessions)
        if not exists:
            # Its warnings were part of the review.
            player = Player(self._daemon, target, project.folder, client)
            player.tapes.play(lambda: player.play(Tape(tape.steps)))
        target.tell(
            Notice("This is the project's session." if exists else "Running the project tape.")
        )
        self._tapes.of(target).show_status()


def _parse(project: ProjectTape) -> Tape:
    return parse(project.text, PROJECT_TAPE, project=True)


def _session_name(project: ProjectTape, tape: Tape) -> str | None:
    """None for a tape that builds in the session on show."""
    if tape.values("Scope")[-1:] == ["current"]:
        return None
    return [project.folder.name.strip() or "root", *tape.values("Session")][-1]
