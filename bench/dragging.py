"""The frame rate of a window that is dragged over eight busy panes."""

import json
import time
from itertools import pairwise

from bench import workloads
from bench.subjects import Run, Subject, Tuios
from bench.timing import Readings
from bench.workloads import COLS, ROWS

_SECONDS = 4
_MOVES_A_SECOND = 125  # as a USB mouse reports
_WIDTH, _HEIGHT = COLS // 4, (ROWS - 1) // 2
_GRIP, _TOP = 5, 12
# Each pane prints 60 coloured lines a second, so that every frame scrolls all eight.
_BUSY = "until [ -e go ]; do sleep 0.1; done; while read -r l; do echo $l; read -t 0.016 <&1; done"


def drag(subject: Subject) -> Readings:
    """A frame counts if it shows the window in a new place."""
    if not isinstance(subject, Tuios):
        return
    with subject.attached() as run:
        box, host = run.box, run.host
        box.write("load", workloads.generate("256-colour words"))
        box.run("set-layout", "--tiling", "false")
        for index in range(8):
            host.type(f"{_BUSY} <load\r")
            _place(run, index % 4 * _WIDTH, index // 4 * _HEIGHT)
            box.run("new-window")
        _place(run, 1, _TOP)
        host.type("PS1=@; clear\r")
        host.wait_for(lambda screen: screen.cell(2, _TOP + 1).text == "@")
        box.write("go", "")
        host.wait_for_text("cluster")

        host.mouse("Press", "Left", 1 + _GRIP, _TOP)
        travel = COLS - _WIDTH - 2
        places = []
        started = time.perf_counter()
        for move in range(_SECONDS * _MOVES_A_SECOND):
            x = 1 + travel - abs(move % (2 * travel) - travel)
            host.mouse("Drag", "Left", x + _GRIP, _TOP)
            time.sleep(max(0, started + (move + 1) / _MOVES_A_SECOND - time.perf_counter()))
            places.append(host.line(_TOP + 1).find("@"))
        seen = [place for place in places if place >= 0]
        frames = sum(before != after for before, after in pairwise(seen))
        yield "drag over 8 busy panes, frames/s", frames / (time.perf_counter() - started)


def _place(run: Run, x: int, y: int) -> None:
    """Drag the focused window there, and its corner to make it an eighth of the screen."""
    listing = json.loads(run.box.run("list-windows", "--json").stdout)
    at = listing["windows"][listing["focused_index"]]
    corner = (at["x"] + at["width"] - 1, at["y"] + at["height"] - 1)
    run.host.wait_for_stable()
    run.host.drag(corner, (at["x"] + _WIDTH - 1, at["y"] + _HEIGHT - 1))
    run.host.wait_for_stable()
    # From inside with Alt, since a window that is held by its title snaps at the edges.
    for action, (left, top) in [
        ("Press", (at["x"], at["y"])),
        ("Drag", (x, y)),
        ("Release", (x, y)),
    ]:
        run.host.mouse(action, "Left", left + _WIDTH // 2, top + _HEIGHT // 2, "Alt")
    run.host.wait_for_stable()
