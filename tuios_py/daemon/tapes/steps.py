"""The verbs of tapes that stand for no command: typing, waiting, and the tape's own state."""

from collections.abc import Awaitable, Iterable
from contextlib import suppress

from tuios_py.automation import layout
from tuios_py.automation.parser import TYPING_SPEED, Tape
from tuios_py.automation.verbs import FLOATING, PRESS
from tuios_py.commands.actions import Action, lines_for
from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.validation import make_verb
from tuios_py.commands.verbs.options import SetOption
from tuios_py.daemon.clients.pane_input import typing_together
from tuios_py.daemon.commands import templates
from tuios_py.daemon.commands.verbs.panes import pane_to_type_in
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.tapes.player import Player, performs, require_programs
from tuios_py.errors import TuiosError
from tuios_py.input import Key, NamedKey, key_for
from tuios_py.patterns import compile_pattern
from tuios_py.wm import LayoutMode, Rect
from tuios_py.wording import printable, shorten

_MATCH_SECONDS = 5.0
_PROMPT_SECONDS = 5.0
# Sooner than this, a program takes Escape and the next key for one key with Alt.
_AFTER_ESCAPE_SECONDS = 0.06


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
        if not window.is_listed:
            raise TuiosError("Its window has closed.")
        for together in typing_together(player.session, window):
            listener = pane_to_type_in(player.session, together)
            if isinstance(each, Key):
                listener.press(each)
            elif isinstance(each, bytes):
                listener.paste(each)
            else:
                listener.write(each.encode())
        is_escape = isinstance(each, Key) and each.code == NamedKey.ESCAPE
        await player.sleep(max(delay, _AFTER_ESCAPE_SECONDS * is_escape))


# Layouts written out in the tape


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


@performs("PaneLayer")
def set_pane_layer(player: Player, layer: str) -> None:
    if not player.slots:
        raise TuiosError("No pane has been described.", "Put Pane before PaneLayer.")
    player.slots[-1].floating, player.slots[-1].pinned = True, layer == "pinned"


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
    with player.session.seen_by(player.client):
        warnings = templates.apply(player.session, template)
    player.keep_focus()
    for warning in warnings:
        if player.is_playing:  # what follows would be typed in the wrong folder
            raise TuiosError(warning)
        player.warn(warning)


# The app


@performs("TerminalMode", "WindowManagementMode")
async def set_mode(player: Player) -> None:
    """A tape types into the pane in either mode, so it does not matter if no client takes this."""
    with suppress(TuiosError):
        await player.run(player.step.verb.lines)


@performs("Action")
def action(player: Player, action: Action) -> Awaitable[None]:
    return player.run([action.in_tape] if action.in_tape else action.lines)


@performs("Command")
def command(player: Player, line: str) -> Awaitable[None]:
    return player.run(lines_for(line))


@performs("Set")
async def set_config(player: Player, key: str, value: str | float) -> None:
    if key == TYPING_SPEED and not isinstance(value, str):
        player.typing_delay = value
    else:
        await player.execute(make_verb(SetOption, {"key": key, "value": value}))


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
