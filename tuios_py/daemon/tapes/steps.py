"""The handlers of the commands that automation/verbs.py declares."""

from collections.abc import Awaitable, Iterable
from contextlib import suppress

from tuios_py.automation import layout
from tuios_py.automation.library import LAYOUTS, read_layout
from tuios_py.automation.parser import TYPING_SPEED, Tape
from tuios_py.automation.verbs import FLOATING, PRESS
from tuios_py.commands.actions import Command
from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.verb import Result
from tuios_py.commands.verbs.automation import GetWindow
from tuios_py.commands.verbs.options import SetOption
from tuios_py.commands.verbs.sessions import SessionInfo
from tuios_py.commands.verbs.windows import (
    CloseWindow,
    FocusWindow,
    ListWindows,
    NewWindow,
    SetWindow,
    SplitWindow,
)
from tuios_py.commands.verbs.workspaces import SelectWorkspace, SetLayout
from tuios_py.daemon.clients.pane_input import typing_together
from tuios_py.daemon.commands import templates
from tuios_py.daemon.commands.verbs.panes import pane_to_type_in
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.tapes.player import Player, performs, require_programs
from tuios_py.errors import TuiosError
from tuios_py.input import Key, NamedKey, key_for
from tuios_py.patterns import compile_pattern
from tuios_py.protocol.frames import Level, Notice
from tuios_py.wm import LayoutMode, Rect
from tuios_py.wording import printable, shorten

_MATCH_SECONDS = 5.0
_PROMPT_SECONDS = 5.0
# Sooner than this, a program takes Escape and the next key for one key with Alt.
_AFTER_ESCAPE_SECONDS = 0.06
_OPTIONS = {
    "SetTheme": "theme",
    "SetDockbarPosition": "dockbar_position",
    "SetBorderStyle": "border_style",
}


# Typing and waiting


@performs("Type")
def type_text(player: Player, text: str, enter: str | None) -> Awaitable[None]:
    pieces = list(text) if _delay(player) else [text]
    return _send(player, player.window(), [*pieces, *[key_for("enter")] * bool(enter)])


@performs("Run")
def run(player: Player, text: str) -> Awaitable[None]:
    return type_text(player, text, "Enter")


@performs("Paste")
def paste(player: Player, text: str) -> Awaitable[None]:
    return _send(player, player.window(), [text.encode()])


@performs(PRESS.name)
def press(player: Player, chord: str, count: int | None) -> Awaitable[None]:
    return _send(player, player.window(), [key_for(chord)] * (1 if count is None else count))


@performs("Sleep")
def sleep(player: Player, seconds: float) -> Awaitable[None]:
    return player.sleep(seconds)


@performs("WaitUntilRegex")
async def wait_until_regex(player: Player, source: str, seconds: float | None) -> None:
    window, pattern = player.window(), compile_pattern(source)
    seconds, searched = seconds or _MATCH_SECONDS, None
    shown = printable(f"/{shorten(source)}/")

    def matches() -> bool:
        nonlocal searched
        before, searched = searched, player.screen(window)
        if searched != before and pattern.search(searched):
            return True
        if window.has_ended:
            raise TuiosError(f"Its window ended before anything matched {shown}.")
        return False

    if not await player.wait_until(matches, seconds):
        hint = Hint(detail="If it needs longer, put a timeout such as 2m after the pattern.")
        raise VerbError(ErrorCode.TIMEOUT, f"Nothing matched {shown} within {seconds:g} s.", hint)


def _delay(player: Player) -> float:
    return player.typing_delay if player.step.delay is None else player.step.delay


async def _send(player: Player, window: LiveWindow, inputs: Iterable[str | bytes | Key]) -> None:
    """Text is typed, and bytes are pasted."""
    pane, delay = window.pane, _delay(player)
    # A shell that is still starting echoes its input twice, or throws it away.
    await player.wait_until(
        lambda: pane.was_written_to or player.screen(window).strip() or pane.running(),
        _PROMPT_SECONDS,
    )
    for each in inputs:
        if not player.session.is_listed(window):
            raise TuiosError("Its window has closed.")
        for listener in map(pane_to_type_in, typing_together(window)):
            if isinstance(each, Key):
                listener.press(each)
            elif isinstance(each, bytes):
                listener.paste(each)
            else:
                listener.write(each.encode())
        is_escape = isinstance(each, Key) and each.code == NamedKey.ESCAPE
        await player.sleep(max(delay, _AFTER_ESCAPE_SECONDS * is_escape))


# Windows and workspaces


@performs("NewWindow")
def new_window(player: Player, name: str | None, argv: list[str]) -> Result:
    return player.call(NewWindow, name=name or "", command=argv)


@performs("Split")
def split(player: Player, axis: str) -> Result:
    if player.session.focused is None:
        return player.call(NewWindow)
    player.call(SetLayout, tiling=True)
    return player.call(SplitWindow, direction=str(axis))


@performs("CloseWindow")
def close_window(player: Player, target: str | None) -> None:
    player.call(CloseWindow, window=player.window(target).id)


@performs("RenameWindow")
def rename_window(player: Player, target: str | None, name: str) -> None:
    player.call(SetWindow, window=player.window(target).id, name=name)


