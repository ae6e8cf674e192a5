"""Which commands a restricted connection may use. `tuios mcp` lists them; the daemon checks."""

from typing import Any

from tuios_py.commands.verb import Trait, Verb

# These stay within the session that they name, and the daemon checks a `to_session` too.
# A command that is not listed needs `--scope all`.
_READS = {
    "capture-pane", "explain-agent-detect", "explain-agent-screen", "get-agent-state",
    "get-window", "list-agents", "list-clients", "list-commands", "list-inbox", "list-windows",
    "list-workspaces", "search", "session-info", "wait-for",
}  # fmt: skip
_WRITES = {
    "answer-agent", "arrange-windows", "close-window", "dismiss-agent", "float-window",
    "focus-window", "join-window", "move-divider", "move-window", "new-window", "resize",
    "respawn-window", "restore-window", "resume-agent", "run", "scroll", "select-workspace",
    "send-keys", "send-mouse", "send-text", "set-agent-state", "set-layout", "set-window",
    "set-workspace-name", "show-message", "split-window", "swap-window", "undo-close",
    "zoom-window",
}  # fmt: skip


def is_within_reach(verb: type[Verb[Any]], write: bool, everywhere: bool) -> bool:
    if not everywhere:
        return verb.verb in _READS or (write and verb.verb in _WRITES)
    return verb.cli is not None and (write or Trait.QUERY in verb.traits)
