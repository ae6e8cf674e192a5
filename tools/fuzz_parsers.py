"""Damage valid input to each parser that we wrote. It must give a result or its own error, in
bounded time and memory."""

import math
import resource
import secrets
import signal
import sys
import time
import traceback
from collections.abc import Iterator
from pathlib import Path
from random import Random

import click

from tools.mutation import mutate
from tools.parser_targets import TARGETS, Target
from tuios_py.fuzz.shrink import shrink

CPU_SECONDS = 3.0
_MEMORY = 1 << 30


class TooSlow(BaseException):
    """No Exception, so that no parser takes it for an error of its own."""


def _give_up(*_: object) -> None:
    raise TooSlow


def verdict(target: Target, data: bytes) -> str:
    """Either "read", "refused", or the fault and where it arose."""
    signal.signal(signal.SIGPROF, _give_up)
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    try:
        target.parse(data)
    except target.refusals:
        return "refused"
    except TooSlow:
        return f"over {CPU_SECONDS:g} s of CPU time"
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} at {place.filename}:{place.lineno}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return "read"


def campaign(
    target: Target, seed: int, inputs: float, seconds: float
) -> Iterator[tuple[str, bytes]]:
    random, deadline = Random(seed), time.monotonic() + seconds
    samples = target.samples()
    for sample in samples:
        assert (said := verdict(target, sample)) == "read", f"a sample is {said}: {sample!r}"
    while inputs > 0 and time.monotonic() < deadline:
        inputs -= 1
        data = mutate(random, samples, target.codec)
        yield verdict(target, data), data


def _minimised(target: Target, data: bytes, fault: str) -> bytes:
    deadline = time.monotonic() + 5
    return bytes(shrink(data, lambda part: verdict(target, bytes(part)), fault, deadline=deadline))


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(TARGETS))
@click.option("--seed", type=int, default=lambda: secrets.randbits(32), help="Default: random.")
@click.option("--seconds", default=30.0, help="For each parser.", show_default=True)
@click.option("--inputs", type=int, help="For each parser, in place of a time.")
@click.option("--findings", type=click.Path(path_type=Path), help="Save them in this folder.")
def main(
    names: tuple[str, ...], seed: int, seconds: float, inputs: int | None, findings: Path | None
) -> None:
    """Fuzz the named parsers, or all."""
    if sys.platform == "linux":  # macOS accepts no such limit
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
    failed = False
    for name in names or TARGETS:
        target, counts = TARGETS[name], {"read": 0, "refused": 0}
        limits = (inputs, math.inf) if inputs else (math.inf, seconds)
        for said, data in campaign(target, seed, *limits):
            if said not in counts:
                failed, data = True, _minimised(target, data, said)
                click.echo(f"{name}: {said}, on {len(data)} bytes: {data[:600]!r}")
                if findings:
                    findings.mkdir(parents=True, exist_ok=True)
                    (findings / f"{name}-{seed}-{len(counts) - 1}").write_bytes(data)
            counts[said] = counts.get(said, 0) + 1
        read, refused, *faults = counts.values()
        click.echo(f"{name}: {read} read, {refused} refused, {sum(faults)} faults, seed {seed}")
    sys.exit(failed)


if __name__ == "__main__":
    main()
