"""Runs the command of one of the user's cells: once, on a timer, on events or as it streams."""

import asyncio
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from subprocess import DEVNULL, PIPE
from typing import Any

from tuios_py.config import paths
from tuios_py.config.dock import CUSTOM, Cell
from tuios_py.errors import TuiosError
from tuios_py.ui.core.frontend import Frontend
from tuios_py.wording import ending, printable, shorten

_PATIENCE_SECONDS = 3
_MOST_FAILURES = 5
_LONGEST_LINE = 4096
_CHUNK = 1 << 16
# Between two runs, or two reads, so that no flood of events or of output can busy the frontend.
_REST_SECONDS = 0.05
_RESTART_SECONDS = 1
# The statuses of a shell that cannot find or run a program.
_NOT_RUNNABLE = (126, 127)


class _Failure(TuiosError):
    def __init__(self, problem: str, is_lasting: bool) -> None:
        super().__init__(problem)
        self.is_lasting = is_lasting


class Runner:
    def __init__(self, frontend: Frontend, name: str, cell: Cell) -> None:
        self.cell = cell
        self._frontend, self._name = frontend, name
        self._failures = 0
        self._reports = False
        self._has_complained = False
        self._wanted = asyncio.Event()
        self._task = asyncio.create_task(self._keep_running())
        self._clicks: set[asyncio.Task[None]] = set()

    def refresh(self, reports: bool = False) -> None:
        """With `reports`, any failure is shown. One that streams is started again."""
        self._failures, self._reports = 0, self._reports or reports
        self._wanted.set()
        if self.cell.streams:
            self._task.cancel()
            self._task = asyncio.create_task(self._keep_running())

    def follow_pane(self) -> None:
        """The focus or its folder has changed. That is known only a moment after a `cd` ends."""
        is_about_pane = {"after-command", "after-focus-change"}.intersection(self.cell.events)
        if is_about_pane or self._failures >= _MOST_FAILURES:
            self.refresh()

    def stop(self) -> None:
        self._task.cancel()
        self._show(b"")

    def click(self, button: str) -> None:
        if self.cell.action:
            self._frontend.run(self.cell.action)
        elif self.cell.on_click:
            self._clicks.add(task := asyncio.create_task(self._run_click(button)))
            task.add_done_callback(self._clicks.discard)

    async def _keep_running(self) -> None:
        while True:
            self._wanted.clear()
            try:
                await (self._stream() if self.cell.streams else self._read_once())
                self._failures = 0
            except _Failure as failure:
                self._failures += 1
                self._show(b"")
                # To fail is how a command hides its cell, so only a fault in it is worth a word.
                if self._reports or (failure.is_lasting and not self._has_complained):
                    self._has_complained = True
                    self._frontend.notices.say(f"{CUSTOM}{self._name} {failure}", "failure")
            self._reports = False
            await asyncio.sleep(_REST_SECONDS)
            pause = _RESTART_SECONDS if self.cell.streams else self.cell.seconds
            with suppress(TimeoutError):
                async with asyncio.timeout(pause if self._failures < _MOST_FAILURES else None):
                    await self._wanted.wait()

    async def _read_once(self) -> None:
        process = await self._start(self.cell.command, stdout=PIPE, stderr=PIPE)
        try:
            with _ending(process):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    output, errors = await asyncio.gather(
                        *map(_start_of, (process.stdout, process.stderr))
                    )
                    status = await process.wait()
        except TimeoutError:
            raise _Failure(f"did not finish in {_PATIENCE_SECONDS} seconds.", True) from None
        if status:
            said = errors.decode(errors="replace").strip().partition("\n")[0]
            problem = ending(status) + (f": {printable(shorten(said, 200))}" if said else ".")
            raise _Failure(problem, status in _NOT_RUNNABLE)
        self._show(output.partition(b"\n")[0])

    async def _stream(self) -> None:
        process = await self._start(self.cell.command, stdout=PIPE, stderr=DEVNULL)
        assert process.stdout
        with _ending(process):
            unfinished = b""
            while chunk := await process.stdout.read(_CHUNK):
                *lines, unfinished = (unfinished[:_LONGEST_LINE] + chunk).rsplit(b"\n", 2)
                if lines:
                    self._show(lines[-1])
                await asyncio.sleep(_REST_SECONDS)
            status = await process.wait()
        if status:
            raise _Failure(f"{ending(status)}.", status in _NOT_RUNNABLE)
        await self._wanted.wait()  # it has said all that it had to

    async def _run_click(self, button: str) -> None:
        """In the shell's background, so that what it opens outlives this client."""
        with self._frontend.showing_errors():
            script = 'sh -c "$TUIOS_ON_CLICK" & wait $!'
            variables = {"TUIOS_CLICK_BUTTON": button, "TUIOS_ON_CLICK": self.cell.on_click}
            process = await self._start(script, variables, stdout=DEVNULL, stderr=DEVNULL)
            if status := await process.wait():
                self._frontend.notices.say(f"on-click of {self._name} {ending(status)}.", "failure")
            if not self.cell.streams:
                self.refresh()

    async def _start(
        self, script: str, more: dict[str, str] | None = None, **streams: Any
    ) -> asyncio.subprocess.Process:
        frontend, state = self._frontend, self._frontend.state
        # A client in a pane has inherited those of that pane.
        variables = {
            k: v for k, v in os.environ.items() if k not in ("TUIOS_PANE_ID", "TUIOS_WINDOW_ID")
        }
        variables |= {"TUIOS_DOCK_COMPONENT": self._name, **(more or {})}
        variables["TUIOS_SESSION"] = state.scene.session if state.scene else ""
        folder = None
        if not frontend.link.is_remote:
            variables["TUIOS_SOCKET"] = str(paths.socket_path())
            if label := state.label(state.focus or ""):
                variables |= {"TUIOS_ACTIVE_PANE_ID": label.id, "TUIOS_ACTIVE_PANE_CWD": label.cwd}
                folder = label.cwd
        try:
            # The shell changes folder, since a slow mount would otherwise hold up our own loop.
            return await asyncio.create_subprocess_shell(
                f'cd "$TUIOS_ACTIVE_PANE_CWD" 2>/dev/null; {script}' if folder else script,
                env=variables,
                stdin=DEVNULL,
                start_new_session=True,
                **streams,
            )
        except (OSError, ValueError) as error:
            raise _Failure(f"cannot start: {error}.", True) from None

    def _show(self, line: bytes) -> None:
        readings, key = self._frontend.state.readings, CUSTOM + self._name
        text = line[:_LONGEST_LINE].decode(errors="replace").rstrip()
        if text != readings.get(key, ""):
            readings.pop(key, None)
            readings.update({key: text} if text else {})
            self._frontend.desktop.redraw()


@contextmanager
def _ending(process: asyncio.subprocess.Process) -> Iterator[None]:
    """If it is given up on, all that it has started ends too."""
    try:
        yield
    except BaseException:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
        raise


async def _start_of(stream: asyncio.StreamReader | None) -> bytes:
    """The rest is read too, or the command would wait for us."""
    kept = b""
    while stream and (chunk := await stream.read(_CHUNK)):
        if len(kept) < _LONGEST_LINE:
            kept += chunk
        else:
            await asyncio.sleep(_REST_SECONDS)
    return kept
