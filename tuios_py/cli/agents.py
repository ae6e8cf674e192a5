"""The commands that agents, their hooks and their users run inside a pane."""

import json
import os
import shlex
import sys
import time
from contextlib import suppress
from pathlib import Path

import click

from tuios_py.agents import status as protocol
from tuios_py.agents.hooks import EVENTS, event_of
from tuios_py.cli import remote
from tuios_py.cli.names import complete_window, session_option
from tuios_py.cli.replacing import replace_process
from tuios_py.errors import TuiosError, failing_as
from tuios_py.escaping import as_text

_THEIR_NAMES = {ours: theirs for theirs, ours in protocol.STATES.items()}


@click.command()
@click.argument("state", required=False, type=click.Choice([*{**protocol.STATES, **_THEIR_NAMES}]))
@click.option("--kind", type=click.Choice(protocol.KINDS), help="With blocked: what it waits for.")
@click.option("--progress", type=click.IntRange(0, 100), help="With working or blocked: percent.")
@click.option("--app", default="", help="The program's name.")
@click.option("--title", default="", help="What the work is called.")
@click.option("-m", "--msg", default="", help="One line about it.")
@click.option("--id", default="", help="A path such as build/test, for one of several records.")
@click.option("--clear", is_flag=True, help="Remove that record and those below it, or all.")
@click.option("--stdout", is_flag=True, help="Write to standard output instead of the terminal.")
def status(
    state: str | None,
    kind: str | None,
    progress: int | None,
    app: str,
    title: str,
    msg: str,
    id: str,
    clear: bool,
    stdout: bool,
) -> None:
    """Tell the terminal what a script is doing, by OSC 7501. It needs no daemon.

    working, blocked and idle end at the shell's next prompt; done and error when the user types.
    """
    if bool(state) == clear:
        raise TuiosError("Give either a state or --clear.", "See: tuios status --help")
    if id and not protocol.is_id(id):
        rule = "Use up to 8 parts between slashes, each of up to 32 letters, digits and _.+-"
        raise TuiosError(f"{id[:140]!r} cannot be an id.", rule)
    state = _THEIR_NAMES.get(state or "", state or "clear")
    report = protocol.Record(state, id, kind or "", progress, app, title, msg).sequence()
    if stdout:
        click.echo(report, nl=False)
        return
    with failing_as("Cannot write to the terminal", "Use --stdout, or: tuios set-agent-state"):
        Path("/dev/tty").write_bytes(report)


@click.command(hidden=True, context_settings={"ignore_unknown_options": True})
@click.argument("harness")
@click.argument("ignored", nargs=-1)
def agent_hook(harness: str, ignored: list[str]) -> None:
    """Pass on the event that an agent gives on standard input. It is silent, and never fails."""
    at = time.time_ns()
    with suppress(TuiosError, ValueError, RecursionError):
        has_input = "" not in EVENTS.get(harness, [""])  # aider leaves us the user's keyboard
        payload = json.loads(sys.stdin.buffer.read()) if has_input else {}
        event = event_of(harness, payload, at) if isinstance(payload, dict) else None
        if event and (pane := os.environ.get("TUIOS_PANE_ID")):
            event.shared = harness == "codex" and _runs_under_a_server()
            event.window = "" if event.shared else pane
            remote.call(event)


def _runs_under_a_server() -> bool:
    """Codex starts one for all its terminals, with the environment of whichever came first."""
    import psutil

    with suppress(psutil.Error):
        return any("app-server" in each.cmdline()[1:3] for each in psutil.Process().parents())
    return False


@click.command()
@session_option
@click.option("-w", "--window", default="", shell_complete=complete_window, help="Another window.")
@click.option("--print", "only_print", is_flag=True, help="Print the command instead.")
def resume_agent(session: str, window: str, only_print: bool) -> None:
    """Resume the last agent's conversation in a window, in its folder and with its flags."""
    from tuios_py.commands.verbs.inbox import GetConversation, ResumeAgent

    last = remote.call(GetConversation(session=session, window=window))
    variables = [f"{name}={shlex.quote(value)}" for name, value in last.environment.items()]
    line = " ".join(["cd", shlex.quote(last.cwd), "&&", *variables, shlex.join(last.command)])
    if only_print:
        click.echo(as_text(line))
        return
    if last.window_id != os.environ.get("TUIOS_PANE_ID"):
        remote.call(ResumeAgent(session=session, window=last.window_id))
        return
    click.echo(as_text(line), err=True)
    try:
        os.chdir(last.cwd)
        replace_process(last.command, {**os.environ, **last.environment, "PWD": last.cwd})
    except OSError as error:
        problem = f"Cannot resume it: {error.filename or last.command[0]}: {error.strerror}."
        raise TuiosError(
            problem, "The conversation is remembered. Fix that, and try again."
        ) from None


@click.group()
def notify() -> None:
    """Alerts for when you are away, as [notify] sets them up."""


@notify.command()
def test() -> None:
    """Send a test alert through each provider."""
    from tuios_py.agents.alert import Alert
    from tuios_py.agents.push import deliver
    from tuios_py.config.settings import load_settings

    settings = load_settings()
    remote.print_warnings(list(map(str, settings.problems)))
    outcomes = deliver(settings.config.notify, Alert("test", "tuios: this is a test"))
    if not outcomes:
        advice = "Give [notify.ntfy] or [notify.webhook] a url: tuios config edit"
        raise TuiosError("No provider is set up.", advice)
    for provider, failure in outcomes.items():
        click.echo(as_text(f"{provider}: {failure or 'sent'}"))
    sys.exit(any(outcomes.values()))
