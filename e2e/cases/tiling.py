"""The three tiled layouts, by key and by mouse."""

from tuios_py.e2e.cases._frames import mark, wait_for_frames, wait_for_places
from tuios_py.e2e.cases._steps import leader, start, wait_for_cursor, window_mode, windows

_LEFT, _RIGHT = (0, 0, 40, 23), (40, 0, 40, 23)


def _with_windows(box, *words, options=()):
    client = start(box, *options)
    for index, word in enumerate(words):
        if index:
            leader(client, "c")
        mark(client, word)
    return client


def rotate_resize_and_equalise(box):
    client = _with_windows(box, "one", "two")
    wait_for_frames(client, _LEFT, _RIGHT)
    leader(client, "R")
    wait_for_frames(client, (0, 0, 80, 12), (0, 12, 80, 11))
    window_mode(client)
    client.press("]")
    wait_for_frames(client, (0, 0, 80, 10), (0, 10, 80, 13))
    client.press("R", "=", ".", ".")
    wait_for_frames(client, (0, 0, 32, 23), (32, 0, 48, 23))
    client.press("=", "Left", ">")
    wait_for_frames(client, (0, 0, 44, 23), (44, 0, 36, 23))


def swap_by_key_and_by_drag(box):
    client = _with_windows(box, "one", "two")
    window_mode(client)
    client.press("H")
    wait_for_places(client, two=(0, 0), one=(40, 0))
    client.mouse("Press", "Left", 10, 0)
    client.mouse("Drag", "Left", 60, 10)
    client.wait_for(lambda t: t.find(" Swap ") == (57, 11))
    client.mouse("Release", "Left", 60, 10)
    wait_for_places(client, one=(0, 0), two=(40, 0))


def preselection_places_the_next_window(box):
    client = _with_windows(box, "one")
    window_mode(client)
    client.press("Alt+k")
    client.wait_for(lambda t: (t.find("Next window") or (0, 99))[1] < 11)
    client.press("n", "i")
    mark(client, "two")
    wait_for_places(client, two=(0, 0), one=(0, 12))
    assert "Next window" not in client.text


def a_divider_is_dragged(box):
    client = _with_windows(box, "one", "two")
    client.drag((40, 10), (25, 10))
    wait_for_frames(client, (0, 0, 25, 23), (25, 0, 55, 23))
    client.type("stty size\r")
    client.wait_for_text("21 53")


def master_and_stack(box):
    client = _with_windows(box, "one", "two", "three", "four")
    leader(client, "L", "m")
    wait_for_frames(client, _LEFT, (40, 0, 40, 8), (40, 8, 40, 7), (40, 15, 40, 8))
    assert "master-stack" in client.line(23)
    client.press("Alt+Left")
    leader(client, "x")
    wait_for_places(client, two=(0, 0), three=(40, 0), four=(40, 12))


def scrolling_columns(box):
    client = _with_windows(box, "one", "two", "three")
    leader(client, "L", "c")
    wait_for_places(client, two=(0, 0), three=(40, 0))
    assert "one" not in client.text and "scrolling +1" in client.line(23)
    client.press("Alt+Left", "Alt+Left")
    wait_for_places(client, one=(0, 0), two=(40, 0))
    leader(client, "L", ",")
    wait_for_places(client, one=(0, 0), two=(0, 12), three=(40, 0))
    leader(client, "L", "w")
    wait_for_places(client, one=(0, 0), three=(44, 0))
    client.mouse("Press", "WheelDown", 5, 5, "Alt")
    wait_for_places(client, three=(40, 0))
    leader(client, "L", ">")
    wait_for_places(client, one=(36, 0), two=(36, 12))


def shared_borders_draw_one_line(box):
    client = _with_windows(box, "one", "two", "three", options=["--shared-borders"])
    x, y = client.find("three")
    assert [client.cell(x - 1, at).text for at in (0, 5, y - 1, 22)] == list("┬│├┴")
    assert (client.cell(x - 2, 5).text, client.cell(79, y - 1).text) == (" ", "┤")
    client.drag((x - 1, 5), (20, 5))
    wait_for_cursor(client, 23, y + 1)


def what_is_on_a_shared_line_belongs_to_the_window_below(box):
    client = _with_windows(box, "one", options=["--shared-borders"])
    box.call("set-window", name="upper")
    box.call("split-window", direction="horizontal", name="lower")

    def state(name):
        return next((row for row in windows(box) if row["display_name"] == name), None)

    y = state("lower")["y"]
    client.wait_for(lambda t: "lower" in t.text.split("\n")[y])
    line = client.text.split("\n")[y]
    assert "upper" not in line
    close = line.index("×")

    box.call("focus-window", window="upper")
    client.click(line.index("lower"), y)
    box.wait_until(lambda: state("lower")["focused"])
    client.click(close - 6, y)
    box.wait_until(lambda: state("lower")["minimized"])
    client.wait_for(lambda t: "lower" not in t.text.split("\n")[y])
    box.call("focus-window", window="lower")
    client.wait_for(lambda t: "lower" in t.text.split("\n")[y])
    client.click(close, y)
    box.wait_until(lambda: state("lower") is None)
    assert not state("upper")["minimized"]
