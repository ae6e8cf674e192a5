"""Naming a session or a window. The completers load nothing until Tab is pressed."""

import click


def complete_session(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    from tuios_py.cli.completion import session_names

    return session_names(start)


def complete_window(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    from tuios_py.cli.completion import window_names

    return window_names(context.params.get("session") or "", start)


session_option = click.option(
    "-s",
    "--session",
    default="",
    shell_complete=complete_session,
    help="Default: the most recently active.",
)
