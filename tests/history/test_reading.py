import random

import pytest

from tuios_py.errors import TuiosError
from tuios_py.history import prompts
from tuios_py.history.dragging import Drag
from tuios_py.history.hints import hints, labels
from tuios_py.history.search import Pattern, matches, passages
from tuios_py.history.selection import Selection, Unit
from tuios_py.history.text import Point

PIECES = ["a", "bc", " ", "界", "e\u0301", "👨‍👩‍👧", "🇳🇴", "⚠️", "\x1b[1;31mred\x1b[m"]
PROMPT, OUTPUT = "\x1b]133;A\a$ \x1b]133;B\a", "\x1b]133;C\a"


def everything(text):
    return Selection(Point(text.first, 0), Point(text.last, 0), Unit.LINE).read(text)


def drag(view, start, end, clicks=1):
    gesture = None
    for _ in range(clicks):
        if gesture:
            gesture.end()
        gesture = Drag(view, *start, 0.0, gesture, "-/")
    gesture.move(*end)
    gesture.end()
    return view.selection and view.selection.read(view.text)


@pytest.mark.parametrize("seed", range(20))
def test_a_copy_is_what_was_printed_at_any_width(view_of, seed):
    rng = random.Random(seed)
    lines = ["".join(rng.choices(PIECES, k=rng.randrange(30))).rstrip(" ") for _ in range(20)]
    printed = "\n".join([*lines, "end"])
    plain = printed.replace("\x1b[1;31m", "").replace("\x1b[m", "")
    view = view_of(printed, cols=rng.randint(4, 30))
    for _ in range(3):
        text = view.text
        assert everything(text) == plain
        spans = list(matches(text, Pattern("界+"), range(text.first, text.end)))
        assert "".join(map(text.between, spans)) == "界" * plain.count("界")
        view.terminal.resize(rng.randint(4, 30), 4)


@pytest.mark.parametrize(
    ("start", "end", "clicks", "selected"),
    [
        ((1, 0), (1, 0), 1, None),
        ((4, 0), (1, 0), 1, "ne 界"),
        ((5, 0), (7, 0), 1, "界界"),
        ((19, 2), (0, 3), 1, "\nn"),
        ((2, 1), (2, 1), 2, "a/wrapped-word"),
        ((1, 0), (5, 0), 2, "one 界界"),
        ((2, 1), (2, 1), 3, "one 界界 (a/wrapped-word)"),
        ((0, 3), (0, 2), 3, "short\nnext"),
    ],
)
def test_clicks_and_drags(view_of, start, end, clicks, selected):
    view = view_of("one 界界 (a/wrapped-word)\nshort\nnext")
    assert drag(view, start, end, clicks) == selected


def test_a_selection_follows_its_text_and_goes_when_that_is_overwritten(view_of):
    view = view_of("one\ntwo")
    drag(view, (0, 1), (2, 1))
    view.terminal.feed(b" more\r\n" * 9)
    view.drop_stale_selection()
    assert (view.offset, view.selection.read(view.text)) == (0, "two")
    drag(view, (1, 0), (4, 0))
    view.terminal.feed(b"\x1b[Hother")
    view.drop_stale_selection()
    assert view.selection is None


def test_output_does_not_move_the_text_under_a_drag(view_of):
    view = view_of("one\ntwo")
    gesture = Drag(view, 0, 0, 0.0, None, "")
    view.terminal.feed(b"\r\nmore" * 9)
    gesture.move(2, 1)
    gesture.end()
    assert (view.selection.read(view.text), view.offset) == ("one\ntwo", 0)


def test_a_scrolled_view_keeps_its_line_through_output_and_resizes(view_of):
    view = view_of("".join(f"{n} is a line of some length\n" for n in range(3000)), cols=40)
    view.scroll(2500)
    line = view.terminal.text_at(view.top)
    for cols, rows in [(10, 4), (7, 30), (80, 2), (40, 4)]:
        view.terminal.feed(b"more\r\n" * 50)
        with view.keeping_place():
            view.terminal.resize(cols, rows)
        assert view.terminal.text_at(view.top) == line[:cols].rstrip()


