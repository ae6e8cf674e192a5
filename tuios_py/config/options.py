"""Every option of config.toml. A field here is the option's only declaration.

Validation, the settings page, the flags, the starter file and the manual all read it.
"""

import re
from collections.abc import Mapping
from typing import ClassVar, Literal

from tuios_py.config.notify import Notify
from tuios_py.config.schema import Form, Option, Table, option, options_of
from tuios_py.config.sidebar import Sidebar

NO_ANIMATIONS = "there are no animations"


def _is_one_cell(text: str) -> bool:
    from tuios_py.vt.unicode import char_width, is_control  # most commands never load the core

    return len(text) == 1 and char_width(ord(text)) == 1 and not is_control(ord(text))


def _template(*names: str) -> Form:
    """Safe to give to `str.format` with these names."""
    fields = ["{" + name + "}" for name in names]
    pattern = "|".join([r"[^{}\x00-\x1f\x7f-\x9f]", r"\{\{", r"\}\}", *map(re.escape, fields)])
    return Form(f"text with {', '.join(fields)}", re.compile(f"(?:{pattern})*").fullmatch)


_HEX = "#[0-9a-fA-F]{6}"
_TIME = "(?:[01]?[0-9]|2[0-3]):[0-5][0-9]"
_COLOR = Form("a colour as #RRGGBB", re.compile(_HEX).fullmatch)
_TINT = Form("quiet, border, muted or #RRGGBB", re.compile(f"quiet|border|muted|{_HEX}").fullmatch)
_CELL = Form("one narrow character", _is_one_cell)
_TRACK = Form("one narrow character or none", lambda text: text == "none" or _is_one_cell(text))
_EXTENT = Form('cells or a share, as "100" or "80%"', re.compile("[1-9][0-9]{0,4}%?").fullmatch)
_HOURS = Form("a span as HH:MM-HH:MM", re.compile(f"{_TIME}-{_TIME}").fullmatch)


class Scrollbar(Table):
    style: Literal["thin", "track"] = option("thin", "A thin bar, or a block on a track.")
    tint: str = option("quiet", "The colour of the bar.", form=_TINT)
    thumb: str = option("", "The character of the bar, in place of the style's.", form=_CELL)
    track: str = option("", "The character behind the bar, in place of the style's.", form=_TRACK)


class Appearance(Table):
    theme: str = option("", "The id of a theme. Empty or none keeps your terminal's colours.")
    border_style: Literal[
        "rounded",
        "normal",
        "thick",
        "double",
        "block",
        "outer-half-block",
        "inner-half-block",
        "ascii",
        "hidden",
    ] = option("rounded", "The lines around windows.")
    border_focused_color: str = option("", "The border of the focused window.", form=_COLOR)
    border_unfocused_color: str = option("", "The borders of other windows.", form=_COLOR)
    shared_borders: bool = option(False, "Draw one line between tiles instead of two.")
    zen_mode: Literal["disabled", "always", "mouse"] = option(
        "disabled", "Hide borders always, or while the mouse is still."
    )
    ascii_only: bool = option(False, "Draw borders, buttons and the dock in ASCII.")
    window_title_position: Literal["bottom", "top", "hidden"] = option(
        "bottom", "Which border shows the title. With shared borders it is the top."
    )
    window_title_format: str = option(
        "",
        "What a title shows. Empty is the title, and a shell's folder.",
        form=_template("title", "index", "cwd"),
    )
    hide_window_buttons: bool = option(False, "Hide the minimise, zoom and close buttons.")
    window_button_style: Literal["pill", "dots"] = option("pill", "How window buttons look.")
    window_button_position: Literal["right", "left"] = option("right", "Where window buttons are.")
    zoom_max_width: int = option(
        0, "Centre a zoomed window at this many cells. 0 is the full width.", range=(0, 10_000)
    )
    dockbar_position: Literal["bottom", "top", "hidden"] = option("bottom", "Where the dock is.")
    dock_workspace_tabs: bool = option(True, "Show workspaces as tabs in the dock.")
    dock_workspace_tab_format: str = option(
        "{name}", "What a workspace tab shows.", form=_template("name", "index")
    )
    dock_workspace_tooltip: bool = option(True, "Show a tab's full name under the mouse.")
    close_empty_workspaces: bool = option(
        False,
        "When a workspace's last window goes, take its name away and go to the last one. "
        "Always so with another preset of keys than `tuios`.",
    )
    renumber_workspaces: bool = option(
        False, "When a workspace's last window closes, number the others without gaps."
    )
    dock_pill_caps: bool = option(False, "Give the labels in the dock end caps.")
    session_colors: bool = option(True, "Give each session its own accent colour.")
    show_clock: bool = option(False, "Show the time in the dock.")
    show_cpu: bool = option(False, "Show the CPU load in the dock.")
    show_ram: bool = option(False, "Show the memory in use in the dock.")
    repeat_time: int = option(
        600, "Milliseconds for which a key with repeat needs no leader.", range=(0, 10_000)
    )
    whichkey_enabled: bool = option(True, "After the leader, list the keys that can follow.")
    whichkey_position: Literal["bottom-right", "bottom-left", "top-right", "top-left", "center"] = (
        option("bottom-right", "Where that list of keys appears.")
    )
    click_to_type: Literal["single", "double", "off"] = option(
        "single", "Which click on a pane enters terminal mode."
    )
    mouse: bool = option(
        True, "Use the mouse. Without it your terminal does, unless the focused program asks."
    )
    focus_follows_mouse: bool = option(False, "Focus the window under the mouse.")
    alt_drag: bool = option(True, "Move a window by dragging it with Alt held.")
    copy_on_select: bool = option(True, "Copy a selection when the button is released.")
    word_characters: str = option(
        "@-./_~?&=%+#", "What a double click counts as part of a word, besides letters and digits."
    )
    scrollback_lines: int = option(
        10_000, "Lines of history in a new pane.", range=(100, 1_000_000)
    )
    scroll_lines: int = option(3, "Lines scrolled by one notch of the wheel.", range=(1, 50))
    niri_reverse_scroll: bool = option(False, "Reverse the wheel when it pans scrolling columns.")
    hide_scrollbar: bool = option(False, "Hide the scrollbar.")
    max_fps: int = option(
        60, "The most frames a second for a busy pane.", range=(10, 240), zero_is_default=True
    )
    preferred_shell: str = option(
        "", "The shell of new panes, with any arguments. Empty uses $SHELL."
    )
    shell_integration: bool = option(True, "Have bash, zsh and fish mark their prompts.")
    confirm_quit: bool = option(True, "Ask before a key ends a session in which nothing runs.")
    animations_enabled: bool = option(True, "Animate windows.", no_effect=NO_ANIMATIONS)
    hide_clock: bool = option(False, "Hide the clock whatever show_clock says. Deprecated.")
    scrollbar: Scrollbar = Scrollbar()
    sidebar: Sidebar = Sidebar()

    @property
    def borders(self) -> Literal["own", "shared", "none"]:
        if self.border_style == "hidden" or self.zen_mode == "always":
            return "none"
        return "shared" if self.shared_borders else "own"


