import json

import pytest

from tuios_py.config.paths import themes_folder
from tuios_py.config.themes import find_theme, list_themes, require_theme, scan_themes
from tuios_py.errors import TuiosError


def install(name, content):
    themes_folder().mkdir(exist_ok=True)
    text = content if isinstance(content, str) else json.dumps(content)
    (themes_folder() / name).write_bytes(text.encode())


def test_the_bundled_themes():
    themes, problems = scan_themes()
    assert (len(themes), problems) == (16, [])
    light = [theme.id for theme in themes if "light" in theme.id or "latte" in theme.id]
    assert len(light) == 5 and [theme.id for theme in themes if not theme.is_dark] == light
    assert find_theme("Catppuccin_Mocha").palette[1] == 0xF38BA8
    assert find_theme("../nord") is None


def test_what_a_file_leaves_out_falls_back():
    install("Mine.json", '\ufeff{"fg": "#123",\r\n"red": {"r": 1, "g": 2, "b": 3, "a": 255}}')
    theme = find_theme("mine")
    assert (theme.id, theme.display_name, theme.is_dark) == ("mine", "mine", True)
    assert (theme.foreground, theme.background, theme.cursor) == (0x112233, 0, 0x112233)
    assert theme.palette[:3] == theme.palette[8:11] == (0, 0x010203, 0x00CD00)


def test_the_users_theme_replaces_a_bundled_one():
    install("other.json", {"id": "nord", "bg": "#ffffff"})
    assert find_theme("nord").background == 0xFFFFFF
    assert len(list_themes()) == 16


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{\n"bg": "#000000",,\n}', "bad.json:2: not valid JSON"),
        ("[]", "a theme is one JSON object"),
        pytest.param("[" * 100_000, "a theme is one JSON object", id="deep"),
        ({"bg": "navy"}, 'bg: "navy" is not a colour'),
        ({"red": {"r": 256}}, "red: a table is not a colour"),
    ],
)
def test_a_bad_file_is_skipped_and_says_why(load, content, message):
    install("bad.json", content)
    themes, [problem] = scan_themes()
    assert len(themes) == 16 and message in str(problem)
    with pytest.raises(TuiosError, match=message):
        require_theme("bad")
    settings = load('appearance.theme = "bad"')
    assert settings.theme is None and message in str(settings.problems[0])


def test_a_near_miss_of_a_field_is_pointed_out():
    install("mine.json", {"magenta": "#ff00ff", "background": "#ffffff", "author": "me"})
    assert [problem.message for problem in scan_themes()[1]] == [
        '"magenta" is not a field. Did you mean purple?',
        '"background" is not a field. Did you mean bg?',
    ]


def test_a_name_cannot_drive_the_terminal():
    install("mine.json", {"display_name": "👩\u200d🎨\x1b[2J"})
    assert find_theme("mine").display_name == "👩\u200d🎨\\x1b[2J"
