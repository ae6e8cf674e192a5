import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from tomlkit import dumps

from tuios_py.config.files import MAX_BYTES
from tuios_py.config.keybindings import SECTIONS
from tuios_py.config.options import OPTIONS, Config
from tuios_py.config.safety import STRICTEST
from tuios_py.config.saving import starter_text
from tuios_py.config.schema import with_values
from tuios_py.config.settings import load_settings, parse_value
from tuios_py.errors import TuiosError

CLEAN = '[appearance]\ntheme = "nord"\nscroll_lines = 7\n\n[startup]\ntiled = false\n'


def test_no_file_means_the_defaults(config_file):
    loaded = load_settings()
    assert (loaded.config, loaded.theme, loaded.problems) == (Config(), None, [])
    assert not config_file.exists()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        CLEAN.replace("7", '"7"').replace("false", '"Off"'),
        'appearance = { theme = "nord", scroll_lines = 7.0 }\nstartup.tiled = 0',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(load, content):
    loaded = load(content)
    assert loaded.problems == []
    assert loaded.theme.background == 0x2E3440
    assert (loaded.config.appearance.scroll_lines, loaded.config.startup.tiled) == (7, False)


@pytest.mark.parametrize(
    ("line", "path", "value", "message"),
    [
        ('border_style = "roundd"', "border_style", "rounded", "Did you mean rounded?"),
        ('border_style = "Outer_Half_Block"', "border_style", "outer-half-block", None),
        ('border_style = ""', "border_style", "rounded", None),
        ("scrollback_lines = 5", "scrollback_lines", 100, "The nearest is 100."),
        ("scroll_lines = true", "scroll_lines", 3, "true is not a whole number from 1 to 50."),
        ("scroll_lines = 2.5", "scroll_lines", 3, "2.5 is not a whole number"),
        ("scroll_lines = nan", "scroll_lines", 3, "NaN is not a whole number"),
        ("max_fps = 0", "max_fps", 60, None),
        ("max_fps = 1000", "max_fps", 240, "1000 is outside 10 to 240."),
        ('show_cpu = "ture"', "show_cpu", False, "Did you mean true?"),
        ('border_focused_color = "red"', "border_focused_color", "", "a colour as #RRGGBB"),
        ('window_title_format = "{0}"', "window_title_format", "", "{title}, {index}, {cwd}"),
        ('window_title_format = "{cwd}>"', "window_title_format", "{cwd}>", None),
        ('scrollbar.thumb = "界"', "scrollbar.thumb", "", "one narrow character"),
        ('preferred_shell = "a\\u0000"', "preferred_shell", "", "is not text"),
        ('theme = "draculla"', "theme", "draculla", "Did you mean dracula?"),
        ("show_clok = true", "show_clock", False, "Did you mean show_clock?"),
        ("tiled = false", "theme", "", "it belongs under [startup]."),
        ('leader_key = "ctrl+a"', "theme", "", "it belongs under [keybindings]."),
        ("scrollbar = true", "scrollbar.style", "thin", "should be a table"),
        ("animations_enabled = true", "theme", "", "has no effect: there are no animations."),
    ],
)
def test_values_and_their_warnings(load, told, line, path, value, message):
    loaded = load(f"# mine\n[appearance]\n{line}\nshow_ram = true\n")
    assert OPTIONS[f"appearance.{path}"].get(loaded.config) == value
    assert loaded.config.appearance.show_ram
    assert len(loaded.problems) == (message is not None)
    if message:
        assert not loaded.problems[0].is_error
        assert told(loaded)[0].startswith(f"config.toml:3: appearance.{line.split()[0]}")
        assert message in told(loaded)[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[apearance]", "Did you mean appearance?"),
        ("[prefix_mode]", "Did you mean keybindings.prefix_mode?"),
        ('theme = "nord"', "it belongs under [appearance]."),
        ("[keybindings.prefix]", "Did you mean prefix_mode?"),
        ('keybindings.new_window = ["N"]', "such as [keybindings.window_management]."),
        ('keybindings.layout.togle_tiling = ["T"]', "Did you mean toggle_tiling?"),
        ('hooks.after_attach = "true"', "Did you mean after-attach?"),
        ('"\\u001b[2J" = 1', "\\x1b[2J: there is no such option."),
    ],
)
def test_an_unknown_name_points_at_the_right_one(load, told, content, message):
    [problem] = told(load(content))
    assert problem.endswith(message)


