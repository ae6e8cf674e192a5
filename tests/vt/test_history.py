import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tuios_py.vt import Terminal


def logical_lines(terminal):
    rows = [terminal.row_at(n) for n in range(terminal.first_line, terminal.screen_line)]
    rows += terminal.state.screen.rows
    text = "".join(row.text() if row.wrapped else row.text().rstrip() + "\n" for row in rows)
    return text.rstrip("\n").split("\n")


def written(lines, cols=80, rows=5, history=100_000):
    terminal = Terminal(cols, rows, history)
    terminal.feed("\r\n".join(lines).encode())
    return terminal


def test_a_line_keeps_its_number_until_it_is_dropped():
    terminal = written(map(str, range(100)), history=10)
    assert (terminal.first_line, terminal.screen_line) == (85, 95)
    assert [terminal.text_at(n) for n in range(85, 100)] == list(map(str, range(85, 100)))
    for line in (84, 100):
        with pytest.raises(IndexError):
            terminal.text_at(line)


def test_narrowing_and_widening_again_and_again_loses_nothing():
    lines = [f"{n} " + "wrapped 界 " * 12 + "end" for n in range(5000)] + ["$"]
    terminal = written(lines, history=10_000)
    for _ in range(10):
        terminal.resize(30, 5)
        terminal.rewrap_some()
        terminal.resize(80, 5)
    assert logical_lines(terminal) == lines
    assert (terminal.cursor_x, terminal.cursor_y) == (1, 4)


@pytest.mark.parametrize("separator", ["\r\n", ""])
def test_a_resize_puts_off_old_history(separator):
    terminal = written([separator.join(["x" * 70] * 20_000)])
    terminal.resize(30, 5)
    assert terminal.state.main.history.recent.size() < 10_000
    assert terminal.nearest_line(terminal.screen_line - 100) == terminal.screen_line - 100
    assert terminal.rewrap_some()
    assert "".join(logical_lines(terminal)) == "x" * 70 * 20_000


@settings(deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(["a", "b c", "界", "e\u0301", "👩\u200d👧"])).map("".join)),
    st.lists(st.tuples(st.integers(2, 12), st.integers(1, 6)), min_size=1),
)
def test_any_resizes_keep_the_lines(lines, sizes):
    terminal = written([*lines, "$"], 7, 3)
    for size in sizes:
        terminal.resize(*size)
    assert logical_lines(terminal) == [*lines, "$"]