@performs("RestoreWindow")
def restore_window(player: Player, target: str | None) -> None:
    model = player.session.model
    minimized = [window.id for window in model.windows_in(model.current) if window.minimized]
    for window in [player.window(target).id] if target else minimized[-1:]:
        player.call(SetWindow, window=window, minimized=False)


@performs("FocusWindow")
def focus_window(player: Player, target: str) -> None:
    player.call(FocusWindow, window=player.window(target).id)


@performs("FocusDirection")
def focus_direction(player: Player, direction: str) -> None:
    player.call(FocusWindow, direction=str(direction))


@performs("Workspace")
def use_workspace(player: Player, number: int) -> None:
    neighbour = player.session.focused
    player.call(SelectWorkspace, workspace=number)
    if player.session.focused is None:
        player.session.open_window(cwd=neighbour.pane.cwd() if neighbour else "")
        # The shell that a new session starts with is not left behind.
        if neighbour and len(player.session.windows) == 2 and templates.is_unused(neighbour):
            player.session.close_window(neighbour)


# Arranging


@performs("EnableTiling", "DisableTiling")
def set_tiling(player: Player) -> None:
    player.call(SetLayout, tiling=player.step.verb.name == "EnableTiling")


@performs("SnapLeft", "SnapRight")
def snap(player: Player) -> None:
    player.call(SetLayout, tiling=False)
    player.act(Command(player.step.verb.action))


@performs("Preselect")
def preselect(player: Player, direction: str) -> None:
    player.act(Command(f"preselect_{direction}"))


@performs("SaveLayout")
def save_layout(player: Player, name: str) -> None:
    template = templates.capture(player.session, name.strip(), player.warn)
    file = LAYOUTS.save(name, layout.encode(template))
    player.session.tell(Notice(f"Saved the layout {file.stem}."))


@performs("LoadLayout")
def load_layout(player: Player, name: str) -> None:
    _apply(player, read_layout(LAYOUTS.find(name), player.warn))


@performs("Pane", "MinimizedPane")
def describe_pane(
    player: Player,
    x: int,
    y: int,
    width: int,
    height: int,
    name: str | None,
    folder: str | None,
    argv: list[str],
) -> None:
    if len(player.slots) == layout.MAX_SLOTS:
        raise TuiosError(f"A layout holds at most {layout.MAX_SLOTS} panes.")
    folder = str(player.path(folder)) if folder else ""
    slot = layout.slot_of(Rect(x, y, width, height), name or "", folder, argv)
    slot.minimized = player.step.verb.name == "MinimizedPane"
    player.slots.append(slot)


@performs("Arrange")
def arrange(
    player: Player, mode: str, width: int | None, height: int | None, focus: int | None
) -> None:
    slots, player.slots = player.slots, []
    for number, slot in enumerate(slots, 1):
        slot.focused = number == focus
    template = layout.Template(windows=slots, screen_width=width or 0, screen_height=height or 0)
    if mode != FLOATING:
        template.auto_tiling, template.layout_mode = True, LayoutMode(mode)
    _apply(player, template)


def _apply(player: Player, template: layout.Template) -> None:
    for warning in templates.apply(player.session, template):
        if player.is_playing:  # what follows would be typed in the wrong folder
            raise TuiosError(warning)
        player.warn(warning)


# The app


@performs("TerminalMode", "WindowManagementMode")
async def set_mode(player: Player) -> None:
    """A tape types into the pane in either mode, so it does not matter if no client takes this."""
    with suppress(TuiosError):
        if waiting := player.act(Command(player.step.verb.action)):
            await waiting


@performs("Action")
def action(player: Player, command: Command) -> Awaitable[None] | None:
    return player.act(command)


@performs("ShowNotification")
def show_notification(player: Player, text: str, level: Level | None) -> None:
    player.session.tell(Notice(printable(shorten(text, 1000)), level or "info"))


@performs("Set", "SetConfig")
def set_config(player: Player, key: str, value: str | float) -> None:
    if key == TYPING_SPEED and not isinstance(value, str):
        player.typing_delay = value
    else:
        player.call(SetOption, key=key, value=value)


@performs(*_OPTIONS)
def set_appearance(player: Player, value: str) -> None:
    set_config(player, _OPTIONS[player.step.verb.name], value)


# The tape itself


@performs("Output")
def output(player: Player, file: str) -> None:
    player.output = player.path(file)


@performs("Require")
def require(player: Player, program: str) -> None:
    require_programs(Tape([player.step]), player.session)


@performs("Source")
def source(player: Player, file: str) -> None:
    """Reading a tape puts in those that it sources, so only `run-command` gets here."""
    raise TuiosError("Source works only in a tape.", "Use: tuios tape exec FILE")


@performs("Session", "Scope", "EnableAnimations", "DisableAnimations", "ToggleAnimations")
def do_nothing(player: Player, *arguments: str) -> None:
    pass


# Questions


@performs("ListWindows")
def list_windows(player: Player) -> Result:
    return player.call(ListWindows)


@performs("GetWindow")
def get_window(player: Player, target: str | None) -> Result:
    return player.call(GetWindow, window=player.window(target).id)


@performs("GetSessionInfo")
def get_session_info(player: Player) -> Result:
    return player.call(SessionInfo)
