"""Find tapes, and play many of them, or one many times, side by side."""

import os
import time
from collections import Counter, deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import click

from tuios_py.cli.tuitest import flags
from tuios_py.harness.interrupts import raise_if_interrupted
from tuios_py.harness.media import file_stem, recording, write_file
from tuios_py.harness.report.failure import failure_html
from tuios_py.harness.report.results import Result
from tuios_py.harness.tape import Player, Tape, TapeError, load_tape
from tuios_py.harness.tape.parser import included_files, starts_no_program

# How far the other jobs may run ahead of a slow tape, whose line has to be printed first.
_MOST_QUEUED = 1024


def find_tapes(paths: Sequence[str], pattern: str) -> list[str]:
    """The files named and the tapes in the folders named, except those that are only included."""
    names = [
        name for path in paths for name in (_in_folder(path) if Path(path).is_dir() else [path])
    ]
    by_file = {os.path.realpath(name): name for name in reversed(names)}
    names = [name for name in dict.fromkeys(names) if by_file[os.path.realpath(name)] == name]
    if len(names) > 1:
        parts = {os.path.realpath(part) for name in names for part in included_files(name)}
        names = [n for n in names if not (os.path.realpath(n) in parts and starts_no_program(n))]
    return [name for name in names if fnmatchcase(name.lower(), f"*{pattern.lower()}*")]


def _in_folder(folder: str) -> list[str]:
    """Hidden names are passed over, and with them .tuios.tape, which is in another language."""

    def refuse(error: OSError) -> None:
        raise TapeError(f"cannot read {error.filename}: {error.strerror}")

    found = []
    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if name[0] != "." and name != "node_modules"]
        found += [Path(parent, name) for name in files if name[0] != "." and name.endswith(".tape")]
    return [str(path) for path in sorted(found)]


@dataclass
class Outcome:
    """All the runs of one tape. The error is that of the first that failed."""

    name: str
    runs: int = 0
    seconds: float = 0.0
    kind: str = "ok"
    error: str = ""
    html: str = ""
    causes: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Outcome") -> None:
        self.runs, self.seconds = self.runs + other.runs, self.seconds + other.seconds
        self.causes += other.causes
        self.html = self.html or other.html
        if not self.error:
            self.kind, self.error = other.kind, other.error

    def fail(self, error: Exception) -> None:
        self.kind, self.error = flags.kind_of(error), str(error)
        self.causes[self.error.partition("\n")[0]] += 1

    def tally(self) -> str:
        lines = [f"{count:>5} x {cause}" for cause, count in self.causes.most_common()]
        return "\n".join([*lines, f"{self.causes.total()} of {self.runs} runs failed"])

    def result(self) -> Result:
        if not self.error:
            return Result(self.name, "passed", self.seconds)
        detail = f"{self.error}\n{self.tally()}" if self.runs > 1 else self.error
        return Result(self.name, "failed", self.seconds, detail, self.html)


@dataclass
class Suite:
    options: dict[str, Any]
    """The Player's."""
    repeat: int
    jobs: int
    verbose: bool
    with_html: bool
    recordings: dict[str, Path]
    """For a suffix, the file to save the run in; with `is_one_tape` false, the folder."""
    is_one_tape: bool
    _has_failed: set[str] = field(default_factory=set)

    def play(self, names: Sequence[str]) -> Generator[Outcome, None, None]:
        """Each tape's outcome, in order, as soon as it is known."""
        whole = None
        for turn, is_last in self._turns(names):
            if whole:
                whole.add(turn)
            else:
                whole = turn
            if is_last:
                yield whole
                whole = None

    def _turns(self, names: Sequence[str]) -> Iterator[tuple[Outcome, bool]]:
        pool = ThreadPoolExecutor(self.jobs)
        queued: deque[tuple[Future[Outcome], bool]] = deque()
        try:
            for name in names:
                tape = _load(name)
                count = 1 if isinstance(tape, TapeError) else self.repeat
                for turn in range(count):
                    raise_if_interrupted()
                    queued.append((pool.submit(self._once, name, tape, turn), turn == count - 1))
                    if len(queued) > _MOST_QUEUED:
                        future, is_last = queued.popleft()
                        yield future.result(), is_last
            for future, is_last in queued:
                yield future.result(), is_last
        finally:
            pool.shutdown(cancel_futures=True)

    def _once(self, name: str, tape: Tape | TapeError, turn: int) -> Outcome:
        outcome, started = Outcome(name, runs=1), time.monotonic()
        if isinstance(tape, TapeError):
            outcome.fail(tape)
            return outcome
        is_first_failure = False
        options = {**self.options, "on_output": lambda data: self._log("<", data)}
        with Player(**options, saves_media=turn == 0) as player:
            try:
                player.play(tape, name, lambda command: self._log(">", command))
            except flags.FAILURES as error:
                outcome.fail(error)
                is_first_failure = name not in self._has_failed
                self._has_failed.add(name)
                if is_first_failure and self.with_html:
                    outcome.html = failure_html(error, player.traces)
        outcome.seconds = time.monotonic() - started
        # Of many runs, the one worth watching is the one that failed.
        if is_first_failure or (turn == self.repeat - 1 and name not in self._has_failed):
            self._save_recordings(name, player)
        return outcome

    def _save_recordings(self, name: str, player: Player) -> None:
        for suffix, path in self.recordings.items() if player.terminals else ():
            file = (
                path
                if self.is_one_tape
                else path / (file_stem(name.removesuffix(".tape")) + suffix)
            )
            write_file(file, recording(player.traces, suffix, player.hidden_intervals))

    def _log(self, direction: str, what: object) -> None:
        if self.verbose:
            click.echo(f"{direction} {what}", err=True)


def _load(name: str) -> Tape | TapeError:
    try:
        return load_tape(name)
    except TapeError as error:
        return error
