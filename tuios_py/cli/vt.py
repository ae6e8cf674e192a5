"""`tuios vt`: test the emulator."""

import re
import shlex
import shutil
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import click

from tuios_py.cli.decorators import stacked
from tuios_py.errors import TuiosError, failing_as
from tuios_py.escaping import as_text
from tuios_py.fuzz.vt import campaign
from tuios_py.fuzz.vt.campaign import SELF, Plan, Tally, open_oracle
from tuios_py.fuzz.vt.case import MAX_EXTENT, Case, Size
from tuios_py.fuzz.vt.differential import REFERENCES
from tuios_py.fuzz.vt.dump import Subject, spell
from tuios_py.fuzz.vt.generator import TOKENS
from tuios_py.fuzz.vt.verdict import Oracle, Outcome, Verdict, minimize
from tuios_py.fuzz.vt.worker import dumps_after
from tuios_py.harness.emulators import INSTALL_GHOSTTY
from tuios_py.vt import COMPILED

PROGRESS_SECONDS = 10
# Of failures and aborts with one signature, the first few say all that there is to say.
SAVED_OF_A_KIND = 5


def _parse_size(context: click.Context, option: click.Parameter, text: str | None) -> Size | None:
    if text is None:
        return None
    if match := re.fullmatch(r"([0-9]{1,9})[xX]([0-9]{1,9})", text.strip()):
        size = Size(int(match[1]), int(match[2]))
        if min(size) >= 1 and max(size) <= MAX_EXTENT:
            return size
    raise click.BadParameter(f"give columns and rows from 1 to {MAX_EXTENT}, as in 80x24.")


def _require(reference: str) -> None:
    if reference == "ghostty" and not find_spec("pyghostty"):
        raise TuiosError("Ghostty's emulator is not installed.", f"Run: {INSTALL_GHOSTTY}")
    if reference == "tmux" and not shutil.which("tmux"):
        raise TuiosError("tmux is not installed.", "Install it, or use: --against pyte")


_geometry = stacked(
    click.option("--size", metavar="CxR", callback=_parse_size, help="Columns and rows."),
    click.option(
        "--scrollback", type=click.IntRange(0, 10_000_000), metavar="N", help="Lines of history."
    ),
)


_campaign = stacked(
    click.option("--seed", default=0, help="The first case's seed; the others follow it."),
    click.option("--cases", type=click.IntRange(1), default=1000, show_default=True),
    _geometry,
    click.option(
        "--tokens",
        type=click.IntRange(1, 100_000),
        default=TOKENS,
        show_default=True,
        help="Length of a case.",
    ),
    click.option("--jobs", type=click.IntRange(1, 256), default=1, help="Cases to run at once."),
    click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        default="vt-findings",
        show_default=True,
        help="Where failures are saved.",
    ),
)


_file = click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
_oracle = click.option(
    "--against",
    type=click.Choice([*REFERENCES, SELF]),
    help="A reference, or the self-checks. The default is the one that a saved failure is named "
    "after, else ghostty.",
)


@click.group()
def vt() -> None:
    """Test the terminal emulator. The status is 0 when all is clean, and 1 with findings."""


@vt.command()
@_campaign
def fuzz(
    seed: int,
    cases: int,
    size: Size | None,
    scrollback: int | None,
    tokens: int,
    jobs: int,
    out: Path,
) -> None:
    """Check integrity, the render round trip, split reads and saving, on generated cases."""
    _run(Plan(SELF, size, scrollback, tokens), range(seed, seed + cases), jobs, out)


@vt.command()
@click.option("--against", type=click.Choice(REFERENCES), default="ghostty", show_default=True)
@_campaign
def diff(
    against: str,
    seed: int,
    cases: int,
    size: Size | None,
    scrollback: int | None,
    tokens: int,
    jobs: int,
    out: Path,
) -> None:
    """Compare with another emulator, on generated cases."""
    _require(against)
    _run(Plan(against, size, scrollback, tokens), range(seed, seed + cases), jobs, out)


