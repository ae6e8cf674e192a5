"""The fuzzer's options for tuios: its world, its gestures and its oracles."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from tuios_py.config.presets import PRESETS
from tuios_py.fuzz.tui import Options
from tuios_py.harness import Terminal
from tuios_py.harness.emulators import DEFAULT_EMULATOR

from ..sandbox import Sandbox
from .claims import OWN_TITLES, PAGE_FILE, SECOND_FILE, SESSION, VIEWER_FILE
from .dictionary import gestures
from .endings import ENDINGS, the_other_terminals_leave_cleanly, the_page_leaves_cleanly
from .oracles import SCREEN_ORACLES, VIEWER_ORACLES, Sight
from .page import Page
from .second_client import SecondClient
from .tmux_caller import TmuxCaller
from .viewer import Viewer
from .world import SUBJECT, World

# What a long campaign should reach. The closing count names these even if no run did.
FEATURES = [
    *("second client", "forked second client", "forked reattach", "viewer"),
    *("slow link", "guess shown", "follower", "tmux call", "tmux refusal", "tmux popup"),
    *(
        "web page",
        "web link lost",
        "mouse in the page",
        "reply in its pane",
        "another session",
        "workspace past nine",
    ),
    *("layer:floating", "layer:pinned", "layer:popup", "scratch terminal"),
    *("own cell", *OWN_TITLES, "sidebar", "InboxPage", "Reply", "answer from the inbox"),
    *(f"agent:{state}" for state in ("working", "needs_input", "done", "errored", "idle")),
    *(f"keys:{preset}" for preset in PRESETS),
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
    viewer: Viewer
    tmux: TmuxCaller

    @contextmanager
    def fresh_world() -> Iterator[Mapping[str, str]]:
        nonlocal world, second, page, viewer, tmux
        box = Sandbox(emulator=emulator, timeout=patience)
        try:
            world = World(box, source)
            second, page, viewer = SecondClient(world), Page(world), Viewer(world)
            with closing(page), closing(tmux := TmuxCaller(world)):
                yield box.env
            if reached is not None:
                reached.update(world.reached)
        finally:
            box.close()

    def the_other_clients_take_their_turns(terminal: Terminal) -> None:
        """Apart from the oracles, so that starting a client uses up none of their patience."""
        for client in (second, page, viewer, tmux):
            client.take_turns(terminal)

    def a_viewer_changes_nothing(terminal: Terminal) -> None:
        assert not viewer.changed, f"it changed {', '.join(viewer.changed)}"

    def calls_of_tmux_end_well(terminal: Terminal) -> None:
        assert not (fault := tmux.fault()), fault

    def a_follower_follows(terminal: Terminal) -> None:
        if second.follows and second.terminal and not second.terminal.exit_status:
            Sight(world, second.terminal, SECOND_FILE).a_follower_shows_the_view_that_it_follows()

    def the_web_server_counts_each_input(terminal: Terminal) -> None:
        is_right = not page.catch_up() or page.received == page.sent
        assert is_right, f"it has {page.received} of {page.sent}"

    def look(oracle: Callable[[Sight], None], terminal: Terminal) -> None:
        oracle(Sight(world, terminal))
        for name, other, file in [
            ("second client", second.terminal, SECOND_FILE),
            ("viewer", viewer.terminal if oracle in VIEWER_ORACLES else None, VIEWER_FILE),
        ]:
            if other and not other.exit_status:
                try:
                    other.wait_until_read(timeout=0)
                    oracle(Sight(world, other, file))
                except AssertionError as error:
                    raise AssertionError(f"in the {name}, {error}") from None
        if page.catch_up():
            try:
                oracle(Sight(world, page, PAGE_FILE))
            except AssertionError as error:
                raise AssertionError(f"in the web page, {error}") from None

    def dismiss_others(terminal: Terminal) -> None:
        tmux.close()
        the_other_terminals_leave_cleanly(filter(None, [*viewer.terminals, second.terminal]))

    def end(ending: Callable[[World, Terminal], None], terminal: Terminal) -> None:
        ending(world, terminal)

    of_other_clients = [
        the_other_clients_take_their_turns,
        a_viewer_changes_nothing,
        calls_of_tmux_end_well,
        a_follower_follows,
        the_web_server_counts_each_input,
    ]
    return Options(
        argv=(*SUBJECT, "attach", SESSION),
        # A resize before the dock is drawn could spoil the client's measuring of its host.
        ready="TERMINAL",
        emulator=emulator,
        fresh_state=fresh_world,
        guided=guided,
        dictionary=gestures(options.get("seed", 0)),
        invariants={
            **{_title(each): each for each in of_other_clients},
            **{_title(each): partial(look, each) for each in SCREEN_ORACLES},
        },
        final_checks={
            _title(the_page_leaves_cleanly): lambda _: the_page_leaves_cleanly(page),
            _title(the_other_terminals_leave_cleanly): dismiss_others,
            **{_title(each): partial(end, each) for each in ENDINGS},
        },
        hang_after=patience,
        settle=patience,
        **options,
    )


def _title(oracle: Callable[..., None]) -> str:
    return oracle.__name__.replace("_", " ")
