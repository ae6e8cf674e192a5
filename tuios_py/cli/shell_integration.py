"""`tuios shell-integration`."""

import click

from tuios_py.shells import INTEGRATIONS


@click.command()
@click.argument("shell", type=click.Choice(list(INTEGRATIONS)))
def shell_integration(shell: str) -> None:
    """Print the lines that let tuios see where a shell's commands start and end.

    A pane's own shell loads them by itself. For a shell that you start inside a pane, or on another
    machine, add one of these to the end of its file:

    \b
    ~/.bashrc (4.4 or later):  eval "$(tuios shell-integration bash)"
    ~/.zshrc:                  eval "$(tuios shell-integration zsh)"
    config.fish:               tuios shell-integration fish | source
    """
    click.echo(INTEGRATIONS[shell].read_text(), nl=False)
