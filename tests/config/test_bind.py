"""`[bind]`, and commands under `[hooks]`."""

import pytest

from tuios_py.commands.actions import ACTIONS
from tuios_py.config.keymap import Table
from tuios_py.config.saving import starter_text


def target(settings, table, chord):
    return settings.keymap.lookup(table, [chord], tiling=True)


@pytest.mark.parametrize(
    ("entry", "ending"),
    [
        ('"prefix+c" = "new-windw"', "Did you mean new-window?"),
        ('"prefix+c" = "toggle_zom"', "Did you mean toggle_zoom?"),
        ('"prefix+c" = "new-window --cdw /"', "Did you mean --cwd?"),
        ('"prefix+c" = "focus-window --direction lft"', "Did you mean 'left'?"),
        ('"prefix+c" = "new-window --cwd {pane.cdw}"', "Did you mean pane.cwd?"),
        ('"prefix+c" = "new-window {sesion}"', "Did you mean session?"),
        ('"prefix+c" = { run = "new-window", repaet = true }', "Did you mean repeat?"),
        ('"prefix+entr" = "new-window"', "Did you mean enter?"),
        ('"ctl+c" = "new-window"', "Did you mean ctrl?"),
        ('"prefx+c" = "new-window"', "Did you mean prefix?"),
        ('"prefix+c" = "shell -- ls | wc"', "shell -- sh -c '...'"),
        ('"prefix+c" = "htop"', "use new-window, run or shell."),
        ('"prefix+c" = "undo-close --help"', "Options: --session --client"),
        ('"prefix+c" = "toggle_zoom now"', "takes no arguments."),
        ('"prefix+c" = "select-workspace"', "takes exactly one of workspace and relative."),
    ],
)
def test_a_mistake_has_its_line_and_takes_no_key_away(load, told, entry, ending):
    settings = load(f'[bind]\n"prefix+e" = "zoom-window"\n{entry}\n')
    (problem,) = told(settings)
    assert problem.startswith("config.toml:3: bind.") and ending in problem
    assert target(settings, Table.LEADER, "c") == ACTIONS["new_window"]
    assert target(settings, Table.LEADER, "e").lines == ("zoom-window",)


def test_where_a_key_works(load):
    settings = load(
        '[bind]\n"alt+g" = "ls"\ne = "ls"\n"alt+n" = false\n'
        '[bind.window]\nf5 = "switch_workspace_2"\n[bind.copy]\nY = "ls"\n'
    )
    tables = {
        key: {table for table in Table if target(settings, table, key)}
        for key in ("alt+g", "e", "alt+n", "f5", "Y")
    }
    assert tables == {
        "alt+g": {Table.TERMINAL, Table.WINDOW},
        "e": {Table.WINDOW, Table.LEADER},
        "alt+n": set(),
        "f5": {Table.WINDOW},
        "Y": {Table.COPY},
    }
    assert "F5" in settings.keymap.keys_for(ACTIONS["switch_workspace_2"])


def test_the_starter_example_is_valid(load):
    example = starter_text().partition("# [bind]")[2].replace("\n# ", "\n")
    settings = load(f"[bind]{example}")
    assert settings.problems == []
    assert target(settings, Table.TERMINAL, "alt+t").title == "Test"


@pytest.mark.parametrize("entry", ['run = "new-window {ask:Name}"', 'run = "ls", repeat = true'])
def test_a_hook_takes_nothing_that_needs_a_person(load, told, entry):
    settings = load(f'[hooks]\nafter-attach = ["true", {{ {entry} }}]')
    assert told(settings)[0].startswith("config.toml:2: hooks.after-attach: ")
    assert settings.config.hooks.after_attach == ("true",)
    assert not settings.hook_actions.get("after-attach")


@pytest.mark.parametrize(
    ("entry", "ending"),
    [
        ('"ctrl+b" = "zoom-window"', "that is the leader"),
        ('"prefix+ctrl+b" = "zoom-window"', "that is the leader"),
        ('"alt+b" = "set-config apperance.theme nord"', "Did you mean appearance.theme?"),
    ],
)
def test_a_binding_that_can_never_work_is_reported(load, told, entry, ending):
    (problem,) = told(load(f"[bind]\n{entry}\n"))
    assert problem.startswith("config.toml:2: bind.") and ending in problem
