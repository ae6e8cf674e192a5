"""The flags that beat config.toml for one run.

Every command's start-up passes through here, so the options load only if a flag or help needs them.
"""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, TypeVar

import click

from tuios_py.errors import TuiosError

R = TypeVar("R")

# Each flag's option, and either the name of its value or the value that the switch sets.
FLAGS: dict[str, tuple[str, str | bool]] = {
    "--theme": ("appearance.theme", "ID"),
    "--border-style": ("appearance.border_style", "STYLE"),
    "--dockbar-position": ("appearance.dockbar_position", "PLACE"),
    "--window-button-style": ("appearance.window_button_style", "STYLE"),
    "--window-button-position": ("appearance.window_button_position", "SIDE"),
    "--window-title-position": ("appearance.window_title_position", "PLACE"),
    "--scrollback-lines": ("appearance.scrollback_lines", "N"),
    "--zoom-max-width": ("appearance.zoom_max_width", "N"),
    "--ascii-only": ("appearance.ascii_only", True),
    "--hide-window-buttons": ("appearance.hide_window_buttons", True),
    "--hide-scrollbar": ("appearance.hide_scrollbar", True),
    "--show-keys": ("debug.show_key_events", True),
    "--confirm-quit": ("appearance.confirm_quit", True),
    "--show-clock": ("appearance.show_clock", True),
    "--show-cpu": ("appearance.show_cpu", True),
    "--show-ram": ("appearance.show_ram", True),
    "--shared-borders": ("appearance.shared_borders", True),
    # Kept for scripts written for the Go TUIOS, and left out of the help.
    "--no-animations": ("appearance.animations_enabled", False),
    "--hide-clock": ("appearance.show_clock", False),
}


class _Flag(click.Option):
    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        from tuios_py.config.options import OPTIONS

        option = OPTIONS[FLAGS[self.opts[0]][0]]
        takes = f" Takes {option.accepted}." if option.choices else ""
        self.help = option.help + takes
        return super().get_help_record(ctx)


def _checked(flag: str, given: object) -> object:
    from tuios_py.config.settings import parse_value

    path, takes = FLAGS[flag]
    try:
        return takes if isinstance(takes, bool) else parse_value(path, given)
    except TuiosError as error:
        raise TuiosError(f"{flag}: {str(error).removeprefix(f'{path}: ')}") from None


def as_flags(overrides: Mapping[str, object]) -> list[str]:
    """The flags that give another `tuios` process these overrides."""
    return [
        flag if isinstance(takes, bool) else f"{flag}={overrides[path]}"
        for flag, (path, takes) in FLAGS.items()
        if path in overrides and (isinstance(takes, str) or overrides[path] is takes)
    ]


def override_options(command: Callable[..., R]) -> Callable[..., R]:
    """Add the flags. `command` gets those that were given as `overrides`, by option path."""
    names = {flag: flag[2:].replace("-", "_") for flag in FLAGS}

    @wraps(command)
    def with_overrides(*arguments: Any, **parameters: Any) -> R:
        given = {flag: parameters.pop(name) for flag, name in names.items()}
        overrides = {
            FLAGS[flag][0]: _checked(flag, value)
            for flag, value in given.items()
            if value not in (None, False)
        }
        return command(*arguments, overrides=overrides, **parameters)

    for flag, (_, takes) in reversed(FLAGS.items()):
        shape: dict[str, Any] = (
            {"metavar": takes}
            if isinstance(takes, str)
            else {"is_flag": True, "hidden": takes is False}
        )
        click.option(flag, cls=_Flag, **shape)(with_overrides)
    return with_overrides
