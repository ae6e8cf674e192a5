"""What the agents' hooks say, in our terms."""

from collections.abc import Mapping
from typing import Any

from tuios_py.commands.verbs.agents import AgentEvent, AgentState
from tuios_py.wording import printable, shorten

_SHARED: dict[str, AgentState] = {"SessionStart": "idle", "SessionEnd": "none"}
_TURNS: dict[str, AgentState] = {
    "UserPromptSubmit": "working",
    "PermissionRequest": "needs_input",
    "PostToolUse": "working",
    "Stop": "done",
}
# The events that are hooked, by the id of each agent's manifest.
EVENTS: dict[str, dict[str, AgentState]] = {
    "claude-code": _SHARED | _TURNS | {"Notification": "needs_input", "StopFailure": "errored"},
    "codex": {"SessionStart": "idle", **_TURNS},
    "gemini-cli": {
        **_SHARED,
        "BeforeAgent": "working",
        "Notification": "needs_input",
        "AfterTool": "working",
        "AfterAgent": "done",
    },
    "opencode": {
        "session.created": "idle",
        "session.busy": "working",
        "session.idle": "done",
        "session.error": "errored",
        "permission.asked": "needs_input",
        "permission.replied": "working",
        "question.asked": "needs_input",
        "question.replied": "working",
    },
    # Its one hook runs whenever it waits. If that is at a question, the screen tells.
    "aider": {"": "done"},
}
# Other notifications, such as the reminder a minute after a turn, ask nothing.
_ASKING = ("permission_prompt", "elicitation_dialog", "ToolPermission")
_TEXTS = ("message", "last_assistant_message", "prompt_response", "error")


def event_of(harness: str, payload: Mapping[str, Any], at: int) -> AgentEvent | None:
    """None for one that says nothing of the state."""
    name = str(payload.get("hook_event_name", ""))
    state = EVENTS.get(harness, {}).get(name)
    why = str(payload.get("notification_type", ""))
    if state is None or (name == "Notification" and why not in _ASKING):
        return None
    # A subagent's events may come after its parent's turn, but its questions are for the user.
    is_subagent = bool(payload.get("agent_id"))
    if (is_subagent and state != "needs_input") or payload.get("source") == "compact":
        return None
    is_question = name == "question.asked" or why == "elicitation_dialog"
    return AgentEvent(
        harness=harness,
        state=state,
        message="" if state in ("idle", "working") else _message(payload),
        kind=("question" if is_question else "permission") if state == "needs_input" else None,
        conversation="" if is_subagent else str(payload.get("session_id") or ""),
        prompt=printable(" ".join(str(payload.get("prompt", ""))[:60].split()), ""),
        at=payload["at"] if isinstance(payload.get("at"), int) else at,
    )


def _message(payload: Mapping[str, Any]) -> str:
    text = next((payload[key] for key in _TEXTS if isinstance(payload.get(key), str)), "")
    if not text and isinstance(given := payload.get("tool_input"), dict):
        subject = given.get("command") or given.get("file_path") or ""
        text = f"{payload.get('tool_name', '')}: {subject}".strip(": ")
    return printable(shorten(" ".join(text[:2000].split()), 300), "")
