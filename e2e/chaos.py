"""Kill and restart tuios's own processes at random moments, and check that nothing is lost.

    python -m tuios_py.e2e.chaos [--rounds 200] [--seed 1]

The seed fixes the faults and the pauses before them. Only a sandbox's own processes are killed.
"""

import random
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import click
import psutil

from tuios_py.harness import HarnessError, Mismatch, Terminal
from tuios_py.harness.interrupts import unwind_on_termination

from .sandbox import Sandbox

# Every write ends in the middle of a line, and most of them inside a sequence or a character.
_STREAM = r"""
import itertools, os, random, time
rest = b""
for number in itertools.count():
    line = f"\033[38;5;{number % 256}m{number} 界\033]2;t\a {time.time():.3f}\033[m {number}\n"
    line = line.encode()
    cut = random.randrange(len(line))
    os.write(1, rest + line[:cut])
    rest = line[cut:]
    time.sleep(0.005)
"""
# The number comes twice, so that two lines which a crash has spliced do not pass for one.
_LINE = re.compile(r"(\d+) 界 (\d{10}\.\d{3}) \1")
_SIZES = [(140, 40), (150, 44), (160, 36)]


class Line(NamedTuple):
    number: int
    time: float


class Chaos:
    def __init__(self, box: Sandbox, seed: int) -> None:
        self.faults: Counter[str] = Counter()
        self.losses = [0.0]
        """For each crash, how many seconds of the stream went missing."""
        self.comebacks = [0.0]
        self._box = box
        self._random = random.Random(seed)
        self._round = 0
        self._gaps: set[tuple[Line, Line]] = set()
        self._crash: tuple[float, float] | None = None  # when the daemon started, and died

        vim = [box.require("vim"), "-u", "NONE", "-i", "NONE", "-n", "-N", "notes"]
        box.run("new", "-d", "unseen")
        box.run("new", "-d", "chaos")
        self._clients = [self._attach(), self._attach()]
        self._call("set-window", name="shell")
        for name, command in {"vim": vim, "stream": [sys.executable, "-c", _STREAM]}.items():
            self._call("new-window", name=name, command=command, focus=False)
        self._clients[0].wait_for_text("~")
        self._layout = self._look()
        self._programs = [psutil.Process(row[-1]) for row in self._layout]

    def play_round(self) -> None:
        self._round += 1
        self._crash = None
        time.sleep(self._random.uniform(0, 1.2))
        # Right before the fault, so that after a crash only a redraw can bring it back.
        self._call("send-text", window="vim", text=f"Goline {self._round}.\x1b")
        self._box.wait_until(lambda: f"line {self._round}." in self._capture("vim"), "vim")

        (fault,) = self._random.choices(list(_FAULTS), list(_FAULTS.values()))
        self.faults[fault.__name__.replace("_", " ")] += 1
        try:
            fault(self)
            self._check()
        except (HarnessError, AssertionError, OSError) as error:
            log = "\n".join(self._box.daemon_log.splitlines()[-6:])
            error.add_note(f"in round {self._round}: {fault.__name__}\n{log}")
            raise

    def finish(self) -> None:
        self._call("send-text", window="vim", text=":wq\r")
        self._box.wait_until(lambda: not self._programs[-2].is_running(), "vim to end")
        written = (self._box.cwd / "notes").read_text().split("\n")[1:-1]
        _require(written == [f"line {n + 1}." for n in range(self._round)], "vim lost some input")
        self._box.run("kill-server")
        self._box.wait_until(lambda: not self._box.processes(), "every process to end")

    def kill_the_daemon(self) -> None:
        self._kill_daemon(psutil.Process(self._box.daemon_pid))
        started = time.time()
        for client in self._clients:
            self._wait_until_live(client, started)
        self.comebacks.append(time.time() - started)

    def kill_the_daemon_and_every_client(self) -> None:
        for client in self._clients:
            self._kill_client(client)
        self._kill_daemon(psutil.Process(self._box.daemon_pid))
        time.sleep(self._random.uniform(0, 0.5))
        self._box.run("ls")
        self._clients = [self._attach(), self._attach()]

    def restart_the_daemon(self) -> None:
        self._box.run("restart-server")

    def kill_a_daemon_during_a_restart(self) -> None:
        box, old = self._box, psutil.Process(self._box.daemon_pid)
        kills_old, pause = self._random.random() < 0.5, self._random.uniform(0, 0.6)
        with subprocess.Popen(
            [box.tuios, "restart-server"],
            env=box.env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ):
            new = box.wait_until(lambda: self._successor(old), "the successor")
            time.sleep(pause)
            self._kill_daemon(old if kills_old else new, since=old)

    def kill_a_client(self) -> None:
        self._kill_client(self._clients.pop(self._random.randrange(2)))
        self._clients.append(self._attach())

    def kill_the_keeper(self) -> None:
        old = self._box.keeper
        assert old
        old.kill()
        self._box.wait_until(lambda: self._box.keeper not in (None, old), "a new keeper")

    def _successor(self, old: psutil.Process) -> psutil.Process | None:
        for process in self._box.processes():
            with suppress(psutil.Error):
                if process != old and any("--succeed" in word for word in process.cmdline()):
                    return process
        return None

    def _kill_daemon(self, daemon: psutil.Process, since: psutil.Process | None = None) -> None:
        self._crash = ((since or daemon).create_time(), time.time())
        if daemon in self._box.processes():
            with suppress(psutil.NoSuchProcess):
                daemon.kill()
        self._box.wait_until(lambda: daemon not in self._box.processes(), "the daemon to die")

    def _kill_client(self, client: Terminal) -> None:
        client.signal(signal.SIGKILL)
        client.wait_for_exit()
        client.close()
        self._box.terminals.remove(client)

    def _attach(self) -> Terminal:
        client = self._box.client("attach", "chaos", size=self._random.choice(_SIZES))
        client.wait_for_text("chaos")
        return client

    def _check(self) -> None:
        now = time.time()
        for client in self._clients:
            self._wait_until_live(client, now)
        _require(all(map(psutil.Process.is_running, self._programs)), "a program has ended")
        _require(self._look() == self._layout, f"{self._layout} became {self._look()}")
        self._check_stream(now)
        self._box.wait_until(lambda: f"line {self._round}." in self._capture("vim"), "a redraw")
        client = self._random.choice(self._clients)
        client.type("n=$((n + 1)); echo round-$n.\r")
        client.wait_for_text(f"round-{self._round}.")

    def _wait_until_live(self, client: Terminal, since: float) -> None:
        client.wait_for(lambda t: any(float(at) > since for _, at in _LINE.findall(t.text)))

    def _check_stream(self, until: float) -> None:
        last, junk, gaps = None, False, set()
        for text in self._capture("stream").rstrip("\n").split("\n")[:-1]:
            if not (match := _LINE.fullmatch(text)):
                junk = True
                continue
            line = Line(int(match[1]), float(match[2]))
            if last and (junk or line.number != last.number + 1):
                gaps.add((last, line))
            last, junk = line, False
        _require(last is not None and last.time > until - 1, "the stream has stopped")
        if new := [gap for gap in gaps if not self._is_known(gap)]:
            _require(self._crash is not None, f"the stream has a gap: {new}")
            _require(len(new) == 1, f"one crash left several gaps: {new}")
            assert self._crash
            started, died = self._crash
            self.losses.append(died - max(started, new[0][0].time))
        self._gaps |= gaps

    def _is_known(self, gap: tuple[Line, Line]) -> bool:
        """A resize may wrap a spliced line so that a whole one shows, and move a gap's end."""
        return any(
            all(abs(a.number - b.number) <= 1 for a, b in zip(gap, known, strict=True))
            for known in self._gaps
        )

    def _look(self) -> list[tuple[Any, ...]]:
        fields = ("window_id", "workspace", "focused", "pid")
        return [
            (session["name"], session["id"], *(row[name] for name in fields))
            for session in self._call("list-sessions", session=None)["sessions"]
            for row in self._call("list-windows", session=session["name"])["windows"]
        ]

    def _capture(self, window: str) -> str:
        return str(self._call("capture-pane", window=window, scrollback=True)["content"])

    def _call(self, verb: str, session: str | None = "chaos", **params: object) -> Any:
        return self._box.call(verb, **params, **({"session": session} if session else {}))


