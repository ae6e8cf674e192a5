"""What is checked once an iteration's input is over. These oracles use the program up."""

import signal
from collections.abc import Iterable
from contextlib import suppress

from tuios_py.commands.actions import ACTIONS
from tuios_py.harness import ProgramExited, Screen, Terminal, WaitTimeout
from tuios_py.saved.store import Store
from tuios_py.wm import Rect

from .claims import FILE, Claims
from .dictionary import ESCAPE, keystrokes
from .oracles import SCREEN_ORACLES, Sight, agents_of, describe, looks
from .page import Page
from .world import World

# Ends a paste and a drag that the input has left open, and gives the focus back.
_LOOSE_ENDS = b"\x1b[201~\x1b[<35;1;1M\x1b[I"
_DEEPEST_OVERLAY = 8
_LONGEST_REMARK = 2
# A client that starts smaller cannot ask how its host draws clusters, and splits them to be safe.
_LEAST_TO_MEASURE = (6, 4)


def the_other_terminals_leave_cleanly(others: Iterable[Terminal]) -> None:
    """They go first: a fresh client would take their view, and not that of the one it replaces."""
    for other in others:
        if not other.exit_status:
            other.signal(signal.SIGTERM)
        other.wait_for_exit()
        left_on = other.dirty_modes() + other.dirty_termios()
        assert not left_on, f"one left {left_on}\n{other}"


def the_page_leaves_cleanly(page: Page) -> None:
    errors = page.leave()
    assert not errors, f"the server or the page's frontend says:\n{errors}"


def the_frontend_does_not_fail(world: World, terminal: Terminal) -> None:
    report = world.box.socket.with_name("client-crash.log")
    assert not report.exists(), report.read_text(errors="replace")


def reattaching_changes_nothing(world: World, terminal: Terminal) -> None:
    """A fresh client has no past, so it shows what the old one should have shown."""
    if terminal.exit_status:
        return
    try:
        _restore_the_keys(world, terminal)
        before, claims = _come_to_rest(world, terminal)
    except ProgramExited:  # with its last pane
        return
    terminal.send(keystrokes(ACTIONS["detach"]))
    terminal.wait_for_exit()
    cols, rows = map(max, terminal.size, _LEAST_TO_MEASURE)
    fresh = world.attach(claims.scene.session, FILE, (cols, rows))
    world.wait_for_first_paint(fresh, FILE)
    fresh.resize(*terminal.size)
    _, now = _come_to_rest(world, fresh)
    if (claims.origin, claims.pans) != (now.origin, now.pans):
        return  # which part shows on a screen too small for any desk depends on the past

    def difference(fresh: Terminal) -> str:
        passing = [*_passing(claims), *_passing(now)]
        if claims.agents != agents_of(world):  # a state takes a moment to be believed
            passing += _marked(claims)
        return _difference(before, fresh.screen(), passing)

    with suppress(WaitTimeout):
        fresh.wait_for(lambda t: not difference(t))
    assert not (found := difference(fresh)), f"{found}\n{fresh}"
    for window, pane in claims.panes.items():
        if window in now.panes and not (claims.scene.single or pane.scrollback):
            images = now.panes[window].images
            assert pane.images == images, f"a pane had {pane.images}, and now has {images}"


def the_daemon_logs_no_exception(world: World, terminal: Terminal) -> None:
    world.box.stop_daemon()
    log = world.box.daemon_log
    assert "Traceback (most recent call last)" not in log, log


def what_is_saved_can_be_read(world: World, terminal: Terminal) -> None:
    _, faults = Store(world.box.root / "state" / "tuios" / "saved").survey()
    assert not faults, faults


def _restore_the_keys(world: World, terminal: Terminal) -> None:
    """Those that follow are the default ones, which under another preset would reach the pane."""
    if not (claims := world.claims()).has_own_keys:
        world.box.run("set-config", "-s", claims.scene.session, "keybindings.preset", "tuios")
        terminal.wait_for(lambda _: world.claims().has_own_keys, "the default keys")


def _come_to_rest(world: World, terminal: Terminal) -> tuple[Screen, Claims]:
    """Leave every overlay and mode, and return the screen once the other oracles accept it."""
    back_to_the_pane = ESCAPE * _DEEPEST_OVERLAY + keystrokes(ACTIONS["enter_terminal_mode"])
    # Twice: copy mode may be waiting under window mode, where Esc does not reach it.
    terminal.send(_LOOSE_ENDS + back_to_the_pane * 2)
    terminal.wait_until_read()
    world.wait_until_idle()
    with suppress(WaitTimeout):
        terminal.wait_for(lambda _: not world.claims().dock_is_lively, timeout=_LONGEST_REMARK)
    # Claims are noted just before their paint, so the remark may still be on the screen.
    world.wait_until_idle()
    terminal.wait_for_idle()

    def at_rest(terminal: Terminal) -> tuple[Screen, Claims]:
        # One sight for all: claims that were read later could be of a paint that is yet to come.
        sight = Sight(world, terminal)
        for oracle in SCREEN_ORACLES:
            oracle(sight)
        assert sight.claims.typing, "Esc does not lead back to the pane"
        focused = sight.claims.panes.get(sight.claims.scene.focus or "")
        assert not (focused and focused.reading), "Esc does not end copy mode"
        assert not sight.claims.borders_will_rest, "the borders do not come to rest"
        return terminal.screen(), sight.claims

    def gets_there(terminal: Terminal) -> tuple[Screen, Claims] | None:
        with suppress(AssertionError):
            return at_rest(terminal)
        return None

    with suppress(WaitTimeout):
        return terminal.wait_for(gets_there)
    return at_rest(terminal)


def _passing(claims: Claims) -> list[Rect]:
    """The parts of a screen that belong to one client, or to one moment."""
    own = [
        claims.on_host(each.frame)
        for each in claims.scene.placements
        if (status := claims.panes[each.window]).scrollback
        or status.highlights
        or status.reading
        or claims.scene.single  # its pane goes back to its tile's size in between, and redraws
    ]
    return [*claims.covers, *own, *claims.ageing, *[claims.dock] * claims.dock_is_lively]


def _marked(claims: Claims) -> list[Rect]:
    """Where the states of agents show."""
    frames = [claims.on_host(each.frame) for each in claims.scene.placements]
    rails = [Rect(f.x, y, f.width, 1) for f in frames for y in (f.y, f.bottom - 1)]
    tabs = [claims.on_host(Rect(0, 0, claims.size[0], 1))] * claims.scene.single
    return [*rails, *tabs, claims.dock, claims.sidebar]


def _difference(before: Screen, after: Screen, passing: list[Rect]) -> str:
    for y, (old_row, new_row) in enumerate(zip(before.cells, after.cells, strict=True)):
        for x, (old, new) in enumerate(zip(old_row, new_row, strict=True)):
            if old == new or looks(old) == looks(new):
                continue
            # A cover also blanks the other half of a wide character.
            if all(each.intersection(Rect(x - 1, y, 3, 1)).is_empty for each in passing):
                return f"{x},{y} showed {describe(old)}, and now shows {describe(new)}"
    return ""


ENDINGS = [
    the_frontend_does_not_fail,
    reattaching_changes_nothing,
    the_daemon_logs_no_exception,
    what_is_saved_can_be_read,
]
