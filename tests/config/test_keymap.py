import pytest

from tuios_py.commands.actions import ACTIONS
from tuios_py.config.keybindings import default_bindings
from tuios_py.config.keymap import Table, display
from tuios_py.input.chords import chords_of, key_for, parse_chord


def press(keymap, table, spelling, tiling=True):
    return keymap.lookup(table, chords_of(key_for(spelling)), tiling)


def rows(keymap, table, tiling=None):
    return {entry.summary: entry.keys for entry in keymap.entries(table, tiling)}


@pytest.mark.parametrize(
    ("table", "key", "target"),
    [
        (Table.TERMINAL, "ctrl+b", Table.LEADER),
        (Table.TERMINAL, "alt+left", ACTIONS["focus_left"]),
        (Table.TERMINAL, "alt+3", ACTIONS["switch_workspace_3"]),
        (Table.TERMINAL, "alt+shift+3", ACTIONS["move_and_follow_3"]),
        (Table.TERMINAL, "alt+shift+n", ACTIONS["next_session"]),
        (Table.TERMINAL, "alt+n", ACTIONS["next_window"]),
        (Table.TERMINAL, "alt+space", ACTIONS["launcher"]),
        (Table.TERMINAL, "alt+esc", ACTIONS["enter_window_mode"]),
        (Table.WINDOW, "ctrl+b", Table.LEADER),
        (Table.WINDOW, "ctrl+p", ACTIONS["command_palette"]),
        (Table.WINDOW, "m", ACTIONS["minimize_window"]),
        (Table.WINDOW, "M", ACTIONS["restore_all"]),
        (Table.WINDOW, "@", ACTIONS["restore_minimized_2"]),
        (Table.WINDOW, "\\", ACTIONS["split_vertical"]),
        (Table.WINDOW, "J", ACTIONS["swap_down"]),
        (Table.WINDOW, "h", ACTIONS["snap_left"]),
        (Table.LEADER, "ctrl+b", Table.LEADER),
        (Table.LEADER, "|", ACTIONS["split_vertical"]),
        (Table.LEADER, "0", ACTIONS["select_window_0"]),
        (Table.LEADER, "s", ACTIONS["browse_commands"]),
        (Table.LEADER, "X", ACTIONS["kill_session"]),
        (Table.LEADER, "w", Table.WORKSPACE_MENU),
        (Table.LEADER, "Z", None),
        (Table.WORKSPACE_MENU, "(", ACTIONS["move_to_workspace_9"]),
        (Table.WORKSPACE_MENU, "esc", None),
    ],
)
def test_default_keys(load, table, key, target):
    assert press(load("").keymap, table, key) == target


def test_terminal_mode_leaves_the_shell_its_keys(load):
    keys = "alt+b alt+f alt+. alt+d alt+backspace alt+enter alt+h esc tab shift+tab ctrl+left q 1"
    controls = [f"ctrl+{letter}" for letter in "acdefghijklmnopqrstuvwxyz"]
    keymap = load('[keybindings.global]\ncommand_palette = ["ctrl+p"]').keymap
    assert [key for key in keys.split() + controls if press(keymap, Table.TERMINAL, key)] == []


@pytest.mark.parametrize("config", ["", '[keybindings.layout]\nsnap_corner_2 = ["2"]'])
def test_digits_select_while_tiling_and_snap_while_floating(load, config):
    keymap = load(config).keymap
    assert press(keymap, Table.WINDOW, "2", tiling=True) == ACTIONS["select_window_2"]
    assert press(keymap, Table.WINDOW, "2", tiling=False) == ACTIONS["snap_corner_2"]
    assert press(keymap, Table.WINDOW, "5", tiling=False) == ACTIONS["select_window_5"]


def test_every_default_key_reaches_its_binding(load):
    keymap = load("").keymap
    hidden = [
        (binding.path, chord)
        for binding in keymap.bindings
        for chord in binding.chords
        if binding not in keymap.winners(binding.table, chord)
    ]
    assert hidden == []


def test_every_command_can_be_bound_by_its_name(load):
    keys = {chr(0x4E00 + index): command for index, command in enumerate(ACTIONS.values())}
    lines = [f'{command.name} = ["{key}"]' for key, command in keys.items()]
    settings = load("\n".join(["[keybindings.debug_prefix]", *lines]))
    assert settings.problems == []
    assert {key: press(settings.keymap, Table.DEBUG_MENU, key) for key in keys} == keys


@pytest.mark.parametrize("name", ["prefix_split_vertical", "split_vertical"])
def test_a_binding_replaces_its_own_defaults_only(load, name):
    keymap = load(f'[keybindings.prefix_mode]\n{name} = "%"').keymap
    assert keymap.keys_for(ACTIONS["split_vertical"]) == ["Ctrl+B %", "|", "\\"]


