import pytest

from tuios_py.config.theme_import import read_scheme
from tuios_py.config.themes import Theme, list_themes
from tuios_py.errors import TuiosError

SCHEMES = {
    "kitty": """
        ## name: mine
        font_size 12
        map ctrl+equal change_font_size all +1
        background   #999999
        background\t#101112
        # color1 #ffffff
        color1 #a00
        color13 #0d0d0d
        color200 #ffffff
        cursor none
    """,
    "ghostty": """
        font-size = 12
        background = 101112
        palette = 1=#AA0000
        palette= "13 = #0d0d0d"
        palette = 200=#ffffff
        cursor-color = cell-foreground
    """,
    "alacritty": """
        [colors]
        primary = { background = "0x101112" }
        normal.red = "#aa0000"
        [colors.bright]
        magenta = '#0d0d0d'  # dim
        [colors.cursor]
        cursor = "CellForeground"
    """,
    "wezterm": """
        [colors]
        background = "rgb:10/11/12"
        ansi = [
            "#000000",
            "#aa0000",
        ]
        brights = ["#000", "#a00", "#00cd00", "#cdcd00", "#0000ee", "#0d0d0d"]
        [metadata]
        name = "mine"
    """,
}


def theme_in(file):
    format, colors = read_scheme(file)
    return format, Theme.from_fields("", "", colors)


@pytest.mark.parametrize(
    ("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r"), ("", "\n\xa0")]
)
@pytest.mark.parametrize("format", SCHEMES)
def test_each_format_is_told_by_its_content(tmp_path, format, mark, newline):
    file = tmp_path / "scheme"
    file.write_bytes((mark + SCHEMES[format].strip().replace("\n", newline)).encode())
    expected = Theme.from_fields(
        "", "", {"bg": 0x101112, "red": 0xAA0000, "bright_purple": 0xD0D0D}
    )
    assert theme_in(file) == (format, expected)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it sets no colours"),
        ("include nord.conf\n", "it sets no colours"),
        ("colors:\n  primary:\n    background: '#000000'\n", "it sets no colours"),
        ("color1 #12345\n", 'color1: "#12345" is not a colour'),
        ("[colors]\nbackground = 5\n", "colors.background: 5 is not a colour"),
        ("[colors]\nbackground = #000000\n", "scheme:2: not valid TOML"),
    ],
)
def test_what_is_not_a_scheme(tmp_path, content, message):
    (tmp_path / "scheme").write_text(content)
    with pytest.raises(TuiosError, match=message):
        read_scheme(tmp_path / "scheme")


def test_published_files_give_the_bundled_themes(public_data):
    formats = set()
    for theme in list_themes():
        files = list(public_data.glob(f"palettes/{theme.id}.*"))
        assert files
        for file in files:
            format, imported = theme_in(file)
            assert format in file.name and imported.color_fields() == theme.color_fields()
            formats.add(format)
    assert formats == set(SCHEMES)