def test_a_view_whose_line_is_dropped_stands_on_the_oldest(view_of):
    view = view_of("\n".join(map(str, range(20))), history=10)
    view.scroll(8)
    view.terminal.feed(b"\r\nmore" * 5)
    assert view.terminal.text_at(view.top) == "11"


def test_passages_cover_each_row_once_even_of_an_endless_line(view_of):
    text = view_of("short\n" * 300 + "x" * 20 * 5000 + "\nshort" * 300).text
    for row, step in [(text.first, 1), (text.end - 1, -1)]:
        rows = [each for passage in passages(text, row, step) for each in passage.rows]
        assert sorted(rows) == list(range(text.first, text.end))


def test_commands_and_their_output(view_of):
    runs = [("ls", "a\nb\n\n"), ("true", ""), ("printf " + "x" * 20, "x" * 25)]
    session = "".join(f"{PROMPT}{typed}\n{OUTPUT}{output}" for typed, output in runs)
    text = view_of(f"{session}{PROMPT}\n{PROMPT}").text
    listed = list(prompts.commands(text))
    assert [(each.text, len(each.output)) for each in listed] == [
        ("$ printf " + "x" * 20, 2),
        ("$ true", 0),
        ("$ ls", 2),
    ]
    assert prompts.last_output(text, text.cursor.row).read(text) == "x" * 25
    assert prompts.output_at(text, listed[2].row).read(text) == "a\nb"
    with pytest.raises(TuiosError, match="printed nothing"):
        prompts.output_at(text, listed[1].row)


def test_output_ends_before_a_prompt_that_the_shell_wrapped_its_way_to(view_of):
    # zsh and fish get to a fresh row by printing a mark and a row of spaces.
    text = view_of(f"{PROMPT}x\n{OUTPUT}open%{' ' * 19}\r{PROMPT}").text
    assert prompts.last_output(text, text.cursor.row).read(text) == "open%"


@pytest.mark.parametrize(
    ("printed", "found"),
    [
        ("See https://example.org/a_(b), or.", ["https://example.org/a_(b)"]),
        ("[x](http://example.org/?a=1&b=2)", ["http://example.org/?a=1&b=2"]),
        ('File "/usr/lib/x.py", line 3', ["/usr/lib/x.py:3"]),
        ('File "app.py", line 42, in f', ["app.py:42"]),
        ("https://example.org/a（注）", ["https://example.org/a"]),
        ("**https://example.org/d**. http://a.org/*", ["https://example.org/d", "http://a.org/*"]),
        ("https://example.org/界。次", ["https://example.org/界"]),
        ("[http://a.org/x](http://a.org/y)", ["http://a.org/x", "http://a.org/y"]),
        ("src/界.c:12:3: error", ["src/界.c:12:3"]),
        ("cd ../.. ~/bin ./run", ["../..", "~/bin", "./run"]),
        ("M  README.md", ["README.md"]),
        ("3f2a9c1..0b17dfe main", ["3f2a9c1", "0b17dfe"]),
        ("git@example.org:a/b.git", ["git@example.org:a/b.git"]),
        ("on 10.0.0.1:8080.", ["10.0.0.1:8080"]),
        ("123e4567-e89b-12d3-a456-426614174000", ["123e4567-e89b-12d3-a456-426614174000"]),
        ("\x1b]8;;file:///real\ashown.txt\x1b]8;;\a", ["file:///real"]),
        ("3/4 on 12/25/2026, i.e. 3.14 plain words", []),
    ],
)
def test_hints(view_of, printed, found):
    view = view_of(printed)
    assert [hint.text for hint in hints(view.text, view.rows)] == found


@pytest.mark.parametrize("count", [1, 25, 26, 49, 50, 625])
def test_no_label_starts_another(count):
    made = labels(count)
    assert len(set(made)) == count
    assert not {label[0] for label in made if len(label) > 1} & set(made)
    assert count > 25 or max(map(len, made)) == 1
