"""Changing an option from inside the app."""

from tuios_py.config.settings import parse_value, save_option
from tuios_py.errors import TuiosError
from tuios_py.protocol.messages import Act
from tuios_py.ui.frontend import Frontend


def change_option(frontend: Frontend, path: str, given: object) -> None:
    """Write it to config.toml and apply it. Raises TuiosError for a value that is not valid."""
    value = parse_value(path, given)
    settings, unsaved = frontend.settings, None
    try:
        save_option(path, value)
        # A flag would otherwise go on hiding what was just chosen.
        settings.overrides.pop(path, None)
    except TuiosError as error:
        settings.overrides[path], unsaved = value, error
    settings.reload()
    frontend.restyle()
    frontend.link.send(Act("reload_config"))
    if unsaved:
        frontend.notices.say(f"Not saved, so it lasts until you detach. {unsaved}", "warning")
