"""`tuios integration`: agents' hooks that tell tuios their state."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import click

from tuios_py.agents.integrations import INTEGRATIONS, Change, Integration, backup_of
from tuios_py.cli.decorators import stacked
from tuios_py.cli.remote import print_json
from tuios_py.commands.tables import columns
from tuios_py.errors import TuiosError, did_you_mean
from tuios_py.escaping import as_text

_SHORT_NAMES = {"claude": "claude-code", "gemini": "gemini-cli"}


def _complete(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return [name for name in INTEGRATIONS if name.startswith(start)]


_choosing = stacked(
    click.option("-n", "--dry-run", is_flag=True, help="Only show what would change."),
    click.option("-y", "--yes", is_flag=True, help="Do not ask."),
    click.option("--all", "everything", is_flag=True, help="Every agent that is set up here."),
    click.argument("names", nargs=-1, shell_complete=_complete),
)


@click.group()
def integration() -> None:
    """Have coding agents report their state through their own hooks."""


@integration.command()
@_choosing
@click.option("--command", "program", default="", help="How hooks call tuios. Default: its path.")
def install(names: list[str], everything: bool, yes: bool, dry_run: bool, program: str) -> None:
    """Add the hooks to an agent's settings, showing the change and keeping a backup."""
    program = program or _own_path()
    _carry_out(
        _chosen(names, everything), lambda each: each.install(program), "installed", yes, dry_run
    )


@integration.command()
@_choosing
def uninstall(names: list[str], everything: bool, yes: bool, dry_run: bool) -> None:
    """Take the hooks out again. A file that was not edited meanwhile is exactly as before."""
    _carry_out(_chosen(names, everything), Integration.uninstall, "uninstalled", yes, dry_run)


@integration.command()
@click.option("--json", "as_json", is_flag=True, help="Print them as a JSON array.")
def status(as_json: bool) -> None:
    """Show which agents have the hooks."""
    rows = []
    for name, each in INTEGRATIONS.items():
        try:
            rows.append({"name": name, "status": each.status(), "file": str(each.file)})
        except TuiosError as error:
            rows.append({"name": name, "status": "unreadable", "file": str(each.file)})
            click.echo(as_text(f"tuios: warning: {error}"), err=True)
    print_json(rows) if as_json else click.echo(as_text(columns([*row.values()] for row in rows)))


def _chosen(names: list[str], everything: bool) -> list[Integration]:
    known = f"Name some of {', '.join(INTEGRATIONS)}, or give --all."
    if everything:
        found = [each for each in INTEGRATIONS.values() if each.is_set_up()]
        if not found:
            click.echo(f"None of {', '.join(INTEGRATIONS)} is set up here.")
        return found
    if not names:
        raise TuiosError("No agent is named.", known)
    names = [_SHORT_NAMES.get(name.lower(), name.lower()) for name in names]
    for name in names:
        if name not in INTEGRATIONS:
            advice = did_you_mean(name, INTEGRATIONS) or known
            raise TuiosError(f"There is no integration for {name!r}.", advice)
    return [INTEGRATIONS[name] for name in names]


def _carry_out(
    chosen: list[Integration],
    plan: Callable[[Integration], Change | None],
    outcome: str,
    yes: bool,
    dry_run: bool,
) -> None:
    """A file that is refused does not hold up the others."""
    changes, refusals = {}, []
    for each in chosen:
        try:
            changes[each] = plan(each)
        except TuiosError as error:
            refusals.append(str(error))
    _apply(changes, outcome, yes, dry_run)
    if refusals:
        raise TuiosError(" ".join(refusals))


def _apply(
    changes: dict[Integration, Change | None], outcome: str, yes: bool, dry_run: bool
) -> None:
    for each, change in changes.items():
        click.echo(as_text(change.diff() if change else f"{each.harness}: nothing to change."))
    if dry_run or not any(changes.values()):
        return
    if not yes and os.isatty(0) and not click.confirm("Make these changes?", default=True):
        raise TuiosError("Nothing was changed.")
    for each, change in changes.items():
        if change:
            change.apply()
            backup = f" The backup is {backup_of(change.file)}." if change.backup else ""
            advice = each.afterwards if outcome == "installed" else ""
            click.echo(as_text(f"{each.harness}: {outcome}.{backup} {advice}".rstrip()))


def _own_path() -> str:
    """An agent's PATH may lack it."""
    is_script = Path(sys.argv[0]).name == "tuios"
    return str(Path(sys.argv[0]).absolute()) if is_script else shutil.which("tuios") or "tuios"
