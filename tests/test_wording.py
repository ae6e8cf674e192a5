"""Text made fit for a message."""

import pytest

from tuios_py.wording import printable


@pytest.mark.parametrize(
    ("instead", "expected"), [(None, r"a\x1b\x9b\udcff\u202eb"), ("?", "a????b"), ("", "ab")]
)
def test_what_could_act_on_a_terminal_is_replaced(instead, expected):
    assert printable("a\x1b\x9b\udcff\u202eb", instead) == expected


def test_emoji_and_the_spaces_of_other_scripts_stay():
    text = "👩\u200d💻 10\xa0% 新規\u3000フォルダ"
    assert printable(text, "?") == text
