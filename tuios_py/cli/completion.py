"""`tuios completion`. What it offers comes from names.py."""

import click
from click.shell_completion import get_completion_class


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish", "powershell"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes tuios in a shell.

    \b
    bash, in ~/.bashrc:    eval "$(tuios completion bash)"
    zsh, after compinit:   eval "$(tuios completion zsh)"
    fish, in config.fish:  tuios completion fish | source
    pwsh, in $PROFILE:     tuios completion powershell | Out-String | iex
    """
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(context.find_root().command, {}, "tuios", "_TUIOS_COMPLETE").source())