_FAULTS: dict[Callable[[Chaos], None], int] = {
    Chaos.kill_the_daemon: 5,
    Chaos.restart_the_daemon: 6,
    Chaos.kill_a_client: 3,
    Chaos.kill_the_daemon_and_every_client: 2,
    Chaos.kill_a_daemon_during_a_restart: 3,
    Chaos.kill_the_keeper: 1,
}


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise Mismatch(fault)


@click.command()
@click.option("--rounds", default=200, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(rounds: int, seed: int) -> None:
    """Kill and restart the daemon, the keeper and clients, and check that nothing is lost."""
    unwind_on_termination()
    with Sandbox(timeout=60) as box:
        chaos = Chaos(box, seed)
        for number in range(1, rounds + 1):
            chaos.play_round()
            if number % 20 == 0:
                click.echo(f"{number} rounds")
        chaos.finish()
    for fault, count in chaos.faults.most_common():
        click.echo(f"{count:4} times: {fault}")
    click.echo("No process or session was lost, and no restart left a gap in the stream.")
    click.echo(f"A crash cost at most {max(chaos.losses):.2f} s of output.")
    click.echo(f"Clients were back after a crash in at most {max(chaos.comebacks):.2f} s.")
    if max(chaos.losses) > 2:
        raise click.ClickException("That is more output than a crash may cost.")


if __name__ == "__main__":
    main()
