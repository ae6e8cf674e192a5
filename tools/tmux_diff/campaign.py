"""Runs a sequence on both servers, and compares them after each step.

After a declared difference in sizes tmux is given ours, so that every step starts from the same
state. After any other declared one the sequence ends.
"""

import random
import re
import shlex
import time
from collections import Counter
from typing import NamedTuple

from tuios_py.fuzz.shrink import shrink

from .differences import ALL, DECLARED, Outcome
from .generator import Generator

_ASPECTS = {
    "structure": lambda row: (*row[:5], row.id, row.number, row.marked, row.title),
    "focus": lambda row: (row.is_current, row.is_active, row.zoomed),
    "history": lambda row: (row.was_current, row.was_active),
    "geometry": lambda row: row[-4:],
}
_TYPING = "send-keys paste-buffer"
_PATIENCE = 2.0


class Failure(NamedTuple):
    steps: list
    aspect: str
    ours: object
    theirs: object

    def __str__(self):
        calls = [
            f"{f'TMUX_PANE={s.inside} ' * bool(s.inside)}{shlex.join(s.words)}" for s in self.steps
        ]
        ends = [f"{self.aspect}:", f"  tuios {self.ours}", f"  tmux  {self.theirs}"]
        return "\n".join([*calls, *ends])


class Campaign:
    def __init__(self, ours, theirs):
        self.ours, self.theirs = ours, theirs
        self.counts = Counter()

    def try_seed(self, seed, length):
        """Returns the failure, shrunk, if there is one."""
        generator = Generator(random.Random(seed))
        failure = self._run(
            lambda rows: generator.step(rows) if rows else generator.first(), length
        )
        if not failure:
            return None
        counts = self.counts.copy()
        steps = shrink(failure.steps, self._aspect_of, failure.aspect, simplify=_simpler, budget=60)
        failure, self.counts = self.replay(steps) or failure, counts
        return failure

    def replay(self, steps):
        remaining = iter(steps)
        return self._run(lambda _: next(remaining), len(steps))

    def _aspect_of(self, steps):
        # Without a session, tmux answers as its server happens to start or to stop.
        failure = steps and steps[0].words[0] == "new-session" and self.replay(steps)
        return failure and failure.aspect

    def _run(self, next_step, length):
        self.ours.begin()
        self.theirs.begin()
        steps, rows = [], []
        for _ in range(length):
            steps.append(step := next_step(rows))
            outcome = Outcome(step, rows, *self.ours.step(step), *self.theirs.step(step))
            self.counts["steps"] += 1
            self.counts["steps that tmux refused"] += bool(outcome.their_reply.errors)
            outcome = outcome._replace(**self._align_history(outcome))
            for aspect, ours, theirs in self._differences(outcome):
                outcome = outcome._replace(ours=ours)
                declared = (
                    d for d in DECLARED if aspect in d.aspects.split() and d.applies(outcome)
                )
                if not (known := next(declared, None)):
                    return Failure(steps, aspect, ours, theirs)
                self.counts[known.reason] += 1
                if aspect != "geometry" or known.aspects == ALL or not self._align_sizes(outcome):
                    self.counts["sequences that a declared difference ended"] += 1
                    return None
                break
            if not (rows := outcome.rows):
                break
        return None

    def _differences(self, outcome):
        if outcome.reply != outcome.their_reply:
            yield "reply", outcome.reply, outcome.their_reply
        for aspect, part in _ASPECTS.items():
            ours, theirs = (
                [part(row) for row in rows] for rows in (outcome.rows, outcome.their_rows)
            )
            if ours != theirs:
                yield aspect, ours, theirs
        if outcome.has(_TYPING):
            yield from self._texts(outcome.rows)

    def _texts(self, rows):
        """The echo takes its time, so they have a while to agree."""
        words = [word for row in rows for word in ("capture-pane", "-pJS-", "-t", row.id, ";")]
        deadline, pause = time.monotonic() + _PATIENCE, 0.001
        while True:
            time.sleep(pause := pause * 2)
            ours, theirs = (
                re.sub(r"\s*\n", "\n", each.ask(*words)) for each in (self.ours, self.theirs)
            )
            if ours == theirs:
                return
            if time.monotonic() > deadline or "[respawned]" in ours:
                yield "text", ours, theirs
                return

    def _align_history(self, outcome):
        """tmux forgets a pane that was never active, where we count it as active longest ago.

        So when a pane comes into a window without the focus, it is visited there in tmux too.
        """
        known = {(row.window, row.id) for row in outcome.before}
        rows = outcome.their_rows
        if outcome.has("join-pane move-pane"):  # which may have left its window and come back
            known = set()
        windows = {row.window for row in rows if (row.window, row.id) not in known}
        windows = {each for each in windows if sum(row.window == each for row in rows) > 1}
        focus = _ASPECTS["focus"]
        if not windows or [*map(focus, rows)] != [*map(focus, outcome.rows)]:
            return {}
        words = []
        for window in sorted(windows):
            for pane in reversed(self.ours.recent_panes(window)):
                words += ["select-pane", "-Z", "-t", pane, ";"]
        return {"their_rows": self.theirs.rows_after(words)}

    def _align_sizes(self, outcome):
        """Says whether that worked. It also shows that tmux takes our layout strings."""
        words = []
        for window in {row.window for row in outcome.resized}:
            layout = self.ours.ask("display", "-p", "-t", window, "#{window_layout}").strip()
            words += ["select-layout", "-t", window, layout, ";"]
            if any(row.window == window and row.zoomed == "1" for row in outcome.rows):
                words += ["resize-pane", "-Z", "-t", window, ";"]
        return self.theirs.rows_after(words) == outcome.rows


def _simpler(step):
    if step.inside:
        yield step._replace(inside="")
    if ";" in step.words:
        cut = step.words.index(";")
        yield step._replace(words=step.words[:cut])
        yield step._replace(words=step.words[cut + 1 :])