class Startup(Table):
    tiled: bool = option(True, "Tile the windows of a new session instead of floating them.")
    layout: Literal["bsp", "master-stack", "scrolling"] = option("bsp", "How windows are tiled.")
    start_in_terminal_mode: bool = option(True, "Start with keys going to the pane.")
    open_default_window: bool = option(
        True, "Give a new session a shell. A detached one always gets it."
    )
    daemon: bool = option(True, "Bare tuios resumes a detached session instead of starting one.")


class Keybindings(Table):
    preset: Literal["tuios", "tmux", "screen", "zellij"] = option(
        "tuios", "Whose keys follow the leader."
    )
    lock: bool = option(False, "Give the pane every key but the leader. On under zellij's keys.")
    leader_twice: Literal["preset", "send", "last-workspace"] = option(
        "preset", "What the leader does after itself."
    )
    repeat: tuple[str, ...] = option((), "Actions whose keys can be pressed again and again.")


class Dock(Table):
    left: tuple[str, ...] = option(
        ("mode", "session", "workspaces", "windows"), "The dock's cells from its left end."
    )
    center: tuple[str, ...] = option((), "Those in its middle.")
    right: tuple[str, ...] = option(("layout", "help"), "Those at its right end.")


class Scratch(Table):
    width: str = option("80%", "The width of a new scratch terminal.", form=_EXTENT)
    height: str = option("80%", "Its height.", form=_EXTENT)


class Clipboard(Table):
    command: str = option(
        "", 'A command that is given each copy on its input. Empty finds one; "none" uses none.'
    )
    pane_writes: bool = option(True, "Let programs in panes set the clipboard with OSC 52.")


class Host(Table):
    title: bool = option(True, "Give your terminal the focused window's title.")
    title_format: str = option(
        "",
        "What that title says. Empty is the window's title alone.",
        form=_template("title", "cwd", "session", "workspace", "workspace_name", "host"),
    )
    folder: bool = option(True, "Tell your terminal the focused pane's folder, by OSC 7.")
    cursor_color: bool = option(True, "Let the focused pane colour the cursor, by OSC 12.")
    predict_echo: bool = option(True, "Through a slow ssh:// link, show typing before its echo.")
    open_command: str = option(
        "",
        'A program that opens the URL put after it. Empty finds one; "none" copies.',
    )
    images: Literal["auto", "kitty", "sixel", "iterm2", "blocks"] = option(
        "auto", "How images are drawn on your terminal. With auto, it is asked."
    )


