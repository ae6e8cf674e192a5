"""The `tuios` command."""

import gc
import os
import sys
from importlib import import_module

import click

from tuios_py import __version__
from tuios_py.cli.debugging import add_debugging_flags
from tuios_py.cli.overrides import override_options
from tuios_py.errors import TuiosError
from tuios_py.escaping import as_text

# Where each command is, as "module:name" in this package. Only the one that runs is imported.
# Those that only call a verb are not listed: remote.py makes them from their declarations.
COMMANDS = {
    "agent-hook": "agents:agent_hook",
    "attach": "attach:attach",
    "bridge": "ssh:bridge",
    "completion": "completion:completion",
    "config": "config:config",
    "daemon": "server:daemon",
    "doctor": "doctor:doctor",
    "import-theme": "themes:import_theme",
    "integration": "integration:integration",
    "import-tmux": "tmux:import_tmux",
    "keybinds": "keybinds:keybinds",
    "kill-server": "server:kill_server",
    "kill-session": "sessions:kill_session",
    "layout": "automation:layout",
    "logs": "logs:logs",
    "ls": "sessions:ls",
    "mcp": "mcp:mcp",
    "new": "attach:new",
    "notify": "agents:notify",
    "popup": "popup:popup",
    "rerun": "sessions:rerun",
    "restart-server": "server:restart_server",
    "resume-agent": "agents:resume_agent",
    "resurrect": "sessions:resurrect",
    "run": "run:run",
    "run-command": "run_command:run_command",
    "shell-integration": "shell_integration:shell_integration",
    "ssh": "ssh:ssh",
    "start-server": "server:start_server",
    "status": "agents:status",
    "tape": "automation:tape",
    "tmux": "tmux:tmux",
    "tmux-shim": "tmux:tmux_shim",
    "vt": "vt:vt",
    "web": "web:web",
    "worktree": "worktree:worktree",
}
ALIASES = {
    "a": "attach",
    "detach": "detach-client",
    "kb": "keybinds",
    "keys": "keybinds",
    "list-sessions": "ls",
    "n": "new",
    "restore": "resurrect",
}
# What people type from other programs, where the nearest spelling would mislead.
_HABITS = {
    "kill": "Use tuios kill-server or tuios kill-session.",
}
_SETUP = "Setup and servers"  # the heading of commands that have no group


def _load(where: str) -> click.Command:
    module, _, name = where.partition(":")
    command: click.Command = getattr(import_module(f"tuios_py.cli.{module}"), name)
    return command


class _LazyGroup(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from tuios_py.cli import remote
        from tuios_py.commands.groups import Group

        groups: dict[str, str] = {name: verb.group() for name, verb in remote.commands()}
        groups |= dict.fromkeys(["attach", "ls", "new", "rerun", "resurrect"], Group.SESSIONS)
        groups |= dict.fromkeys(["layout", "tape"], Group.AUTOMATION)
        groups |= dict.fromkeys(
            ["integration", "mcp", "notify", "status", "worktree"], Group.AGENTS
        )
        groups["kill-server"] = _SETUP
        commands = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
        for heading in sorted([*Group, _SETUP], key=lambda each: each != Group.SESSIONS):
            rows = [
                (name, command.get_short_help_str(limit=200))
                for name, command in commands.items()
                if command and not command.hidden and groups.get(name, _SETUP) == heading
            ]
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)

    def list_commands(self, ctx: click.Context) -> list[str]:
        from tuios_py.cli import remote

        return sorted({*COMMANDS, *(name for name, _ in remote.commands())} - ALIASES.keys())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = ALIASES.get(cmd_name, cmd_name)
        if name in COMMANDS:
            return add_debugging_flags(_load(COMMANDS[name]))

        from tuios_py.cli import remote
        from tuios_py.commands.habits import guess_command

        for each, verb in remote.commands():
            if each == name:
                return add_debugging_flags(remote.command_for(name, verb))
        if ctx.resilient_parsing:
            return None
        guess = guess_command(name, self.list_commands(ctx))
        advice = f"Did you mean: tuios {guess}" if guess else "See: tuios --help"
        raise TuiosError(f"There is no command {name!r}.", _HABITS.get(name, advice))


@click.group(
    cls=_LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("--version", is_flag=True, help="Show the version, and whether the core is compiled.")
@click.option("--standalone", is_flag=True, help="Use a private daemon that ends with this client.")
@click.option("--no-restore", is_flag=True, help="If this starts the daemon, restore no session.")
@click.option("--e2e", is_flag=True, help="Run the end-to-end suite. See: tuios --e2e --help")
@click.option("--list-themes", is_flag=True, help="List the themes.")
@click.option("--preview-theme", metavar="ID", help="Show a theme's colours.")
@click.option("--skill", is_flag=True, help="Print a guide to scripting, for coding agents.")
@override_options
@click.pass_context
def tuios(
    context: click.Context,
    version: bool,
    standalone: bool,
    no_restore: bool,
    e2e: bool,
    list_themes: bool,
    preview_theme: str | None,
    skill: bool,
    overrides: dict[str, object],
) -> None:
    """A terminal window manager.

    Without a command, go back to the latest session that has no client, or start one.
    """
    gc.freeze()
    gc.enable()
    if version:
        from tuios_py.vt import COMPILED

        slow = "interpreted core, slow: reinstall with a C compiler"
        click.echo(f"tuios {__version__} ({'compiled core' if COMPILED else slow})")
        context.exit()
    if list_themes or preview_theme is not None:
        from tuios_py.cli import themes

        themes.print_themes() if preview_theme is None else themes.preview_theme(preview_theme)
        context.exit()
    if skill:
        from tuios_py.cli.skill import guide

        click.echo(guide())
        context.exit()
    if e2e:
        raise TuiosError("--e2e takes no other options of tuios.", "Put it first: tuios --e2e")
    if standalone and context.invoked_subcommand:
        raise TuiosError("--standalone takes no command.", "Use: tuios --standalone")
    context.obj = overrides
    context.meta["restore"] = not no_restore
    if context.invoked_subcommand in ("daemon", "restart-server"):  # any other uses `Launch`
        from tuios_py.protocol.launch import warn_of_config

        warn_of_config()
    if context.invoked_subcommand is None:
        from tuios_py.cli.attach import resume

        resume(overrides, standalone or os.environ.get("TUIOS_NO_DAEMON") == "1")


add_debugging_flags(tuios, hidden=False)


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]  # further words could be a command line to run
    try:
        if arguments[:1] == ["--e2e"]:
            gc.enable()
            _load("e2e:e2e").main(arguments[1:], prog_name="tuios --e2e")
        status = tuios.main(arguments, prog_name="tuios", standalone_mode=False)
        sys.exit(status if isinstance(status, int) else 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(1)
    except click.ClickException as error:
        problem = " ".join(error.format_message().split())
        _fail(TuiosError(f"{problem}." if problem[-1:].isalnum() else problem, _advice_on(error)))
    except TuiosError as error:
        _fail(error)
    except click.Abort:
        sys.exit(130)


def _advice_on(error: click.ClickException) -> str:
    from tuios_py.commands.habits import advice_on_target

    if not (context := getattr(error, "ctx", None)):
        return ""
    flag = error.option_name if isinstance(error, click.NoSuchOption) else ""
    flags = [each for param in context.command.params for each in param.opts]
    advice = advice_on_target(context.command.name, flag, flags)
    return advice or f"See: {context.command_path} --help"


def _fail(error: TuiosError) -> None:
    click.echo(as_text(f"tuios: {error}"), err=True)
    sys.exit(error.exit_code)
