"""Holding our emulator to another."""

from collections.abc import Collection
from contextlib import suppress
from importlib import import_module

from tuios_py.fuzz.vt.case import Case, Size, Step, apply, cut
from tuios_py.fuzz.vt.dump import Dump, Subject
from tuios_py.fuzz.vt.profile import Moment, Profile
from tuios_py.fuzz.vt.verdict import Outcome, Verdict, crashed, differing
from tuios_py.fuzz.vt.worker import ReferenceAborted, Worker, dumps_after

REFERENCES = "ghostty", "tmux", "pyte"

# Printed after each case, to bring out state that no dump shows: an unfinished sequence, the
# charsets, what REP repeats, the tab stops and the saved cursor.
PROBE: list[Step] = [b"mq#", b"\x1b[b", b"\t", b"T", b"\x1b8", b"q#", b"\r\n", b"P"]


class Differential:
    """An oracle. Close it, to end the reference's process."""

    def __init__(self, reference: str) -> None:
        module = import_module(f"tuios_py.fuzz.vt.references.{reference}_profile")
        self.profile: Profile = module.PROFILE
        self._worker = Worker(reference)

    def close(self) -> None:
        self._worker.close()

    def adapt(self, case: Case) -> Case:
        """A generated case without what the reference lacks.

        A reference keeps all its history, which a resize would bring back into view, so none
        follows once ours has filled up.
        """
        steps: list[Step] = []
        terminal, overflowed = case.terminal(), False
        for step in self.profile.implemented(case.steps, terminal):
            if not (overflowed and isinstance(step, Size)):
                steps.append(step)
                with suppress(Exception):  # Judging the case will report it.
                    apply(terminal, step)
                overflowed |= terminal.state.main.history.size >= case.history > 0
        return case.with_steps(steps)

    def __call__(self, case: Case) -> Verdict:
        try:
            probed = case.with_steps(case.steps + self._probe(case))
            counts = sorted({len(case.steps), len(probed.steps)})
            for count, (ours, theirs) in zip(counts, self.both(probed, counts), strict=True):
                if differing(ours, theirs):
                    moment = self._find_parting(case.with_steps(probed.steps[:count]))
                    if name := self.profile.explain(moment):
                        return Verdict(Outcome.EXPLAINED, name, ours, theirs)
                    return Verdict(Outcome.FAILED, moment.signature(), ours, theirs)
        except ReferenceAborted as abort:
            return Verdict(Outcome.ABORTED, str(abort))
        except Exception as error:
            return crashed(error)
        return Verdict()

    def _probe(self, case: Case) -> list[Step]:
        if not self.profile.gaps:
            return PROBE
        steps, terminal = [], case.replay()
        for step in self.profile.implemented(PROBE, terminal):
            steps.append(step)
            apply(terminal, step)
        return steps

    def both(self, case: Case, counts: Collection[int]) -> list[tuple[Dump, Dump]]:
        self._worker.ask(case, counts)
        try:
            ours = dumps_after(Subject(case, self.profile.dumper), case, counts)
        except Exception:
            self._worker.close()
            raise
        pairs = zip(ours, self._worker.answer(), strict=True)
        return [_within(case.history, *pair) for pair in pairs]

    def _last_agreement(self, case: Case, start: int) -> tuple[int, list[str]]:
        """After how many steps the two last agree, and what differs one step later."""
        counts = range(start, len(case.steps) + 1)
        found = [differing(*pair) for pair in self.both(case, counts)]
        agreed = max((at for at, names in enumerate(found[:-1]) if not names), default=0)
        return start + agreed, found[min(agreed + 1, len(found) - 1)]

    def _find_parting(self, case: Case) -> Moment:
        """A difference that healed later must not excuse one that did not, so take the last."""
        count, names = self._last_agreement(case, 0)
        steps = case.steps[:count] + cut(case.steps[count : count + 1], 1)
        if len(steps) > count + 1:
            count, names = self._last_agreement(case.with_steps(steps), count)
        return Moment(case.with_steps(steps[: count + 1]), names)


def _within(limit: int, ours: Dump, theirs: Dump) -> tuple[Dump, Dump]:
    """Without the lines of theirs that our history has no room for."""
    for screen, room in (("main", limit), ("alternate", 0)):
        held, total = (int(dump.get(f"{screen} history", 0)) for dump in (ours, theirs))
        if room <= held < total:
            for y in range(-total, -held):
                theirs.pop(f"{screen} row {y}")
                theirs.pop(f"{screen} flags {y}", "")
            theirs[f"{screen} history"] = str(held)
    return ours, theirs
