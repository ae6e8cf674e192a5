"""One failure as HTML: what differed, a timeline of the steps, and the screen after each."""

import json
import linecache
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from tuios_py.harness.errors import Mismatch
from tuios_py.harness.playback import screens_at
from tuios_py.harness.report.cells import row_html, text_html
from tuios_py.harness.report.difference import difference_html
from tuios_py.harness.screen import Screen
from tuios_py.harness.tape.syntax import quote
from tuios_py.harness.trace import Step, Trace
from tuios_py.wording import counted, shorten

# The screens of a very large terminal would make a page that no browser opens.
_MOST_CELLS = 4_000_000


def failure_html(error: BaseException | None, traces: Sequence[Trace]) -> str:
    parts = []
    if isinstance(error, Mismatch) and error.expected is not None and error.actual is not None:
        parts.append(difference_html(error.expected, error.actual, styled=error.styled))
    if traces:
        parts.append(_timeline(error, traces))
    return "".join(parts)


def _timeline(error: BaseException | None, traces: Sequence[Trace]) -> str:
    # Most rows stay the same from step to step, so each is stored once.
    rows: dict[str, int] = {}
    entries = [
        (step, number, _store(screen, rows))
        for number, trace in enumerate(traces, 1)
        for step, screen in _steps_and_screens(error, trace)
    ]
    # The step that failed comes last, where the reader starts.
    entries.sort(key=lambda entry: (entry[0].error is error, entry[0].started))
    start = min(trace.started for trace in traces)
    items = "".join(
        _item(step, start, f"terminal {number}" if len(traces) > 1 else "", step.error is error)
        for step, number, _ in entries
    )
    earlier = sum(trace.step_count for trace in traces) - len(entries)
    note = (
        f'<p class="note">Only the last {counted(len(entries), "step")}.</p>' if earlier > 0 else ""
    )
    data = json.dumps({"rows": [*rows], "screens": [screen for *_, screen in entries]})
    safe = data.replace("</", "<\\/").replace("<!", "\\u003c!")
    return (
        f'{note}<div class="timeline"><ol aria-label="Steps">{items}</ol>'
        '<figure><figcaption></figcaption><div class="screen"></div></figure>'
        f'<script type="application/json">{safe}</script></div>'
    )


def _steps_and_screens(error: BaseException | None, trace: Trace) -> Iterator[tuple[Step, Screen]]:
    steps = list(trace.steps)
    if not trace.has_raised(error):
        now = trace.ended or time.perf_counter()
        label = "when it was closed" if trace.ended else "when the test failed"
        steps.append(Step(label, None, now, now, trace.now))
    largest = max(
        cols * rows for cols, rows in [trace.first_size, *(r.size for r in trace.resizes)]
    )
    steps = steps[-max(_MOST_CELLS // largest, 1) :]
    return zip(steps, screens_at(trace, [step.moment for step in steps]), strict=True)


def _store(screen: Screen, rows: dict[str, int]) -> dict[str, object]:
    x, cursor_row, visible, _ = screen.cursor
    drawn = [
        row_html(row, [x] if visible and y == cursor_row else [], "cursor")
        for y, row in enumerate(screen.cells)
    ]
    return {
        "cols": len(screen.cells[0]),
        "rows": [rows.setdefault(row, len(rows)) for row in drawn],
    }


def _item(step: Step, start: float, terminal: str, is_failure: bool) -> str:
    label, notes = step.label, [terminal]
    if place := step.place:
        notes.append(f"{Path(place.file).name}:{place.line}")
        if "<lambda>" in label:
            label = linecache.getline(place.file, place.line).strip() or label
    if (seconds := step.ended - step.started) >= 0.05:
        notes.append(f"took {seconds:.2f} s")
    if step.sent is not None:
        sent = f"sent {shorten(quote(step.sent), 60)}"
        notes.append(sent if step.sent else "sent nothing, as the program has not asked for it")
    kind = "failed" if step.error and is_failure else "input" if step.sent is not None else "other"
    return (
        f'<li><button class="{kind}"><time>{step.started - start:.2f}</time>'
        f"<code>{text_html(shorten(label, 200))}</code>"
        f"<small>{text_html(' · '.join(filter(None, notes)))}</small></button></li>"
    )