def test_a_chosen_key_beats_a_default_of_a_later_section(load):
    keymap = load('[keybindings.window_management]\nnew_window = ["q"]').keymap
    assert press(keymap, Table.WINDOW, "q") == ACTIONS["new_window"]
    assert keymap.keys_for(ACTIONS["quit"]) == ["Ctrl+B q"]


def test_between_chosen_keys_the_later_section_wins(load):
    config = '[keybindings]\nmode_control.quit = ["e"]\nlayout.unsnap = ["e"]'
    assert press(load(config).keymap, Table.WINDOW, "e") == ACTIONS["quit"]


def test_global_keys_work_in_both_modes_but_never_take_typing(load):
    keymap = load('[keybindings.global]\ntoggle_zoom = ["f11", "alt+z", "Z"]').keymap
    zoom = ACTIONS["toggle_zoom"]
    assert keymap.keys_for(zoom, Table.TERMINAL) == ["Ctrl+B z", "F11", "Alt+Z"]
    assert keymap.keys_for(zoom, Table.WINDOW) == ["Ctrl+B z", "F11", "Alt+Z", "Z", "z"]


def test_another_leader(load):
    keymap = load('[keybindings]\nleader_key = "Ctrl+A"').keymap
    assert press(keymap, Table.TERMINAL, "ctrl+a") is Table.LEADER
    assert press(keymap, Table.TERMINAL, "ctrl+b") is None
    assert keymap.keys_for(ACTIONS["rename_workspace"]) == ["Ctrl+A w r"]


def test_unbinding_warns_and_a_closed_menu_offers_no_keys(load, told):
    settings = load("[keybindings.prefix_mode]\nprefix_workspace = []")
    assert press(settings.keymap, Table.LEADER, "w") is None
    assert settings.keymap.keys_for(ACTIONS["rename_workspace"]) == []
    assert told(settings) == [
        "config.toml:2: keybindings.prefix_mode.prefix_workspace: it is unbound. "
        "Remove the line to get its default keys back."
    ]


def test_a_misspelt_key_is_an_error_that_takes_nothing_away(load, told):
    settings = load(
        '[keybindings]\nleader_key = "ctl+a"\n'
        '[keybindings.prefix_mode]\nprefix_detach = ["entr"]\nprefix_quit = [1, "Q"]'
    )
    assert [problem.is_error for problem in settings.problems] == [True] * 3
    leader, detach, number = told(settings)
    assert leader.startswith("config.toml:2: ") and leader.endswith("Did you mean ctrl?")
    assert detach.startswith("config.toml:4: ") and detach.endswith("Did you mean enter?")
    assert "1 is not a key" in number
    assert settings.keymap.keys_for(ACTIONS["detach"]) == ["Ctrl+B d"]
    assert settings.keymap.keys_for(ACTIONS["quit"], Table.TERMINAL) == ["Ctrl+B Q"]


def test_families_fold_while_they_are_a_run(load):
    keymap = load("").keymap
    assert rows(keymap, Table.LEADER)["Select window"] == ("1…9", "0")
    assert rows(keymap, Table.WINDOW, tiling=False)["Select window"] == ("5…9", "0")
    assert rows(keymap, Table.TERMINAL)["Take window to workspace"] == ("Alt+Shift+1…9",)
    assert "Snap to corner" not in rows(keymap, Table.WINDOW, tiling=True)
    assert rows(keymap, Table.LEADER)["Layout menu"] == ("L",)

    changed = rows(load('keybindings.workspaces.switch_workspace_2 = ["f2"]').keymap, Table.WINDOW)
    assert (changed["Go to workspace 1"], changed["Go to workspace 2"]) == (("Alt+1",), ("F2",))


@pytest.mark.parametrize(
    "shown", ["c", "M", "+", "Ctrl++", "Ctrl+B", "Alt+Shift+N", "Shift+Tab", "Space", "PgUp", "F2"]
)
def test_a_displayed_key_can_be_typed_into_the_config(shown):
    assert display(parse_chord(shown)) == shown


def test_a_flood_of_warnings_is_cut_short_and_hides_no_error(load, told):
    unknown = "".join(f"later_feature_{number} = ['x']\n" for number in range(500))
    settings = load(f"[keybindings.layout]\n{unknown}unsnap = ['ctl+u']")
    assert len(settings.problems) == 51 and settings.problems[0].is_error
    assert told(settings)[-1] == "config.toml: 451 more problems are not listed."


@pytest.mark.parametrize("platform", ["darwin", "linux"])
def test_option_tab_changes_window_only_on_macos(load, monkeypatch, request, platform):
    monkeypatch.setattr("sys.platform", platform)
    default_bindings.cache_clear()
    request.addfinalizer(default_bindings.cache_clear)
    keymap = load("[keybindings]").keymap
    found = [press(keymap, Table.TERMINAL, key) for key in ("alt+tab", "alt+shift+tab")]
    on_macos = [ACTIONS["next_window"], ACTIONS["prev_window"]]
    assert found == (on_macos if platform == "darwin" else [None, None])
