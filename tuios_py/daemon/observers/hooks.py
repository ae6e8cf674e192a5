"""Runs what `[hooks]` asks for. A shell command is told about its event in its environment."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence

from msgspec import Struct

from tuios_py.commands.actions import Action
from tuios_py.commands.events import Event, EventType
from tuios_py.commands.line import parse
from tuios_py.commands.syntax import syntax_of
from tuios_py.commands.verb import Verb
from tuios_py.commands.verbs.agents import AgentState
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.observers.unseen import Queues
from tuios_py.errors import TuiosError
from tuios_py.protocol.frames import Happened, Notice
from tuios_py.shells import Shell

_HOOKS = {
    EventType.WINDOW_CREATED: "after-new-window",
    EventType.WINDOW_CLOSED: "after-close-window",
    EventType.WINDOW_FOCUSED: "after-focus-change",
    EventType.WINDOW_RESIZED: "after-resize",
    EventType.WORKSPACE_SWITCHED: "after-workspace-switch",
    EventType.LAYOUT_CHANGED: "after-layout-change",
    EventType.COMMAND_END: "after-command",
    EventType.CLIENT_ATTACHED: "after-attach",
    EventType.CLIENT_DETACHED: "after-detach",
}
_NOT_APPLICABLE = {
    **dict.fromkeys(["prev_workspace", "width", "height"], 0),
    **dict.fromkeys(["window_id", "window_name", "layout"], ""),
    **dict.fromkeys(["agent_state", "agent_prev_state", "agent_harness", "agent_message"], ""),
}
_MOST_PENDING = 256
# A hook that runs this often with no pause and no input is taken to be setting itself off.
_LONGEST_STREAK = 50
_PAUSE_SECONDS = 2

# Runs command lines in a session, about one of its windows.
RunLines = Callable[[Sequence[str], LiveSession, str], Awaitable[None]]

log = logging.getLogger(__name__)


class _Streak(Struct):
    runs: int = 0
    last_run_at: float = 0


class Hooks:
    def __init__(self, sessions: Sessions, run_lines: RunLines) -> None:
        self._sessions = sessions
        self._run_lines = run_lines
        self._queues = Queues()
        self._tasks: set[asyncio.Task[object]] = set()
        self._streaks: dict[tuple[str, Action], _Streak] = {}  # by session and hook
        sessions.events.listen(_HOOKS, self._take)
        sessions.shared.signals.alerted.connect(self._alerted)

    def _take(self, event: Event) -> None:
        if (session := self._sessions.get(event.session)) is None:
            return
        model = session.model
        id = event.window or model.workspace_at(event.workspace or None).focus or ""
        values: dict[str, object] = {
            name: getattr(event, name) for name in ("prev_workspace", "width", "height", "layout")
        }
        if event.type is EventType.COMMAND_END:
            values["exit_code"] = event.exit_code
        if event.type is EventType.WINDOW_CLOSED:
            values |= {"window_id": id, "window_name": event.title, "workspace": event.workspace}
        elif window := session.windows.get(id):
            values |= _about(window)
        self._fire(session, _HOOKS[event.type], values)

    def _alerted(self, session: LiveSession, window: LiveWindow, previous: AgentState) -> None:
        agent = window.agent
        values = _about(window) | {
            "agent_state": agent.state,
            "agent_prev_state": previous,
            "agent_harness": agent.harness,
            "agent_message": agent.message,
        }
        self._fire(session, "after-agent-state", values, session.config.notifications.agent.command)

    def _fire(
        self, session: LiveSession, hook: str, values: Mapping[str, object], also: str = ""
    ) -> None:
        """Each of `values` becomes a variable: `window_id` is TUIOS_WINDOW_ID."""
        session.settings.refresh()
        # After the frame that shows it.
        asyncio.get_running_loop().call_later(0, session.tell, Happened(hook))
        model = session.model
        common = {"event": hook, "session_id": model.id, "workspace": model.current}
        told = {**_NOT_APPLICABLE, **common, **values}
        window = str(told["window_id"])
        for command in filter(None, [*getattr(session.config.hooks, hook.replace("-", "_")), also]):
            variables = {f"TUIOS_{name.upper()}": str(value) for name, value in told.items()}
            shell = Shell(["/bin/sh", "-c", command], variables)
            self._queues.run(
                f"hook {hook} {command!r}", session.environment.program(window, shell, "")
            )
        # What a hook's own command causes starts no further one, or two could feed each other.
        if asyncio.current_task() not in self._tasks:
            for action in session.settings.current.hook_actions.get(hook, ()):
                if len(self._tasks) < _MOST_PENDING and not self._is_looping(action, session):
                    self._tasks.add(task := asyncio.create_task(self._run(action, session, window)))
                    task.add_done_callback(self._tasks.discard)

    def _is_looping(self, action: Action, session: LiveSession) -> bool:
        """What a program does later cannot be traced to the hook that started it, so count."""
        if not _acts_later(action):
            return False
        now = time.time()
        used_at = max((client.used_at for client in session.clients), default=0)
        self._streaks = {
            key: each
            for key, each in self._streaks.items()
            if now - each.last_run_at < _PAUSE_SECONDS
        }
        streak = self._streaks.setdefault((session.model.id, action), _Streak())
        streak.runs = 1 if used_at > streak.last_run_at else streak.runs + 1
        streak.last_run_at = now
        if streak.runs == _LONGEST_STREAK + 1:
            problem = (
                f"{action.name} ran {_LONGEST_STREAK} times in a row, so it is skipped for now."
            )
            log.warning("%s", problem)
            session.tell(Notice(f"{problem} Does it set itself off?", "warning"))
        return streak.runs > _LONGEST_STREAK

    async def _run(self, action: Action, session: LiveSession, window: str) -> None:
        try:
            if not session.is_closed:
                await self._run_lines(action.lines, session, window)
        except TuiosError as error:
            log.warning("%s failed: %s", action.name, error)
            # The reason goes first, since the dock cuts off the end.
            session.tell(Notice(f"{error} ({action.name})", "failure"))


def _acts_later(action: Action) -> bool:
    """Whether it waits, starts a program or types, and so may cause events from elsewhere."""
    return any(
        line.verb.seconds_to_wait is not Verb.seconds_to_wait
        or any(syntax_of(line.verb).parameters[name].role for name in line.given)
        for line in map(parse, action.lines)
    )


def _about(window: LiveWindow) -> dict[str, object]:
    return {
        "window_id": window.id,
        "window_name": window.label,
        "workspace": window.model.workspace,
    }
