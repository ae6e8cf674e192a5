"""One trial: set sessions up, play a scenario with faults in it, recover, and check."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from tuios_py.e2e.sandbox import Sandbox

from tools.faults.injector import KILLS, Fault, Injector, Step, processes_of
from tuios_py.harness import Mismatch
from tuios_py.protocol.discovery import dial

_SESSIONS = {"alpha": 1, "beta": 2}
# Longer than a daemon waits before it saves a change.
_QUIET_SECONDS = 0.5


class Outcome(NamedTuple):
    injected: list[Fault]
    steps: list[Step]
    """Those after the last fault."""
    failure: str


class Trial:
    def __init__(self, box: Sandbox, injector: Injector, faults: Sequence[Fault]) -> None:
        self._box, self._injector, self._faults = box, injector, faults
        self._killed: set[str] = set()  # by the scenario itself
        self._saved_text: dict[str, str] = {}
        self._recent_text: dict[str, str] = {}  # which only the death of a daemon may cost
        self._optional: set[str] = set()  # sessions that a fault may catch coming or going
        box.env["SHELL"] = "/bin/sh"
        box.run("start-server")
        for session, count in _SESSIONS.items():
            box.call("new-session", session=session)
            for _ in range(count - 1):
                box.call("new-window", session=session)
        self._before = self._look()
        for session, window, _ in self._before:
            self._saved_text[window] = self._say(session, window, "old", then="seq 40")
        self._wait_until_saved()

    def saving(self) -> None:
        """History grows and is rewritten, and one session comes while another goes."""
        self._optional = {"doomed", "young", "recovered"}
        self._box.call("new-session", session="doomed")
        self._box.wait_until(lambda: len(list(self._box.saved.glob("*/session.json"))) == 3)
        self._injector.arm(self._faults)
        session, window, _ = self._before[-1]
        with suppress(OSError, ValueError, AssertionError):
            self._box.call("send-text", session=session, window=window, text="seq 40\n")
            self._box.call("new-session", session="young")
            self._box.call("set-layout", session=session, rotate=True)
            self._box.call("kill-session", session="doomed")  # which saves at once
            self._box.call("send-text", session=session, window=window, text="seq 40\n")
        self._injector.wait_until_quiet(1 + _QUIET_SECONDS)

    def restoring(self) -> None:
        self._box.cut_power()
        self._killed = {"daemon", "keeper"}
        self._injector.arm(self._faults)
        self._box.run("start-server", code=None)

    def adopting(self) -> None:
        self._box.crash_daemon()
        self._killed = {"daemon"}
        self._injector.arm(self._faults)
        self._box.run("start-server", code=None)

    def handing_over(self) -> None:
        self._print_something_new()
        self._injector.arm(self._faults)
        self._box.run("restart-server", code=None)

    def replacing_the_keeper(self) -> None:
        (keeper,) = processes_of(self._box, "keeper")
        self._killed = {"keeper"}
        self._injector.arm(self._faults)
        keeper.kill()
        self._box.wait_until(lambda: self._injector.steps or self._injector.injected)

    def stopping(self) -> None:
        self._print_something_new()
        self._killed = {"programs"}
        self._injector.arm(self._faults)
        self._box.run("kill-server", code=None)

    def recover(self) -> None:
        """As a user would, by starting tuios until it starts. Each fault may cost one try."""
        self._injector.wait_until_quiet(_QUIET_SECONDS)
        if self._injector.injected:
            self._start_daemon()
            self._injector.wait_until_quiet(_QUIET_SECONDS)
        self._injector.disarm()
        self._start_daemon()

    def check(self) -> None:
        injected = self._injector.injected
        killed = self._killed.union(*(KILLS.get(fault.action, ()) for fault in injected))
        self._resurrect_the_reported()
        after = self._look()
        ids, pids = [row[1] for row in after], [row[2] for row in after]
        _require(len(set(ids)) == len(ids), f"two panes share an id: {after}")
        _require(len(set(pids)) == len(pids), f"two panes share a program: {after}")
        required = [row for row in after if row[0] not in self._optional]
        width = 2 if "programs" in killed or {"daemon", "keeper"} <= killed else 3
        _require(
            [row[:width] for row in required] == [row[:width] for row in self._before],
            f"a session, window or program was lost: {self._before} became {required}",
        )
        for session, window, _ in required:
            text = self._capture(session, window)
            _require(self._saved_text[window] in text, f"saved text was lost:\n{text}")
            if "daemon" not in killed and window in self._recent_text:
                _require(self._recent_text[window] in text, f"recent text was lost:\n{text}")
        _require(not list(self._box.saved.rglob("*set-aside")), "a sound file was set aside")
        self._check_that_it_goes_on(after)

    def _check_that_it_goes_on(self, windows: list[tuple[str, str, int]]) -> None:
        box = self._box
        said = [self._say(session, window, "after") for session, window, _ in windows]
        box.wait_until(
            lambda: self._shells() == {row[2] for row in windows}, "no shell without a pane"
        )
        box.wait_until(lambda: dial(box.socket.with_name("keeper.sock")), "a keeper").close()
        box.wait_until(lambda: len(processes_of(box, "keeper")) == 1, "exactly one keeper")
        self._wait_until_saved(*said)
        box.crash_daemon()
        box.run("start-server")
        _require(self._look() == windows, f"after a crash, {windows} became {self._look()}")

    def _start_daemon(self) -> None:
        for _ in range(len(self._faults) + 1):
            with suppress(OSError, ValueError):
                self._box.call("hello")
                return
            self._box.run("start-server", code=None)
        self._box.call("hello")

    def _resurrect_the_reported(self) -> None:
        """A session may stay on disk if the user is told that it could not be restored."""
        complaints = "Cannot restore|cannot be read|not being saved"
        if re.search(complaints, self._box.daemon_log):
            self._box.wait_until(
                lambda: "not being saved" not in str(self._box.call("list-sessions")), "saving"
            )
            for session in _SESSIONS:
                self._box.call("resurrect-session", session=session)

    def _print_something_new(self) -> None:
        session, window, _ = self._before[-1]
        self._recent_text[window] = self._say(session, window, "recent")

    def _say(self, session: str, window: str, word: str, then: str = ":") -> str:
        """The shell gives the id that it was started with, so this shows crossed wires too."""
        command = f"echo; echo {word}-${{TUIOS_WINDOW_ID%%-*}}.; {then}\n"
        self._box.call("send-text", session=session, window=window, text=command)
        answer = f"{word}-{window[:8]}."
        self._box.wait_until(lambda: answer in self._capture(session, window), repr(answer))
        return answer

    def _wait_until_saved(self, *more: str) -> None:
        texts = [*self._saved_text.values(), *more]
        self._box.wait_until(
            lambda: all(map(self._box.saved_text().__contains__, texts)), "all text to be saved"
        )

    def _shells(self) -> set[int]:
        found = set()
        for process in self._box.processes():
            with suppress(psutil.Error):
                if process.cmdline() == ["/bin/sh"]:
                    found.add(process.pid)
        return found

    def _capture(self, session: str, window: str) -> str:
        pane = self._box.call("capture-pane", session=session, window=window, scrollback=True)
        return str(pane["content"])

    def _look(self) -> list[tuple[str, str, int]]:
        sessions: Any = self._box.call("list-sessions")["sessions"]
        return [
            (session["name"], row["window_id"], row["pid"])
            for session in sessions
            for row in self._box.call("list-windows", session=session["name"])["windows"]
        ]


SCENARIOS: dict[str, Callable[[Trial], None]] = {
    "saving": Trial.saving,
    "restoring": Trial.restoring,
    "adopting": Trial.adopting,
    "handing-over": Trial.handing_over,
    "replacing-the-keeper": Trial.replacing_the_keeper,
    "stopping": Trial.stopping,
}


def run_trial(
    scenario: str, faults: Sequence[Fault], library: Path, tuios: Path | None = None
) -> Outcome:
    box = Sandbox(timeout=30)
    box.tuios = tuios or box.tuios
    injector, failure = Injector(box, library), ""
    try:
        trial = Trial(box, injector, faults)
        SCENARIOS[scenario](trial)
        trial.recover()
        trial.check()
    except Exception as error:
        log = "\n".join(box.daemon_log.splitlines()[-8:])
        failure = f"{type(error).__name__}: {error}\n{log}"
    finally:
        injector.disarm()
        box.crash_daemon()  # quicker than stopping it
        box.close()
        injector.close()
    return Outcome(injector.injected, injector.steps, failure)


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise Mismatch(fault)
