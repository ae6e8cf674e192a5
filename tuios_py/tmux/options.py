"""tmux's options, and what becomes of each here. The shim and the importer both go by this.

An option is one of ours under another name, one that the shim itself obeys, one of mere looks, or
one that can only have the value which says how tuios behaves anyway. Any other is refused.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from tuios_py.tmux.context import Context
from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.model import OPTION, PANE_BASE_INDEX, Pane
from tuios_py.tmux.syntax import integer

_NAMES = {
    "server": """
        backspace buffer-limit codepoint-widths command-alias copy-command default-client-command
        default-terminal editor escape-time exit-empty exit-unattached extended-keys
        extended-keys-format focus-events history-file input-buffer-size message-limit
        prefix-timeout prompt-history-limit set-clipboard terminal-features terminal-overrides
        user-keys variation-selector-always-wide""",
    "session": """
        activity-action assume-paste-time base-index bell-action default-command default-shell
        default-size destroy-unattached detach-on-destroy display-panes-active-colour
        display-panes-colour display-panes-time display-time history-limit initial-repeat-time
        key-table lock-after-time lock-command message-command-style message-line message-style
        mouse prefix prefix2 prompt-cursor-colour prompt-cursor-style renumber-windows repeat-time
        set-titles set-titles-string silence-action status status-bg status-fg status-format
        status-interval status-justify status-keys status-left status-left-length status-left-style
        status-position status-right status-right-length status-right-style status-style
        update-environment visual-activity visual-bell visual-silence word-separators""",
    "window": """
        aggressive-resize automatic-rename automatic-rename-format clock-mode-colour
        clock-mode-style copy-mode-current-match-style copy-mode-mark-style copy-mode-match-style
        copy-mode-position-format copy-mode-position-style copy-mode-selection-style fill-character
        main-pane-height main-pane-width menu-border-lines menu-border-style menu-selected-style
        menu-style mode-keys mode-style monitor-activity monitor-bell monitor-silence
        other-pane-height other-pane-width pane-base-index pane-border-indicators pane-border-lines
        pane-border-status pane-scrollbars pane-scrollbars-position pane-status-current-style
        pane-status-style popup-border-lines popup-border-style popup-style
        session-status-current-style session-status-style tiled-layout-max-columns window-size
        window-status-activity-style window-status-bell-style window-status-current-format
        window-status-current-style window-status-format window-status-last-style
        window-status-separator window-status-style wrap-search xterm-keys""",
    "pane": """
        allow-passthrough allow-rename allow-set-title alternate-screen cursor-colour cursor-style
        pane-active-border-style pane-border-format pane-border-style pane-colours
        pane-scrollbars-style remain-on-exit remain-on-exit-format scroll-on-clear
        synchronize-panes window-active-style window-style""",
}
SCOPES = {name: scope for scope, names in _NAMES.items() for name in names.split()}
SWITCHES = {
    "aggressive-resize", "allow-rename", "allow-set-title", "alternate-screen", "automatic-rename",
    "exit-empty", "exit-unattached", "focus-events", "monitor-activity", "monitor-bell", "mouse",
    "renumber-windows", "scroll-on-clear", "set-titles", "synchronize-panes", "wrap-search",
    "xterm-keys",
}  # fmt: skip
CHOICES = {
    "mode-keys": ["emacs", "vi"],
    "remain-on-exit": ["off", "on", "failed"],
    "set-clipboard": ["off", "external", "on"],
    "status": ["off", "on", "2", "3", "4", "5"],
    "status-keys": ["emacs", "vi"],
    "status-position": ["top", "bottom"],
}
_NUMBERS = {"base-index", "escape-time", "history-limit", "pane-base-index", "repeat-time"}
# It also matches the names of looks from before tmux 2.9, which old files are full of.
LOOKS = re.compile(
    r".*-(style|colours?|[fb]g|attr|lines)|(?!extended-keys).*-format|visual-.*|pane-(border|scroll).*"
    r"|status-(interval|justify|(left|right)(-length)?)|window-status-.*|message-line"
    r"|fill-character|display(-panes)?-time|monitor-(activity|bell)|activity-action"
)
# With their defaults.
OBEYED = {
    "automatic-rename": "on",
    "default-command": "",
    "default-size": "80x24",
    "main-pane-height": "24",
    "main-pane-width": "80",
    "other-pane-height": "0",
    "other-pane-width": "0",
    "pane-base-index": "0",
    "remain-on-exit": "off",
    "synchronize-panes": "off",
}


class Fixed(NamedTuple):
    value: str
    reason: str
    """Why no other will do."""
    also: str = "(?!)"
    """A pattern for other values that come to the same."""

    def allows(self, value: str) -> bool:
        return value == self.value or re.fullmatch(self.also, value, re.DOTALL) is not None


FIXED = {
    "aggressive-resize": Fixed("on", "a workspace has the size of the client that shows it"),
    "allow-rename": Fixed("off", "programs set the titles of windows, not of workspaces"),
    "allow-set-title": Fixed("on", "programs may always set their titles"),
    "alternate-screen": Fixed("on", "programs always get the alternate screen"),
    "base-index": Fixed("1", "workspaces are numbered from 1"),
    "default-terminal": Fixed("xterm-256color", "TERM is xterm-256color", ".*256col.*"),
    "destroy-unattached": Fixed("off", "a session outlives its clients"),
    "detach-on-destroy": Fixed("on", "a client ends with its session"),
    "escape-time": Fixed("25", "Esc waits 25 ms at most", "[0-9]{1,2}"),
    "exit-empty": Fixed("on", "without a session there is nothing to talk to"),
    "exit-unattached": Fixed("off", "the daemon outlives its clients"),
    "extended-keys": Fixed("on", "a program gets the keys that it asks for", "always"),
    "extended-keys-format": Fixed("xterm", "a program gets the keys that it asks for", "csi-u"),
    "focus-events": Fixed("on", "a program gets the focus events that it asks for"),
    "mode-keys": Fixed("vi", "copy mode has the keys of vi"),
    "status-keys": Fixed("emacs", "the prompt has the keys of Emacs"),
    "terminal-features": Fixed("", "", ".*"),
    "terminal-overrides": Fixed("", "", ".*"),
    "window-size": Fixed("latest", "the client used last sets the size"),
    "wrap-search": Fixed("on", "a search always goes round"),
    "xterm-keys": Fixed("on", "keys are always sent as xterm does"),
}


class Ours(NamedTuple):
    path: str
    to_ours: Callable[[str], str] = str
    from_ours: Callable[[str], str] = str


def _switch(path: str) -> Ours:
    return Ours(
        path,
        lambda value: "true" if value == "on" else "false",
        lambda value: "on" if value == "true" else "off",
    )


def _within(least: int, most: int) -> Callable[[str], str]:
    return lambda value: str(min(max(int(value), least), most))


_TITLE_FIELDS = {
    **dict.fromkeys(["S", "session_name"], "session"),
    **dict.fromkeys(["I", "window_index"], "workspace"),
    **dict.fromkeys(["W", "window_name"], "workspace_name"),
    **dict.fromkeys(["T", "pane_title", "pane_current_command"], "title"),
    **dict.fromkeys(["H", "h", "host", "host_short"], "host"),
    "pane_current_path": "cwd",
}


def _title(template: str) -> str:
    """What is not a variable that we have is dropped."""

    def replace(found: re.Match[str]) -> str:
        name = _TITLE_FIELDS.get(found[1] or found[2] or "")
        return f"{{{name}}}" if name else ""

    return re.sub(r"#([A-Zh])|#\{(\w+)\}|#\{.*\}|#\(.*?\)|[{}]", replace, template).strip()


OURS = {
    "default-shell": Ours("appearance.preferred_shell"),
    "history-limit": Ours("appearance.scrollback_lines", _within(100, 1_000_000)),
    "mouse": _switch("appearance.mouse"),
    "renumber-windows": _switch("appearance.renumber_workspaces"),
    "repeat-time": Ours("appearance.repeat_time", _within(0, 10_000)),
    "set-clipboard": Ours(
        "clipboard.pane_writes",
        lambda value: "true" if value == "on" else "false",
        lambda value: "on" if value == "true" else "external",
    ),
    "set-titles": _switch("host.title"),
    "set-titles-string": Ours("host.title_format", _title),
    "status": Ours(
        "appearance.dockbar_position",
        lambda value: "hidden" if value == "off" else "bottom",
        lambda value: "off" if value == "hidden" else "on",
    ),
    "status-position": Ours(
        "appearance.dockbar_position", str, lambda value: value.replace("hidden", "bottom")
    ),
}

# Both of these decide the one option of ours.
OF_THE_DOCK = ("status", "status-position")


def full_name(typed: str) -> str:
    name = re.sub(r"\[\d+\]\Z", "", typed).replace("color", "colour")
    if typed.startswith("@") or name in SCOPES:
        return typed if typed.startswith("@") else name
    names = [each for each in SCOPES if each.startswith(name)]
    if len(names) != 1:
        raise TmuxError(f"{'ambiguous' if names else 'invalid'} option: {typed}")
    return names[0]


def checked(name: str, value: str | None, before: str) -> str:
    """In its one spelling. Without a value, a switch or a choice goes to its other state."""
    if name in SWITCHES:
        if not value:
            return "off" if before == "on" else "on"
        if value.lower() not in ("on", "yes", "1", "off", "no", "0"):
            raise TmuxError(f"bad value: {value}")
        return "on" if value.lower() in ("on", "yes", "1") else "off"
    if choices := CHOICES.get(name):
        if value is None:
            return {choices[0]: choices[1], choices[1]: choices[0]}.get(before, before)
        if value not in choices:
            raise TmuxError(f"unknown value: {value}")
    if value is None:
        raise TmuxError("empty value")
    if name in _NUMBERS:
        if (number := integer(value)) is None or number < 0:
            raise TmuxError(f"value is {'invalid' if number is None else 'too small'}: {value}")
        return str(number)
    if name == "default-size" and not re.fullmatch(r"[0-9]{1,4}x[0-9]{1,4}", value):
        raise TmuxError(f"value is invalid: {value}")
    return value


def in_force(call: Context, name: str, pane: Pane | None) -> str | None:
    """None for one that nobody has set and that means nothing here."""
    if pane and name == "automatic-rename":
        return "off" if pane.window.state.name else "on"
    if pane and name == "synchronize-panes":
        return "on" if "broadcast" in pane.state.modes else "off"
    stored = call.stored(name, pane)
    return default(call, name, pane) if stored is None else stored


def default(call: Context, name: str, pane: Pane | None) -> str | None:
    if pane and name == "default-shell":
        return pane.session.state.shell
    if pane and name == "pane-base-index":
        return pane.session.state.options[PANE_BASE_INDEX]
    if pane and name == "prefix":
        from tuios_py.tmux.keys import name_of

        return name_of(pane.session.state.leader)
    if pane and name in OURS:
        from tuios_py.commands.verbs.options import GetOption

        found = call.do(GetOption(session=pane.session.name, key=OURS[name].path))
        is_own = f"{OPTION}session.{name}" in pane.session.metadata  # which is no default
        return OURS[name].from_ours(found.default if is_own else found.value)
    return FIXED[name].value if name in FIXED else OBEYED.get(name)
