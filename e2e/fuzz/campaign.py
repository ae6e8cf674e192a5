"""The fuzzer's options for tuios: its world, its gestures and its oracles."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from tuios_py.fuzz.tui import Options
from tuios_py.harness import Terminal
from tuios_py.harness.emulators import DEFAULT_EMULATOR

from ..sandbox import Sandbox
from .claims import SECOND_FILE
from .dictionary import gestures
from .endings import ENDINGS, the_second_client_leaves_cleanly
from .oracles import SCREEN_ORACLES, Sight
from .second_client import SecondClient
from .world import SUBJECT, World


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

    `reached` counts the runs that have shown each overlay, mode and layout.
    """
    world: World
    second: SecondClient

    @contextmanager
    def fresh_world() -> Iterator[Mapping[str, str]]:
        nonlocal world, second
        box = Sandbox(emulator=emulator, timeout=patience)
        try:
            world = World(box, source)
            second = SecondClient(world)
            yield box.env
            if reached is not None:
                reached.update(world.reached)
        finally:
            box.close()

    def look(oracle: Callable[[Sight], None], terminal: Terminal) -> None:
        second.take_turns(terminal)
        oracle(Sight(world, terminal))
        if second.terminal and second.is_attached:
            try:
                second.terminal.wait_until_read(timeout=0)
                oracle(Sight(world, second.terminal, SECOND_FILE))
            except AssertionError as error:
                raise AssertionError(f"in the second client, {error}") from None

    def dismiss_second(terminal: Terminal) -> None:
        if second.terminal:
            the_second_client_leaves_cleanly(second.terminal)

    def end(ending: Callable[[World, Terminal], None], terminal: Terminal) -> None:
        ending(world, terminal)

    return Options(
        argv=SUBJECT,
        emulator=emulator,
        fresh_state=fresh_world,
        guided=guided,
        dictionary=gestures(),
        invariants={_title(each): partial(look, each) for each in SCREEN_ORACLES},
        final_checks={
            _title(the_second_client_leaves_cleanly): dismiss_second,
            **{_title(each): partial(end, each) for each in ENDINGS},
        },
        hang_after=patience,
        settle=patience,
        **options,
    )


def _title(oracle: Callable[..., None]) -> str:
    return oracle.__name__.replace("_", " ")
