"""The `tuitest` fixture. pytest loads this through an entry point."""

from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from tuios_py.harness.emulators import DEFAULT_EMULATOR, EMULATORS
from tuios_py.harness.golden import compare_golden
from tuios_py.harness.process import StrPath
from tuios_py.harness.tape import Player, load_tape
from tuios_py.harness.terminal import Terminal

_TERMINALS = pytest.StashKey[list[Terminal]]()


class Tuitest:
    """Starts programs for one test, and ends them when it is over."""

    def __init__(self, folder: Path, emulator: str, update: bool) -> None:
        self._folder, self._emulator, self._update = folder, emulator, update
        self.terminals: list[Terminal] = []

    def spawn(self, argv: Sequence[StrPath], **options: Any) -> Terminal:
        """Start a program. The options are Terminal's."""
        options.setdefault("emulator", self._emulator)
        self.terminals.append(terminal := Terminal(argv, **options))
        return terminal

    def snapshot(self, terminal: Terminal, name: str, *, styled: bool = False) -> None:
        """Compare the screen with testdata/NAME.golden beside the test's file."""
        path = self._folder / "testdata" / f"{name}.golden"
        compare_golden(terminal, path, styled=styled, update=self._update)

    def play(self, tape: StrPath, **options: Any) -> None:
        """Play a tape, named from the test's folder, in the folder that it lies in."""
        path = self._folder / tape
        defaults: dict[str, Any] = {
            "cwd": path.parent,
            "golden_dir": path.parent / "testdata",
            "emulator": self._emulator,
            "update": self._update,
        }
        with Player(**(defaults | options)) as player:
            player.play(load_tape(path), str(path))


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tuitest")
    group.addoption(
        "--tuitest-emulator",
        choices=EMULATORS,
        default=DEFAULT_EMULATOR,
        help="the screen behind the tuitest fixture",
    )
    group.addoption("--tuitest-update", action="store_true", help="rewrite golden files")


@pytest.fixture
def tuitest(request: pytest.FixtureRequest) -> Iterator[Tuitest]:
    """Drive terminal programs through a real PTY: spawn, snapshot and play."""
    option = request.config.getoption
    fixture = Tuitest(request.path.parent, option("tuitest_emulator"), option("tuitest_update"))
    request.node.stash[_TERMINALS] = fixture.terminals
    yield fixture
    for terminal in fixture.terminals:
        terminal.close()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """A plain `assert` that fails shows the screens too."""
    report = yield
    if report.failed:
        report.sections += [("screen", str(each)) for each in item.stash.get(_TERMINALS, [])]
    return report
