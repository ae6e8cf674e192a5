"""Includes, presets, command entries and the dock's table."""

import pytest

from tuios_py.commands.actions import ACTIONS, Action
from tuios_py.commands.line import parse
from tuios_py.config.keymap import Table
from tuios_py.config.presets import PRESETS
from tuios_py.config.settings import save_option
from tuios_py.config.watch import WatchedSettings


@pytest.fixture
def write(config_file):
    def write(name, content):
        file = config_file.parent / name
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    return write


def test_the_strongest_file_wins_and_tables_merge(load, write, told):
    write(
        "sub/b.toml",
        "[appearance]\nscroll_lines = 1\nmax_fps = 11\nzoom_max_width = 1\ntheme='nord'",
    )
    write(
        "sub/a.toml",
        b'\xef\xbb\xbfinclude = "b.toml"\r\n[appearance]\r\nscroll_lines = 2\r\nmax_fps = 12',
    )
    write("config.d/1.toml", "[appearance]\nscroll_lines = 3\n\nshow_clok = true")
    settings = load('include = ["sub/a.toml", "?none.toml"]\n[appearance]\ntheme = "none"')
    found = settings.config.appearance
    assert (found.scroll_lines, found.max_fps, found.zoom_max_width, settings.theme) == (
        3,
        12,
        1,
        None,
    )
    assert told(settings) == [
        "config.d/1.toml:4: appearance.show_clok: there is no such option. Did you mean show_clock?"
    ]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('\ninclude = ["gone.toml"]', "config.toml:2: include: there is no file gone.toml."),
        ('include = ["loop.toml"]', 'loop.toml:1: include: "config.toml" includes itself.'),
        ("include = [3]", "config.toml:1: include: 3 is not a file."),
        ('include = ["bomb0.toml"]', "at most 64 files"),
        ('[startup]\ninclude = ["loop.toml"]', "it belongs at the top of the file"),
        (
            '[dock]\nleft = ["clok"]',
            'config.toml:2: dock.left: there is no cell "clok". Did you mean clock?',
        ),
        ('[dock.custom.a]\ncommand = "date"', 'Add "custom/a" to left, center or right'),
        (
            '[dock.custom.a]\nrefresh = "often"',
            'config.toml:2: dock.custom.a.refresh: "often" is no way',
        ),
        ('[dock.custom.a]\nrefresh = "event:after-focus"', "Did you mean after-focus-change?"),
        ('[keybindings]\npreset = "tmxu"', "Did you mean tmux?"),
        (
            '[[keybindings.command]]\ncommand = "a"\n[[keybindings.command]]\ntype = "popop"',
            "config.toml:3: keybindings.command[2]: there is no type",
        ),
        (
            '[[keybindings.command]]\ncommand = "a"\nkey = "g"',
            "config.toml:3: keybindings.command[1].key: a character",
        ),
        ('[keybindings.command]\ncommand = "a"', "with two brackets"),
    ],
)
def test_a_mistake_is_named(load, write, told, text, complaint):
    write("loop.toml", 'include = ["config.toml"]')
    for number in range(30):
        write(f"bomb{number}.toml", f"include = {[f'?bomb{number + 1}.toml'] * 9}")
    assert complaint in "\n".join(told(load(text)))


@pytest.mark.parametrize("content", ["[daemon]\nsave_history = no", "[daemon]\n".encode("utf-16")])
def test_a_broken_include_loosens_nothing(load, write, told, content):
    write("private.toml", content)
    settings = load('include = ["private.toml"]')
    assert not settings.config.daemon.save_history
    assert told(settings)[0].startswith("private.toml:")


def test_every_file_is_watched_and_an_option_is_saved_where_it_is_set(load, write, config_file):
    load('include = ["?later.toml"]')
    watched = WatchedSettings({})
    assert not watched.refresh()
    for lines, name in enumerate(["later.toml", "config.d/new.toml"], 5):
        file = write(name, f"[appearance]\nscroll_lines = {lines}\n")
        assert watched.refresh() and watched.current.config.appearance.scroll_lines == lines
    save_option("scroll_lines", 9)
    assert "= 9" in file.read_text() and "scroll_lines" not in config_file.read_text()


def test_entries_merge_by_name_and_the_first_for_a_key_wins(load, write):
    def entries(*rows):
        return "".join(f"[[keybindings.command]]\n{row}\n".replace("; ", "\n") for row in rows)

    write("a.toml", entries("name='a'; key='f1'; command='old'", "name='b'; key='f2'; command='b'"))
    own = ["name='a'; key='f1'; command='new'", "name='b'; disabled=true", "key='f1'; command='x'"]
    settings = load(f"include = 'a.toml'\n{entries(*own)}")
    first, second = (settings.keymap.lookup(Table.TERMINAL, [key], True) for key in ("f1", "f2"))
    assert parse(first.lines[0]).build().command == ["sh", "-c", "new"]
    assert (second, settings.problems) == (None, [])


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_hides_no_key_of_its_own_and_loses_no_action(load, name):
    stock, keymap = load("").keymap, load(f'[keybindings]\npreset = "{name}"').keymap
    menus = [table for table in Table if table not in (Table.WINDOW, Table.TERMINAL)]
    assert [c for t in menus for c, rivals in keymap.claims(t).items() if len(rivals) > 1] == []
    after_leader = [e.target for e in stock.entries(Table.LEADER) if isinstance(e.target, Action)]
    assert [a.name for a in after_leader if not keymap.keys_for(a, Table.TERMINAL)] == []
    assert bool(keymap.claims(Table.TERMINAL)) == (name == "tuios")


def test_the_users_keys_beat_a_presets(load):
    keymap = load(
        '[keybindings]\npreset = "screen"\nleader_key = "ctrl+s"\n'
        '[keybindings.prefix_mode]\nprefix_new_window = ["c"]\nnew_workspace = ["C"]'
    ).keymap
    targets = [keymap.lookup(Table.LEADER, [key], True) for key in ("c", "C", "ctrl+c", "a")]
    assert targets[:3] == [ACTIONS["new_window"], ACTIONS["new_workspace"], None]
    assert targets[3].lines == ("send-keys ctrl+s",)
