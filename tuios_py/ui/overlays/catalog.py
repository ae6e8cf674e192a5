"""The overlays that an action opens. Each is imported when it is first wanted."""

from collections.abc import Awaitable
from functools import partial
from importlib import import_module

from tuios_py.protocol.messages import Act
from tuios_py.ui.frontend import HANDLERS, Frontend, action

MODULES = {
    "accents": "set_accent set_session_accent",
    "help": "toggle_help",
    "history": "search_history browse_commands",
    "launcher": "launcher",
    "log": "toggle_logs",
    "naming": "rename_window rename_workspace rename_session",
    "palette": "command_palette",
    "review": "review_tape",
    "saved": "toggle_tape_manager record_tape load_layout save_layout",
    "settings": "open_settings",
    "switchers": "window_switcher workspace_switcher session_switcher",
    "themes": "theme_picker",
}


def _load(module: str, frontend: Frontend, act: Act) -> Awaitable[None] | None:
    """The import registers the real handler in place of this one."""
    import_module(f"{__package__}.{module}")
    return HANDLERS[act.action](frontend, act)


for _module, _names in MODULES.items():
    action(*(name for name in _names.split() if name not in HANDLERS))(partial(_load, _module))
