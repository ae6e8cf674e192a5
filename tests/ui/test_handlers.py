"""Every action does something, and overlays stay off the way to the first screen."""

import subprocess
import sys
from importlib import import_module
from typing import get_args

import pytest

import tuios_py.daemon.server
import tuios_py.ui.run  # noqa: F401  (these two register the handlers)
from tuios_py.commands.actions import ACTIONS
from tuios_py.commands.line import parse
from tuios_py.commands.verb import Trait
from tuios_py.commands.verbs import declared
from tuios_py.commands.verbs.clients import DetachClient, Overlay
from tuios_py.commands.verbs.floating import ToggleScratch
from tuios_py.daemon.commands import caller
from tuios_py.ui.commands.handlers import OVERLAYS
from tuios_py.ui.core import frontend


@pytest.mark.parametrize("overlay", get_args(Overlay))
def test_each_overlay_has_an_opener(overlay):
    module, _, name = OVERLAYS[overlay].partition(".")
    assert callable(getattr(import_module(f"tuios_py.ui.overlays.{module}"), name))


def test_every_opener_is_declared_and_has_an_action():
    lines = [parse(action.lines[0]) for action in ACTIONS.values()]
    opened = {line.given["overlay"] for line in lines if "overlay" in line.given}
    assert OVERLAYS.keys() == set(get_args(Overlay)) == opened


def test_a_client_handles_its_own_commands_and_leaves_the_rest_to_the_daemon():
    own = {verb for verb in declared() if Trait.IN_CLIENT in verb.traits}
    assert frontend.handle.registry.keys() == {
        *own,
        DetachClient,
        ToggleScratch,
        frontend.Script,
        object,
    }


def test_starting_imports_neither_pickers_nor_psutil():
    code = "import sys, tuios_py.ui.run; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    late = {"psutil", "tuios_py.ui.overlays.picker", "tuios_py.commands.completion"}
    assert not late & set(loaded)


def test_every_action_is_a_valid_command_with_a_handler():
    handled = frontend.handle.registry.keys() | caller.handle.registry.keys()
    for action in ACTIONS.values():
        for line in map(parse, filter(None, [*action.lines, action.in_tape])):
            line.check()
            assert line.verb in handled, action.name
