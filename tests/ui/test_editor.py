import pytest

from tuios_py.input import chords_of
from tuios_py.input.chords import key_for
from tuios_py.ui.overlays.editor import LineEditor

FAMILY = "👨\u200d👩\u200d👧"
# The text, the keys, and the result with | for the cursor.
CASES = [
    ("one two", "ctrl+w", "one |"),
    ("a/b-c d", "alt+b alt+b alt+backspace", "a/|c d"),
    ("one two", "home alt+f ctrl+k ctrl+a ctrl+y", " two|one"),
    ("ab", "ctrl+t", "ba|"),
    ("one", "ctrl+u x ctrl+z ctrl+z", "one|"),
    ("a", "home backspace left delete delete", "|"),
    (f"a{FAMILY}", "backspace", "a|"),
    ("e\u0301x", "left left", "|e\u0301x"),
    ("a", "f5 ctrl+l", "a|"),
]


@pytest.mark.parametrize(("text", "keys", "result"), CASES)
def test_keys(text, keys, result):
    editor = LineEditor(text)
    for key in map(key_for, keys.split()):
        editor.press(key, chords_of(key))
    editor.insert("|")
    assert editor.text == result


def test_a_paste_becomes_one_clean_line_within_the_limit():
    editor = LineEditor(limit=12)
    editor.insert("a\r\nb\tc\x1b[31m\n")
    assert editor.text == "a b c[31m"
    editor.insert("x" * 10**6)
    assert editor.text == "a b c[31mxxx"


def test_the_view_follows_the_cursor_over_wide_characters():
    editor = LineEditor("日本語です")
    assert editor.view(6) == ("です", 4)
    editor.click(2)
    editor.insert("|")
    assert editor.text == "日本語で|す"
