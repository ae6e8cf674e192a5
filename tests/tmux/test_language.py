"""The parts of tmux's language that need no daemon. The campaign holds the rest to tmux itself."""

import pytest

from tuios_py.commands.verbs.overview import Area
from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.formats import expand
from tuios_py.tmux.keys import chord_of
from tuios_py.tmux.layouts import read_layout
from tuios_py.tmux.script import statements
from tuios_py.tmux.syntax import read_chain


def test_flags_are_read_glued_apart_and_twice():
    first, second = read_chain(["neww", "-dPc/tmp", "-t", "a", "-tb", "--", "-x\\;", "y;", "ls"])
    assert (first.name, first.get("c"), first.get("t")) == ("new-window", "/tmp", "b")
    assert ("d" in first, "k" in first, first.arguments) == (True, False, ["-x;", "y"])
    assert second.name == "list-sessions"


@pytest.mark.parametrize(
    ("words", "error"),
    [
        ("frob", "unknown command: frob"),
        ("kill-s", "ambiguous command: kill-s, could be: kill-server, kill-session"),
        ("send -Q", "command send-keys: unknown flag -Q"),
        ("has -t", "command has-session: -t expects an argument"),
        ("renamew", "command rename-window: too few arguments (need at least 1)"),
        ("ls ; ls x", "command list-sessions: too many arguments (need at most 0)"),
    ],
)
def test_usage_errors(words, error):
    with pytest.raises(TmuxError) as raised:
        read_chain(words.split())
    assert str(raised.value) == error


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a 'b c'\"d\" # e", [["a", "b cd"]]),
        ("a b#c; d \\; e", [["a", "b#c"], ["d", ";", "e"]]),
        ("a \\\n  b 'c\\\nd'", [["a", "b", "cd"]]),
        ("a \"$V ${V}x \\$V \\e\\101\" '$V'", [["a", "v vx $V \x1bA", "$V"]]),
        ("X='1 2'\na $X", [["%set", "X", "1 2"], ["a", "1 2"]]),
        ("a { b '}' # }\n c { d } } e", [["a", " b '}' # }\n c { d } ", "e"]]),
        ("%if #{==:a, b}\nc\n%endif", [["%if", "#{==:a, b}"], ["c"], ["%endif"]]),
        ("a }\nb", [[], ["b"]]),
        ("a " + "{ b " * 5000, [[]]),
    ],
)
def test_statements(text, words):
    assert [each.words for each in statements(text, {"V": "v"})] == words


class Scope:
    def value(self, name):
        return {"a": "1", "path": "/x/y z", "@loop": "#{E:@loop}#{E:@loop}", "wide": "漢字"}.get(
            name
        )


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("#{a}#{none}##{a}#,", "1#{a},"),
        ("#{?none,x,a,y,z}#{?#{==:#{a},2},p,q}", "yq"),
        ("#{b:path} #{d:path} #{q:path}", "y z /x /x/y\\ z"),
        ("#{=3:wide}|#{p-5:wide}|#{=/-2/…:path}", "漢| 漢字|… z"),
        ("#{s/(.) (.)/\\2\\1/:path} #{m/ri:^/X,#{path}}", "/x/zy 1"),
        ("#{e|/|f|1:7,2} #{e|/:1,0}", "3.5 "),
        ("a#(touch ran)b#{unclosed", "ab"),
    ],
)
def test_formats(text, result):
    assert expand(text, Scope()) == result


@pytest.mark.parametrize("text", ["#{E:@loop}", "#{R:#{R:x,999999},999999}"])
def test_a_format_that_explodes_is_refused(text):
    with pytest.raises(TmuxError, match="format is too"):
        expand(text, Scope())


def test_key_names():
    names = ["C-a", "^A", "M-C-Left", "BTab", "NPage", "enter", "C-Space", "0x41", "^", "ls", "C-"]
    assert list(map(chord_of, names)) == [
        "ctrl+a", "ctrl+a", "ctrl+alt+left", "shift+tab", "pgdown", "enter", "ctrl+space", "A", "^",
        None, None,
    ]  # fmt: skip


def test_a_layout_string_from_the_manual_of_tmux():
    layout = "bb62,159x48,0,0{79x48,0,0,79x48,80,0}"
    assert read_layout(layout, 2) == [Area(0, 0, 80, 49), Area(80, 0, 80, 49)]
    assert read_layout(layout, 1) == [Area(0, 0, 160, 49)]
    with pytest.raises(TmuxError, match="have 3 panes but need 2"):
        read_layout(layout, 3)
    with pytest.raises(TmuxError, match="invalid layout"):
        read_layout(layout.replace("159", "158"), 2)
