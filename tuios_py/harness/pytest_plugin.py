"""The `tuitest` fixture. pytest loads this through an entry point."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from tuios_py.harness.emulators import DEFAULT_EMULATOR, EMULATORS
from tuios_py.harness.errors import HarnessError, Mismatch
from tuios_py.harness.media import save_casts, write_file
from tuios_py.harness.process import StrPath
from tuios_py.harness.report.failure import failure_html
from tuios_py.harness.report.page import render_report
from tuios_py.harness.report.results import Result
from tuios_py.harness.snapshots import expect_snapshot
from tuios_py.harness.tape import Player, load_tape
from tuios_py.harness.terminal import Terminal

__tracebackhide__ = True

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

    def snapshot(self, terminal: Terminal, name: str, **options: Any) -> None:
        """Compare with testdata/NAME.golden beside the test. The options are expect_snapshot's."""
        path = self._folder / "testdata" / f"{name}.golden"
        expect_snapshot(terminal, path, **{"update": self._update, **options})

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
            try:
                player.play(load_tape(path), str(path))
            finally:
                self.terminals += player.terminals
                for terminal in player.terminals:
                    terminal.end_was_judged = True  # by the tape, if it cares


class _Reporter:
    """Collects results where pytest prints them, which under xdist is not where they ran."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._results: dict[str, Result] = {}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        earlier = self._results.get(report.nodeid, Result(report.nodeid, "passed", 0))
        result = replace(earlier, seconds=earlier.seconds + report.duration)
        if report.failed and earlier.status != "failed":
            html = getattr(report, "tuitest_html", "")
            result = replace(result, status="failed", detail=report.longreprtext, html=html)
        elif report.skipped:
            reason = (
                report.longrepr[2] if isinstance(report.longrepr, tuple) else "expected to fail"
            )
            result = replace(result, status="skipped", detail=reason)
        self._results[report.nodeid] = result

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._results[report.nodeid] = Result(report.nodeid, "failed", 0, report.longreprtext)

    def pytest_sessionfinish(self) -> None:
        write_file(self._path, render_report("pytest", [*self._results.values()]))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.write_sep("-", f"tuitest report: {self._path}")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tuitest")
    group.addoption(
        "--tuitest-emulator",
        choices=EMULATORS,
        default=DEFAULT_EMULATOR,
        help="the screen behind the tuitest fixture",
    )
    group.addoption("--tuitest-update", action="store_true", help="rewrite golden files")
    group.addoption("--tuitest-report", metavar="FILE", help="write an HTML report")
    group.addoption("--tuitest-casts", metavar="DIR", help="save each terminal as an asciicast")


def pytest_configure(config: pytest.Config) -> None:
    if (name := config.getoption("tuitest_report")) and not hasattr(config, "workerinput"):
        path = config.invocation_params.dir / name
        try:
            write_file(path, b"")
        except HarnessError as error:
            raise pytest.UsageError(str(error)) from None
        config.pluginmanager.register(_Reporter(path))


@pytest.fixture
def tuitest(request: pytest.FixtureRequest) -> Iterator[Tuitest]:
    """Drive terminal programs through a real PTY: spawn, snapshot and play."""
    option = request.config.getoption
    fixture = Tuitest(request.path.parent, option("tuitest_emulator"), option("tuitest_update"))
    request.node.stash[_TERMINALS] = fixture.terminals
    yield fixture
    for terminal in fixture.terminals:
        terminal.close()
    if folder := option("tuitest_casts"):
        traces = [terminal.trace for terminal in fixture.terminals]
        save_casts(request.config.invocation_params.dir / folder, request.node.nodeid, traces)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """A crash also makes text go away, so it must not pass unless the test knows of it."""
    yield
    for terminal in item.stash.get(_TERMINALS, []):
        if terminal.is_leaving():
            with suppress(Mismatch):
                terminal.wait_for_idle()
        exited_well = terminal.exit_status and terminal.exit_status.code == 0
        if exited_well and not terminal.end_was_judged and (crash := terminal.crash()):
            advice = "If it is meant to, check terminal.crash() or wait_for_exit()."
            raise Mismatch(f"the program crashed with {crash}\n{advice}")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """A failure shows each screen once, also where a plain `assert` has failed."""
    report = yield
    if not report.failed:
        return report
    terminals, error = item.stash.get(_TERMINALS, []), call.excinfo.value if call.excinfo else None
    report.sections += [("screen", str(each)) for each in terminals if not each.is_shown_in(error)]
    # With CI set or -vv, the closing summary would repeat the whole message.
    summary = getattr(report.longrepr, "reprcrash", None)
    if summary and isinstance(error, Mismatch | HarnessError):
        summary.message = summary.message.partition("\n")[0]
    if item.config.getoption("tuitest_report"):
        # xdist carries a report's extra attributes over to the main process.
        vars(report)["tuitest_html"] = failure_html(error, [each.trace for each in terminals])
    return report
