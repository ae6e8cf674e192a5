"""A session over SSH, through a relay of 100 ms each way and 1 Mbit/s."""

import math
import time
from collections.abc import Callable
from statistics import median

from tuios_py.e2e.relay import Relay
from tuios_py.e2e.sandbox import Sandbox
from tuios_py.e2e.ssh import Machine

from bench import workloads
from bench.subjects import HISTORY, Bare, Subject, Tuios, wait_for_prompt
from bench.timing import Readings, time_input
from bench.workloads import COLS, ROWS
from tuios_py.harness import Terminal, WaitTimeout

DELAY_SECONDS = 0.1
BITS_A_SECOND = 1e6
_FLOOD_SECONDS = 3
_FLOODS = {
    "random lines": f"base64 -w {COLS - 2} /dev/urandom",
    "coloured words": "while cat ~/colours; do :; done",
}
_TYPED = "echo abcdefg"
_SIZE = (COLS, ROWS)


def slow_link(subject: Subject) -> Readings:
    def through_sshd(machine: Machine, port: int) -> Terminal:
        command = [machine.box.require(subject.program), *subject.prepare(machine.box, HISTORY)]
        host: Terminal = machine.ssh(port, "-t", *command, size=_SIZE)
        return host

    if not isinstance(subject, Bare):
        yield from _measure("sshd", Machine.start_sshd, through_sshd)
    if isinstance(subject, Tuios):
        yield from _measure("tuios ssh", Machine.serve, lambda m, port: m.ssh(port, size=_SIZE))
        yield from _measure(
            "ssh://", Machine.start_sshd, lambda m, port: m.attach(port, size=_SIZE)
        )


def _measure(
    way: str, serve: Callable[[Machine], int], connect: Callable[[Machine, int], Terminal]
) -> Readings:
    with Sandbox(emulator="ghostty", timeout=30) as box:
        machine = Machine(box)
        with Relay(serve(machine), DELAY_SECONDS, BITS_A_SECOND) as relay:
            host = connect(machine, relay.port)
            wait_for_prompt(host)
            host.wait_for_stable(quiet=2)
            yield f"{way}: most bytes for a typed key", max(_bytes_for(host, key) for key in _TYPED)
            yield f"{way}: echo p50, ms", 1000 * median(_echo(host, key) for key in _TYPED)

            box.write(box.home / "colours", workloads.generate("256-colour words"))
            for name, command in _FLOODS.items():
                host.type(f"\rPS1='@ '; {command}\r")
                time.sleep(_FLOOD_SECONDS)
                assert not _shows_new_prompt(host), f"the flood has ended:\n{host}"
                try:
                    seconds = time_input(host, "\x03", _shows_new_prompt)
                except WaitTimeout:
                    yield f"{way}: Ctrl+C in {name}, s", math.inf
                    return
                yield f"{way}: Ctrl+C in {name}, s", seconds


def _bytes_for(host: Terminal, key: str) -> int:
    before, x = len(host.output), host.cursor.x
    host.type(key)
    host.wait_for(lambda screen: screen.cursor.x == x + 1)
    host.wait_for_stable(quiet=4 * DELAY_SECONDS)  # a guess is drawn again once it is confirmed
    return len(host.output) - before


def _echo(host: Terminal, key: str) -> float:
    x = host.cursor.x
    seconds = time_input(host, key, lambda screen: screen.cursor.x == x + 1)
    time.sleep(DELAY_SECONDS)  # as people type
    return seconds


def _shows_new_prompt(screen: Terminal) -> bool:
    cursor = screen.cursor
    return cursor.x >= 2 and screen.cell(cursor.x - 2, cursor.y).text == "@"