@vt.command()
@_oracle
@_geometry
@_file
def check(against: str | None, size: Size | None, scrollback: int | None, file: Path) -> None:
    """Judge one file of terminal output."""
    with open_oracle(_oracle_for(file, against)) as oracle:
        verdict = oracle(_read(file, size, scrollback))
    click.echo(as_text(_describe(verdict)), nl=False)
    sys.exit(verdict.outcome is Outcome.FAILED)


@vt.command("min")
@_oracle
@_geometry
@_file
def minimize_file(
    against: str | None, size: Size | None, scrollback: int | None, file: Path
) -> None:
    """Cut a divergence or an abort down to its cause, and save that beside the file."""
    with open_oracle(_oracle_for(file, against)) as oracle:
        sys.exit(
            _minimize(file, _read(file, size, scrollback), oracle).outcome is not Outcome.CLEAN
        )


@vt.command()
@_oracle
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def triage(against: str | None, folder: Path) -> None:
    """Minimise every .vt file in a folder that is not clean, and show what differs."""
    files = [file for file in sorted(folder.glob("*.vt")) if not file.name.endswith(".min.vt")]
    failed = 0
    for file in files:
        with open_oracle(_oracle_for(file, against)) as oracle:
            failed += _minimize(file, _read(file, None, None), oracle).outcome is Outcome.FAILED
    click.echo(f"{failed} of {len(files)} files fail.")
    sys.exit(failed > 0)


@vt.command()
@_geometry
@_file
def dump(size: Size | None, scrollback: int | None, file: Path) -> None:
    """Print the emulator's whole state after a file of terminal output."""
    case = _read(file, size, scrollback)
    click.echo(spell(*dumps_after(Subject(case), case, [len(case.steps)])), nl=False)


def _oracle_for(file: Path, against: str | None) -> str:
    named = file.name.partition("-")[0]
    against = against or (named if named in (*REFERENCES, SELF) else "ghostty")
    _require(against)
    return against


def _read(file: Path, size: Size | None, history: int | None) -> Case:
    with failing_as(f"Cannot read {file}"):
        case = Case.decode(file.read_bytes())
    return Case(case.steps, size or case.size, case.history if history is None else history)


def _describe(verdict: Verdict) -> str:
    heading = f"{verdict.outcome.value}: {verdict.signature}" if verdict.signature else "clean"
    return f"{heading}\n{verdict.first_differences()}"


def _minimize(file: Path, case: Case, oracle: Oracle) -> Verdict:
    verdict = oracle(case)
    if verdict.outcome is not Outcome.CLEAN:
        case = minimize(case, oracle)
        verdict = oracle(case)
        file = file.with_suffix(".min.vt")
        with failing_as(f"Cannot write {file}"):
            file.write_bytes(case.encode())
        click.echo(as_text(f"{file}: {case}"))
    click.echo(as_text(f"{file}: {_describe(verdict)}"), nl=False)
    return verdict


def _run(plan: Plan, seeds: range, jobs: int, out: Path) -> None:
    tally, shown = Tally(), time.monotonic()
    for result in campaign.run(plan, seeds, jobs):
        tally.add(result)
        outcome, signature = result.verdict[:2]
        is_new = tally.signatures[outcome][signature] <= SAVED_OF_A_KIND
        if is_new and outcome in (Outcome.FAILED, Outcome.ABORTED):
            with failing_as(
                f"Cannot save seed {result.seed} in {out}", "Name another folder with --out."
            ):
                path = campaign.save(result, plan.against, out)
            click.echo(as_text(f"{path}: {outcome.value}: {signature}"))
        if time.monotonic() - shown > PROGRESS_SECONDS:
            shown, failed = time.monotonic(), tally.count(Outcome.FAILED)
            click.echo(f"{tally.count()} of {len(seeds)} cases, {failed} failed", err=True)
    build = "Compiled" if COMPILED else "Interpreted"
    click.echo(as_text(f"{build}, against {plan.against}: {tally}"))
    if tally.count(Outcome.FAILED):
        click.echo(as_text(f"Next: tuios vt triage {shlex.quote(str(out))}"))
        sys.exit(1)