@pytest.mark.parametrize(
    ("content", "start", "end"),
    [
        ("[appearance]\ntheme = nord\n", "config.toml:2: ", 'Put text in "quotes".'),
        ("[appearance]\nshow_cpu = True\n", "config.toml:2: ", 'false. Put text in "quotes".'),
        ("[appearance]\ntheme = “nord”\n", "config.toml:2: ", 'Use straight quotes (").'),
        ('[appearance]\ntheme\xa0= "nord"\n', "config.toml:2: ", "U+00A0."),
        ('[keybindings]\nleader_key = "ctrl+\\ "\n', "config.toml:2: ", "backslash as \\\\."),
        ("[startup]\n\n[startup]\n", "config.toml:3: ", "Move its lines under the first."),
        ("[appearance]\n# café\n".encode("cp1252"), "config.toml:2: ", "Save the file as UTF-8."),
        (CLEAN.encode("utf-16"), "config.toml:1: ", "Save the file as UTF-8."),
        (CLEAN.encode("utf-16-le"), "config.toml:1: ", "Save the file as UTF-8."),
        pytest.param("a = " + "[" * 5000, "config.toml: ", "right file?", id="deep"),
        pytest.param("a." * 100_000 + "a = 1", "config.toml: ", "right file?", id="dotted"),
        pytest.param("#" * 300_000, "config.toml: ", "right file?", id="large"),
    ],
)
def test_a_broken_file_keeps_what_was_in_force(load, told, content, start, end):
    before = load(CLEAN + '[keybindings]\nleader_key = "ctrl+a"')
    after = load(content, previous=before)
    assert (after.config, after.theme) == (before.config, before.theme)
    assert after.keymap.leader == "ctrl+a"
    [problem] = told(after)
    assert after.problems[0].is_error and problem.startswith(start) and problem.endswith(end)
    is_text = isinstance(content, str) and len(content) <= MAX_BYTES
    assert load(content).config == with_values(Config(), {} if is_text else STRICTEST)


def test_a_folder_or_a_dangling_link_in_its_place(config_file, told):
    config_file.mkdir()
    assert told(load_settings())[0] == "config.toml: cannot read it: Is a directory."
    config_file.rmdir()
    config_file.symlink_to("gone")
    assert told(load_settings())[0] == "config.toml: cannot read it: No such file or directory."


@pytest.mark.parametrize("content", [CLEAN, "broken", '[appearance]\ntheme = "gone"'])
def test_flags_beat_the_file(load, content):
    loaded = load(content, overrides={"appearance.theme": "dracula", "scroll_lines": "9"})
    assert (loaded.theme.id, loaded.config.appearance.scroll_lines) == ("dracula", 9)
    assert len(loaded.problems) == (content == "broken")
    assert load(content, overrides={"appearance.theme": ""}).theme is None


def test_a_config_of_the_go_tuios_loads(load, told):
    loaded = load(
        """
        [appearance]
        border_style = 'thick'
        sidebar_enabled = true
        sidebar_width = 40
        window_title_position = ''
        [appearance.sidebar]
        width = 28
        [notifications]
        duration = 0
        [notifications.agent.states]
        idle = true
        [daemon]
        agent_binaries = ['mine']
        agent_detect_seconds = -1
        [hooks]
        after-attach = 'one'
        after-detach = ['two', 'three']
        [keybindings]
        leader_key = 'ctrl+b'
        [keybindings.prefix_mode]
        prefix_toggle_sidebar = ['b']
        prefix_select_0 = ['0']
        [keybindings.layout]
        scroll_focus_left = []
        smart_split = []
        [keybindings.sidebar]
        cursor_down = ['j', 'down']
        [keybindings.tape_prefix]
        tape_prefix_cancel = ['esc']
        """
    )
    config = loaded.config
    assert (config.appearance.border_style, config.notifications.duration) == ("thick", 6)
    assert (config.hooks.after_attach, config.hooks.after_detach) == (("one",), ("two", "three"))
    assert config.notifications.agent.states.idle and config.daemon.agent_detect_seconds == -1
    assert (config.appearance.sidebar.enabled, config.appearance.sidebar.width) == (True, 28)
    assert told(loaded) == []


def test_the_starter_file_shows_the_true_defaults(load):
    options = starter_text().partition("For example:")[0]
    lines = [line[2:] if " = " in line else line for line in options.splitlines()]
    assert 'border_style = "rounded"' in lines
    for text in (starter_text(), "\n".join(lines)):
        loaded = load(text)
        assert (loaded.config, loaded.problems) == (Config(), [])


def test_parse_value():
    assert parse_value("startup.tiled", "No") is False
    assert parse_value("theme", "Gruvbox_Dark") == "gruvbox-dark"
    with pytest.raises(TuiosError, match="0 is outside 1 to 50"):
        parse_value("scroll_lines", "0")
    with pytest.raises(TuiosError, match=r"Did you mean startup\.tiled\?"):
        parse_value("tiled", "on")


names = st.sampled_from(
    sorted({"keybindings", "leader_key", "quit", *SECTIONS, *".".join(OPTIONS).split(".")})
)
scalars = (
    st.booleans() | st.integers() | st.floats() | st.dates() | st.text("a+ #{\x1b界", max_size=4)
)
values = st.recursive(
    scalars, lambda v: st.lists(scalars) | st.dictionaries(names, v), max_leaves=6
)
paths = st.sampled_from([*OPTIONS, "keybindings.leader_key", "keybindings.mode_control.quit"])


@given(paths, st.integers(1, 4), values)
@settings(max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
def test_any_value_anywhere_leaves_a_valid_config(load, path, depth, value):
    for name in reversed(path.split(".")[:depth]):
        value = {name: value}
    loaded = load(dumps(value))
    assert all(str(problem).isprintable() for problem in loaded.problems)
    for option in OPTIONS.values():
        assert option.check(option.get(loaded.config)) == option.get(loaded.config)


@pytest.mark.parametrize(
    ("line", "advice"),
    [('theme = "nord"', "it belongs under [appearance]."), ('prefix = "ctrl+a"', "leader_key?")],
)
def test_what_strays_under_keybindings(load, told, line, advice):
    (problem,) = told(load(f"[keybindings]\n{line}\n"))
    assert problem.endswith(advice)
