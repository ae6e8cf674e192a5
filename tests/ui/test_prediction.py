"""The predictor, between a typist and a program that answers late or not at all."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tuios_py.ui.prediction.line import Cell, Edit, Line
from tuios_py.ui.prediction.predictor import Predictor

WIDTH, PROMPT, TICK = 24, "$ ", 0.05
SECRET = "SWORD*"


class Program:
    """A line editor. Each Enter starts its next line, in that line's manner."""

    def __init__(self, manners):
        self.manners, self.row, self.text, self.at = manners, 0, "", 0

    def take(self, edit):
        text, at = self.text, self.at
        if edit is Edit.ENTER:
            self.row, self.text, self.at = self.row + 1, "", 0
        elif edit is Edit.UNKNOWN:
            self.at = 0
        elif isinstance(edit, str):
            self.text, self.at = text[:at] + edit + text[at:], at + 1
        elif edit is Edit.BACKSPACE and at:
            self.text, self.at = text[: at - 1] + text[at:], at - 1
        elif edit in (Edit.LEFT, Edit.RIGHT):
            self.at = max(0, min(len(text), at + (1 if edit is Edit.RIGHT else -1)))

    def line(self):
        manner = self.manners[self.row % len(self.manners)]
        shown = {
            "echoes": self.text,
            "shouts": self.text.swapcase(),
            "suggests": f"{self.text}xyz",
            "masks": "*" * len(self.text),
            "hides": "",
        }[manner]
        row = (PROMPT + shown).ljust(WIDTH)[:WIDTH]
        x = min(len(PROMPT) + (0 if manner == "hides" else self.at), WIDTH - 1)
        return Line(self.row, x, tuple(Cell(text, at) for at, text in enumerate(row)))


def play(keys, manners=("echoes",), delay=2, lag=0):
    """One key, or None, each tick. `lag` is the program's own. Yields the screen at each tick."""
    program, predictor = Program(manners), Predictor()
    truth = latest = program.line()
    predictor.see(truth, 0, 0)
    sent, frames = [], {}
    for tick, key in enumerate([*keys, *[None] * 100]):
        now = tick * TICK
        if key is not None:
            sent.append((tick, key))
            predictor.sent(key, len(sent), now)
        for _, edit in (each for each in sent if each[0] + delay + lag == tick):
            program.take(edit)
        if program.line() != latest:
            latest = program.line()
            frames[tick + delay] = latest, sum(at + delay <= tick for at, _ in sent)
        if tick in frames:
            truth, received = frames[tick]
            predictor.see(truth, received, now)
        predictor.expire(now)
        yield predictor.guess() or truth
    assert (predictor.guess(), predictor.deadline, truth) == (None, None, program.line())


def text(line):
    return "".join(cell.text for cell in line.cells).rstrip()


EDITS = [Edit.BACKSPACE, Edit.LEFT, Edit.RIGHT, Edit.UNKNOWN, None, None]
MANNERS = st.sampled_from(["echoes", "shouts", "suggests", "masks", "hides"])
TIMING = {"delay": st.integers(0, 8), "lag": st.integers(0, 8)}
QUICK = settings(max_examples=150, deadline=None)


def test_keys_show_at_once_after_the_line_has_echoed():
    keys = ["l", *[None] * 4, "s", "s", Edit.BACKSPACE, Edit.LEFT, "x", Edit.RIGHT]
    screens = [(text(line), line.x) for line in play(keys)][: len(keys)]
    assert screens == [
        *[("$", 2)] * 4, ("$ l", 3), ("$ ls", 4), ("$ lss", 5), ("$ ls", 4), ("$ ls", 3),
        ("$ lxs", 4), ("$ lxs", 5),
    ]  # fmt: skip


def test_the_prompt_is_never_erased_and_a_quick_link_gets_no_guess():
    assert all(
        text(each).startswith("$") for each in play(["l", *[None] * 4, *[Edit.BACKSPACE] * 4])
    )
    assert all(cell.source is not None for line in play("abcdef", delay=0) for cell in line.cells)


@QUICK
@given(
    keys=st.lists(st.sampled_from([*"ab *", Edit.ENTER, *EDITS])),
    manners=st.lists(MANNERS, min_size=1),
    **TIMING,
)
def test_the_screen_settles_to_the_true_one(keys, manners, delay, lag):
    *_, last = play(keys, manners, delay, lag)
    assert all(cell.source is not None for cell in last.cells)


@QUICK
@given(
    command=st.lists(st.sampled_from(["*", "a", "S", None, None])),
    password=st.lists(st.sampled_from([*SECRET, *EDITS])),
    manner=st.sampled_from(["masks", "hides"]),
    **TIMING,
)
def test_no_character_of_a_password_shows(command, password, manner, delay, lag):
    keys = ["a", *[None] * 30, *command, Edit.ENTER, *password]
    for line in play(keys, ["echoes", manner], delay, lag):
        assert not set(text(line)) & set("WORD")
        assert line.place == 0 or "S" not in text(line)
