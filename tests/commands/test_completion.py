import pytest

from tuios_py.commands.completion import Candidate, Source, locate
from tuios_py.commands.line import parse


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("new-wi", ["new-window"]),
        ("tuios new-wi", ["new-window"]),
        ("toggle_z", ["toggle_zoom"]),
        ("om-win", ["zoom-window"]),
        ("layout ", ["load", "save"]),
        ("new-window --no", ["--no-focus"]),
        ("new-window --stay --st", []),
        ("new-window a -- ls --", []),
        ("shell ls --", []),
        ("split-window v", ["vertical"]),
        ("focus-window --direction ", ["down", "left", "right", "up"]),
        ("focus-window --direction=l", ["left"]),
        ("send-text 'cd {pane.c", ["{pane.cwd}"]),
        ("undo-close ", ["--session", "--client"]),
    ],
)
def test_what_the_table_knows(text, words):
    assert [each.word for each in locate(text).candidates()] == words


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("focus-window ", Source("window")),
        ("zoom-window -s work -w ", Source("window", "work")),
        ("attach ", Source("session")),
        ("detach --client ", Source("client")),
        ("set-config bor", Source("option")),
        ("set-config border_style ", Source("value", "border_style")),
        ("set-config theme no", Source("theme", "no")),
        ("layout load ", Source("layout")),
        ("delete-saved tape ", Source("tape")),
        ("new-window --cwd '~/a b/c", Source("folder", "~/a b/")),
        ("shell -- ma", Source("program")),
        ("shell -- make ", None),
    ],
)
def test_what_the_daemon_is_asked_for(text, source):
    assert locate(text).source == source


@pytest.mark.parametrize("name", ["it's $(a) b", "{session}", "~", "|"])
def test_a_completed_name_is_read_back_as_it_is(name):
    assert parse(locate("focus-window 'i").completed(Candidate(name))).build().window == name


def test_a_completed_folder_keeps_its_home():
    text = locate("new-window --cwd=~/a").completed(Candidate("~/a b/"))
    assert parse(text).build({"home": "/h", "pane.cwd": "/"}).cwd == "/h/a b"


def test_an_earlier_mistake_is_told_at_once():
    assert locate("new-windw ").problem.endswith("Did you mean new-window?")
    assert locate("new-window --cdw ").problem.endswith("Did you mean --cwd?")
