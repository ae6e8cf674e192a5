"""Changing an option from inside the app."""

from tuios_py.commands.verbs.options import UnsetOption
from tuios_py.config.settings import parse_value, save_option
from tuios_py.errors import TuiosError
from tuios_py.ui.core.frontend import Frontend


def change_option(frontend: Frontend, path: str, given: object) -> None:
    """Write it to config.toml and apply it. Raises TuiosError for a value that is not valid."""
    value = parse_value(path, given)
    try:
        save_option(path, value)
    except TuiosError as error:
        override_option(frontend, path, value)
        frontend.notices.say(f"Not saved, so it lasts until you detach. {error}", "warning")
        return

    async def unset() -> None:
        await frontend.link.call(UnsetOption(key=path))

    # A flag or set-config would otherwise go on hiding what was just chosen.
    frontend.flags.pop(path, None)
    frontend.settings.overrides.pop(path, None)
    _apply(frontend)
    if not frontend.link.is_remote:
        frontend.attempt(unset)


def override_option(frontend: Frontend, path: str, value: object) -> None:
    """Set it for this client alone, as a flag would."""
    frontend.flags[path] = frontend.settings.overrides[path] = value
    _apply(frontend)


def _apply(frontend: Frontend) -> None:
    frontend.settings.reload()
    frontend.restyle()
