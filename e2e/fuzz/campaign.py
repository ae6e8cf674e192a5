"""The fuzzer's options for tuios: its world, its gestures and its oracles."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from tuios_py.fuzz.tui import Options
from tuios_py.harness import Terminal
from tuios_py.harness.emulators import DEFAULT_EMULATOR

from ..sandbox import Sandbox
from .claims import OWN_TITLES, PAGE_FILE, SECOND_FILE, SESSION
from .dictionary import gestures
from .endings import ENDINGS, the_page_leaves_cleanly, the_second_client_leaves_cleanly
from .oracles import SCREEN_ORACLES, Sight
from .page import Page
from .second_client import SecondClient
from .world import SUBJECT, World

# What a long campaign should reach. The closing count names these even if no run did.
FEATURES = [
    *("second client", "web page", "another session", "workspace past nine"),
    *("layer:floating", "layer:pinned", "layer:popup", "scratch terminal"),
    *("own cell", *OWN_TITLES, "sidebar", "InboxPage", "Reply", "answer from the inbox"),
    *(f"agent:{state}" for state in ("working", "needs_input", "done", "errored", "idle")),
    *(f"image:{form}" for form in ("kitty", "sixel", "iterm2", "blocks", "page")),
]


def options_for_tuios(
    *,
    emulator: str = DEFAULT_EMULATOR,
    patience: float = 15,
    guided: bool = False,
    source: Path | None = None,
    reached: Counter[str] | None = None,
    **options: Any,
) -> Options:
    """`patience` is how long tuios may take over anything. See `World` for `source`.

    `reached` counts the runs that have shown each overlay, mode, layout and feature.
    """
    world: World
    second: SecondClient
    page: Page

    @contextmanager
    def fresh_world() -> Iterator[Mapping[str, str]]:
        nonlocal world, second, page
        box = Sandbox(emulator=emulator, timeout=patience)
        try:
            world = World(box, source)
            second, page = SecondClient(world), Page(world)
            with closing(page):
                yield box.env
            if reached is not None:
                reached.update(world.reached)
        finally:
            box.close()

    def look(oracle: Callable[[Sight], None], terminal: Terminal) -> None:
        second.take_turns(terminal)
        page.take_turns(terminal)
        oracle(Sight(world, terminal))
        if second.terminal and second.is_attached:
            try:
                second.terminal.wait_until_read(timeout=0)
                oracle(Sight(world, second.terminal, SECOND_FILE))
            except AssertionError as error:
                raise AssertionError(f"in the second client, {error}") from None
        if page.catch_up():
            try:
                oracle(Sight(world, page, PAGE_FILE))
            except AssertionError as error:
                raise AssertionError(f"in the web page, {error}") from None

    def dismiss_second(terminal: Terminal) -> None:
        if second.terminal:
            the_second_client_leaves_cleanly(second.terminal)

    def end(ending: Callable[[World, Terminal], None], terminal: Terminal) -> None:
        ending(world, terminal)

    return Options(
        argv=(*SUBJECT, "attach", SESSION),
        # A resize before the dock is drawn could spoil the client's measuring of its host.
        ready="TERMINAL",
        emulator=emulator,
        fresh_state=fresh_world,
        guided=guided,
        dictionary=gestures(),
        invariants={_title(each): partial(look, each) for each in SCREEN_ORACLES},
        final_checks={
            _title(the_page_leaves_cleanly): lambda _: the_page_leaves_cleanly(page),
            _title(the_second_client_leaves_cleanly): dismiss_second,
            **{_title(each): partial(end, each) for each in ENDINGS},
        },
        hang_after=patience,
        settle=patience,
        **options,
    )


def _title(oracle: Callable[..., None]) -> str:
    return oracle.__name__.replace("_", " ")
