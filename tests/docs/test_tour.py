"""docs/tour.md, followed from the top."""

import re

from tuios_py.e2e.cases._frames import wait_for_frames
from tuios_py.e2e.cases._steps import capture, configure, enter, leader, split, start

from tests.docs.test_examples import bash, block


def ticks(box):
    return [
        int(n) for n in re.findall(r"(?m)^tick (\d+)$", capture(box, window="0", scrollback=True))
    ]


def test_the_tour(box):
    box.require("top")
    client = start(box, size=(120, 40))
    enter(client, block("tour", "sh", "tick").strip())
    client.wait_for_text("tick 1")
    leader(client, "d")
    client.wait_for_text("detached")
    client = box.client(size=(120, 40))
    client.wait_for_text("tick 2")
    split(client)
    bash(box, block("tour", "sh", "restart-server"))
    next_tick = len(ticks(box)) + 1
    client.wait_for_text(f"tick {next_tick}")
    assert ticks(box)[:next_tick] == [*range(1, next_tick + 1)]

    configure(box, block("tour", "toml"))
    leader(client)
    client.wait_for_text("H Processes")
    client.type("H")
    client.wait_for_text("load average")
    client.type("q")
    wait_for_frames(client, (0, 0, 60, 39), (60, 0, 60, 39))

    enter(client, block("tour", "sh", "Deploy").strip())
    bash(box, block("tour", "sh", "send-text"))
    client.wait_for_regex(r"(?m)│hello from outside")
    client.wait_for(lambda t: "▲1" in t.line(39))
    leader(client, "j")
    box.wait_until(lambda: box.call("list-windows")["focused_index"] == 1)
    enter(client, "n")
    client.wait_for(lambda t: "▲" not in t.text)
