"""Which agent is in a pane's foreground, and the conversation that it can come back to."""

import logging
import time

import psutil
from msgspec.structs import replace

from tuios_py.agents.conversation import Conversation
from tuios_py.agents.detection import Found, find_agent
from tuios_py.agents.manifests import Library, Manifest
from tuios_py.agents.resuming import conversation_of
from tuios_py.config.options import Daemon
from tuios_py.daemon.core.agent import seconds, variable
from tuios_py.panes.pane import Pane
from tuios_py.processes import members_of, name_of

# A wrapper takes a moment to start its agent, so a new job is looked at on every output.
_START_UP_SECONDS = 2
_MORE_PROGRAMS = {name.strip() for name in variable("BINARIES").split(",") if name.strip()}
_MAY_LOOK = (
    variable("AUTODETECT").lower() not in ("0", "false", "no", "off")
    and seconds("DETECT_SECONDS", 0) >= 0
)

log = logging.getLogger(__name__)
library = Library()
_logged: set[str] = set()


def manifests() -> dict[str, Manifest]:
    found = library.current()
    for problem in set(library.problems) - _logged:
        _logged.add(problem)
        log.warning("%s", problem)
    return found


def may_look(options: Daemon) -> bool:
    return _MAY_LOOK and options.agent_autodetect and options.agent_detect_seconds >= 0


class Foreground:
    def __init__(self) -> None:
        self.found: Found | None = None
        self.conversation: Conversation | None = None
        # It is from before a reboot. Nothing replaces it until an agent here has had a turn.
        self.is_offered = False
        self._running: Conversation | None = None
        self._job: tuple[int | None, str] | None = None
        self._searched: object = None  # the manifests and processes of the last search
        self._started_at = self._looked_at = 0.0

    def identify(self, pane: Pane, running: str, options: Daemon) -> str:
        """The name of the agent, or "". Processes are read only while the answer may change."""
        if not (running and may_look(options)):
            self.found = self._job = self._running = None
            return ""
        now, job = time.monotonic(), (pane.foreground_group, running)
        if job != self._job:
            self._job, self._started_at = job, now
        is_new = now < self._started_at + _START_UP_SECONDS
        is_due = is_new or now >= self._looked_at + options.agent_detect_seconds
        if self.found:
            is_due = now == self._started_at or not psutil.pid_exists(self.found.process.pid)
        if is_due:
            self._looked_at = now
            group = job[0] or pane.pid
            known, members = manifests(), [(pid, name_of(pid)) for pid in members_of(group)]
            if is_new or self.found or (known, members) != self._searched:
                self._searched = known, members
                self._take(find_agent(group, known))
        if self.found:
            return self.found.manifest.id
        return running if running in (*_MORE_PROGRAMS, *options.agent_binaries) else ""

    @property
    def conversation_id(self) -> str:
        """Of the agent that runs now."""
        return self._running.id if self._running else ""

    def take_id(self, id: str) -> None:
        if self._running and id:
            self._running = replace(self._running, id=id)
            self._remember()

    def take_turn(self) -> None:
        if self._running:
            self.is_offered = False
            self._remember()

    def take_input(self) -> None:
        """An agent's exit alone means nothing, since a shutdown ends it too."""
        if self.conversation and not (self.found or self.is_offered) and self.conversation.is_open:
            self.conversation = replace(self.conversation, is_open=False)

    def resume(self, conversation: Conversation | None, is_offered: bool) -> None:
        self.conversation, self.is_offered = conversation, is_offered

    def _take(self, found: Found | None) -> None:
        before, self.found = self.found, found
        if found and before and found.process.pid == before.process.pid:
            return  # it has only renamed itself, which may have wiped its arguments
        self._running = running = conversation_of(found) if found else None
        known = self.conversation
        # After Ctrl+Z and fg, or a restart of the daemon, only we know the id that a hook gave.
        if running and known and running.process == known.process:
            self._running = replace(known, is_open=True)
        self._remember()

    def _remember(self) -> None:
        if self._running and not self.is_offered:
            self.conversation = self._running
