import os

import pytest

from tuios_py.config.options import OPTIONS
from tuios_py.config.settings import load_settings, save_option
from tuios_py.errors import TuiosError

MINE = """\
# my colours
[appearance]
theme   = 'nord'  # for the evening
show_cpu = true

[startup]  # at work
tiled = false
"""


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("", "\r\n"), ("\ufeff", "\r\n")])
def test_only_the_value_changes(config_file, mark, newline):
    def saved(text):
        return (mark + text.replace("\n", newline)).encode()

    config_file.write_bytes(saved(MINE))
    save_option("theme", "dracula")
    save_option("startup.layout", "scrolling")
    expected = MINE.replace("nord", "dracula") + 'layout = "scrolling"\n'
    assert config_file.read_bytes() == saved(expected)


@pytest.mark.parametrize(
    "start",
    [
        None,
        "",
        "# no newline",
        "appearance.show_ram = true\nstartup.tiled = false",
        "appearance = { show_ram = true }",
        "[appearance.scrollbar]\nstyle = 'track'",
        "[appearance]\nscrollbar.style = 'track'",
        "[appearance.scrollbar]\n[startup]\n[appearance]\nshow_ram = true",
    ],
)
def test_saving_into_any_shape_of_file(config_file, start):
    if start is None:
        config_file.parent.rmdir()
    else:
        config_file.write_text(start)
    before = load_settings().config
    changes = {
        "appearance.word_characters": "\"\\'界",
        "appearance.scrollbar.tint": "#102030",
        "appearance.scroll_lines": 9,
        "notifications.agent.states.idle": True,
        "hooks.after-attach": ("a", "b"),
    }
    for path, value in changes.items():
        save_option(path, value)
    after = load_settings()
    assert after.problems == []
    assert changes == {
        path: option.get(after.config)
        for path, option in OPTIONS.items()
        if option.get(after.config) != option.get(before)
    }


def test_a_linked_file_stays_linked_and_keeps_its_mode(config_file, tmp_path):
    real = tmp_path / "dotfiles.toml"
    real.write_text(MINE)
    real.chmod(0o600)
    config_file.symlink_to(real)
    save_option("show_cpu", False)
    assert config_file.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert real.read_text() == MINE.replace("true", "false")


@pytest.mark.parametrize(
    ("content", "value", "message"),
    [
        ("[appearance\n", 5, "not valid TOML"),
        ("appearance = 3\n", 5, "cannot place appearance.scroll_lines"),
        ("[[appearance]]\n", 5, "cannot place appearance.scroll_lines"),
        (MINE, 500, "outside 1 to 50"),
    ],
)
def test_a_refusal_leaves_the_file_alone(config_file, content, value, message):
    config_file.write_text(content)
    with pytest.raises(TuiosError, match=message):
        save_option("scroll_lines", value)
    assert config_file.read_text() == content


def test_a_full_disk_leaves_the_file_alone(config_file, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    config_file.write_text(MINE)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(TuiosError, match="No space left"):
        save_option("show_cpu", False)
    assert [file.read_text() for file in config_file.parent.iterdir()] == [MINE]