class AgentStates(Table):
    needs_input: bool = option(True, "Alert when an agent waits for you.")
    errored: bool = option(True, "Alert when an agent fails.")
    done: bool = option(True, "Alert when an agent finishes.")
    idle: bool = option(False, "Alert when an agent goes idle.")
    working: bool = option(False, "Alert when an agent starts work.")


class AgentSounds(Table):
    done: str = option("", "The sound file for a finished agent.")
    needs_input: str = option("", "The sound file for an agent that waits or has failed.")


class AgentAlerts(Table):
    enabled: bool = option(True, "Alert when an agent's state changes.")
    notify: bool = option(True, "Send the alert to your terminal as OSC 9.")
    dock: bool = option(True, "Show the alert in the dock.")
    suppress_focused: bool = option(True, "Do not alert for the focused pane.")
    sound: bool = option(False, "Make a sound.")
    sound_mode: Literal["audio", "bell", "both"] = option("audio", "Which sound.")
    sound_cooldown_seconds: int = option(3, "The least time between sounds.", range=(0, 3600))
    settle_seconds: int = option(2, "How long a state must last to alert.", range=(0, 3600))
    quiet_hours: str = option("", "No alerts in this span, which may cross midnight.", form=_HOURS)
    command: str = option("", "A command to run on each alert.")
    states: AgentStates = AgentStates()
    sounds: AgentSounds = AgentSounds()


def _seconds_shown(default: int, what: str) -> int:
    return option(default, f"Seconds that {what} stays.", range=(1, 3600), zero_is_default=True)


class Notifications(Table):
    duration: int = _seconds_shown(6, "a notice")
    warning_duration: int = _seconds_shown(8, "a warning")
    error_duration: int = _seconds_shown(15, "an error")
    error_sticky: bool = option(True, "Keep an error until Esc is pressed.")
    agent: AgentAlerts = AgentAlerts()


class Hooks(Table):
    word_separator: ClassVar = "-"

    after_new_window: tuple[str, ...] = option((), "Commands to run when a window opens.")
    after_close_window: tuple[str, ...] = option((), "Commands to run when a window closes.")
    after_focus_change: tuple[str, ...] = option((), "Commands to run when the focus moves.")
    after_attach: tuple[str, ...] = option((), "Commands to run when a client attaches.")
    after_detach: tuple[str, ...] = option((), "Commands to run when a client detaches.")
    after_workspace_switch: tuple[str, ...] = option((), "Commands to run on leaving a workspace.")
    after_layout_change: tuple[str, ...] = option((), "Commands to run when the layout changes.")
    after_resize: tuple[str, ...] = option((), "Commands to run when a window is resized.")
    after_command: tuple[str, ...] = option((), "Commands to run when a shell ends a command.")
    after_agent_state: tuple[str, ...] = option((), "Commands to run on an agent's alert.")


class Daemon(Table):
    log_level: Literal["off", "errors", "basic", "messages", "verbose", "trace"] = option(
        "off", "What the daemon logs besides its start, its stop and what goes wrong."
    )
    save_history: bool = option(True, "Save what panes show, and their history, to the disk.")
    agent_autodetect: bool = option(True, "Recognise coding agents by their process names.")
    agent_detect_seconds: int = option(
        2,
        "Negative never looks for agents. Else a pane is looked at when it prints.",
        zero_is_default=True,
    )
    agent_binaries: tuple[str, ...] = option((), "More process names that are agents.")


class Tape(Table):
    autorun: Literal["ask", "off", "auto"] = option("ask", "Whether a project's tape is run.")
    auto_review: bool = option(False, "Open the review of a project's tape without being asked.")


class Tmux(Table):
    shim: bool = option(False, "Have programs in new panes reach tuios when they call tmux.")
    pane_base_index: int = option(
        0, "The number that such a call gives a workspace's first pane.", range=(0, 65_535)
    )


class Debug(Table):
    show_key_events: bool = option(False, "Show keys on the screen as they are typed.")


class Config(Table):
    appearance: Appearance = Appearance()
    startup: Startup = Startup()
    dock: Dock = Dock()
    scratch: Scratch = Scratch()
    clipboard: Clipboard = Clipboard()
    host: Host = Host()
    notifications: Notifications = Notifications()
    notify: Notify = Notify()
    debug: Debug = Debug()
    daemon: Daemon = Daemon()
    hooks: Hooks = Hooks()
    tape: Tape = Tape()
    keybindings: Keybindings = Keybindings()
    tmux: Tmux = Tmux()


OPTIONS: Mapping[str, Option] = {declared.path: declared for declared in options_of(Config())}
