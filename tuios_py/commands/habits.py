"""What somebody who types an unknown command or option most likely wants."""

from collections.abc import Container, Iterable

from tuios_py.errors import nearest

_FROM_TMUX = {
    "attach-session": "attach",
    "kill-pane": "close-window",
    "kill-window": "close-window",
    "last-pane": "focus-window --relative last",
    "last-session": "switch-session --relative last",
    "last-window": "focus-window --relative last",
    "last-workspace": "select-workspace --relative last",
    "display-popup": "popup",
    "respawn-pane": "respawn-window",
    "swap-pane": "swap-window",
    "list-panes": "list-windows",
    "rename-session": "set-session-name",
    "rename-window": "set-window",
    "resize-pane": "grow-window",
    "select-pane": "focus-window",
    "select-window": "select-workspace",
    "switch-client": "switch-session",
}
_NAME_A_SESSION = {"attach", "kill-session", "new", "new-session", "resurrect", "switch-session"}
_TARGETS = {"-w": "-w WINDOW", "-s": "-s SESSION"}


def guess_command(name: str, known: Iterable[str]) -> str | None:
    """A command that ends programs is offered only for a slip of the finger."""
    guess = _FROM_TMUX.get(name) or nearest(name.lower(), known)
    return nearest(name, [guess], cutoff=0.85) if guess and guess.startswith("kill-") else guess


def advice_on_target(command: str, flag: str, flags: Container[str]) -> str:
    """tmux names every target with -t, and a new session with -s. Empty for any other `flag`."""
    if flag in ("-t", "-s") and command in _NAME_A_SESSION:
        return f"Give the name without {flag}."
    ours = [usage for each, usage in _TARGETS.items() if flag == "-t" and each in flags]
    return f"Use {' or '.join(ours)}." if ours else ""
