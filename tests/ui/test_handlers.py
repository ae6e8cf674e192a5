"""Every action does something, and overlays stay off the way to the first screen."""

import subprocess
import sys
from importlib import import_module

import pytest

import tuios_py.ui.run  # noqa: F401  (registers the handlers)
from tuios_py.commands.actions import ACTIONS
from tuios_py.daemon import actions as daemon
from tuios_py.ui.core import frontend


@pytest.mark.parametrize("module", sorted({each.overlay for each in ACTIONS.values()} - {""}))
def test_an_overlay_handles_the_actions_that_load_it(module):
    name = import_module(f"tuios_py.ui.overlays.{module}").__name__
    handled = {action for action, it in frontend.HANDLERS.items() if it.__module__ == name}
    assert handled == {each.name for each in ACTIONS.values() if each.overlay == module}


def test_an_action_of_a_newer_daemon_is_left_to_it():
    assert frontend.find_handler("not_yet_invented") is None


def test_starting_imports_neither_pickers_nor_psutil():
    code = "import sys, tuios_py.ui.run; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"psutil", "tuios_py.ui.overlays.picker"} & set(loaded)


def test_every_action_has_a_handler_and_every_handler_an_action():
    assert all(frontend.find_handler(name) or name in daemon.HANDLERS for name in ACTIONS)
    assert frontend.HANDLERS.keys() | daemon.HANDLERS.keys() == ACTIONS.keys()
