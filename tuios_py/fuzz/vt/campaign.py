"""Running an oracle over many seeds, and keeping what it finds."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tuios_py.fuzz.vt import selfcheck
from tuios_py.fuzz.vt.case import Case, Size
from tuios_py.fuzz.vt.differential import Differential
from tuios_py.fuzz.vt.dump import spell
from tuios_py.fuzz.vt.generator import TOKENS, generate
from tuios_py.fuzz.vt.image_tokens import with_images
from tuios_py.fuzz.vt.verdict import Oracle, Outcome, Verdict

SELF = "self"
# Seeds that a job takes at a time. Each batch starts its own reference process.
BATCH = 2500


class Plan(NamedTuple):
    against: str = SELF
    size: Size | None = None
    history: int | None = None
    tokens: int = TOKENS


class Result(NamedTuple):
    seed: int
    case: Case
    verdict: Verdict


@contextmanager
def open_oracle(against: str) -> Iterator[Oracle]:
    if against == SELF:
        yield selfcheck.check
    else:
        with closing(Differential(against)) as differential:
            yield differential


def run(plan: Plan, seeds: range, jobs: int = 1) -> Iterator[Result]:
    """A result for each seed, in order."""
    if jobs == 1:
        yield from _judge(plan, seeds)
        return
    length = min(BATCH, len(seeds) // jobs + 1)
    batches = [seeds[at : at + length] for at in range(0, len(seeds), length)]
    pool = ProcessPoolExecutor(jobs)
    try:
        for results in pool.map(partial(_judge_batch, plan), batches):
            yield from results
    finally:
        pool.shutdown(cancel_futures=True)


def judge(plan: Plan, seed: int, oracle: Oracle) -> Result:
    case = generate(seed, plan.size, plan.history, plan.tokens)
    case = oracle.adapt(case) if isinstance(oracle, Differential) else with_images(case, seed)
    return Result(seed, case, oracle(case))


def _judge(plan: Plan, seeds: range) -> Iterator[Result]:
    with open_oracle(plan.against) as oracle:
        for seed in seeds:
            yield judge(plan, seed, oracle)


def _judge_batch(plan: Plan, seeds: range) -> list[Result]:
    return list(_judge(plan, seeds))


def save(result: Result, against: str, folder: Path) -> Path:
    """Write the input and both dumps. Returns the input's path."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{against}-{result.seed}.vt"
    path.write_bytes(result.case.encode())
    path.with_suffix(".got").write_text(spell(result.verdict.ours), encoding="utf-8")
    path.with_suffix(".expected").write_text(spell(result.verdict.theirs), encoding="utf-8")
    return path


class Tally:
    def __init__(self) -> None:
        self.sizes: set[Size] = set()
        self.signatures: dict[Outcome, Counter[str]] = {outcome: Counter() for outcome in Outcome}

    def add(self, result: Result) -> None:
        self.sizes.add(result.case.size)
        self.signatures[result.verdict.outcome][result.verdict.signature] += 1

    def count(self, *outcomes: Outcome) -> int:
        return sum(self.signatures[outcome].total() for outcome in outcomes or Outcome)

    def __str__(self) -> str:
        lines = [f"{self.count()} cases at {len(self.sizes)} sizes"]
        for outcome, signatures in self.signatures.items():
            if count := self.count(outcome):
                lines.append(f"{count:8} {outcome.value} ({count / self.count():.2%})")
                lines += [f"{n:12} {name}" for name, n in signatures.most_common() if name]
        return "\n".join(lines)
