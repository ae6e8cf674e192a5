"""`tuios --e2e`: run the bundled end-to-end suite against this installation."""

import os
from pathlib import Path

import click

from tuios_py.e2e.runner import find_cases, run_suite
from tuios_py.harness import HarnessError
from tuios_py.harness.emulators import DEFAULT_EMULATOR, EMULATORS, create_emulator
from tuios_py.harness.interrupts import unwind_on_termination


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-k", "pattern", default="", metavar="PATTERN", help="Only cases with this in their name."
)
@click.option("--list", "list_only", is_flag=True, help="Name the cases and run none.")
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 256),
    default=min(os.cpu_count() or 1, 4),
    help="Cases to run at once.",
)
@click.option(
    "--junit", type=click.Path(dir_okay=False, path_type=Path), help="Write a JUnit XML report."
)
@click.option(
    "--report", type=click.Path(dir_okay=False, path_type=Path), help="Write an HTML report."
)
@click.option(
    "--casts",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save every terminal here as an asciicast.",
)
@click.option(
    "--artifacts",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep the screens and logs of failures here.",
)
@click.option(
    "--emulator",
    type=click.Choice(EMULATORS),
    default=DEFAULT_EMULATOR,
    show_default=True,
    help="The screen that watches tuios.",
)
def e2e(
    pattern: str,
    list_only: bool,
    jobs: int,
    junit: Path | None,
    report: Path | None,
    casts: Path | None,
    artifacts: Path | None,
    emulator: str,
) -> None:
    """Drive the installed tuios through real terminals. Your own sessions are not touched."""
    cases = find_cases(pattern)
    if not cases:
        click.echo(f"No case matches {pattern!r}. See them all with: tuios --e2e --list", err=True)
    if list_only:
        for name in cases:
            click.echo(name)
        raise SystemExit(not cases)
    if not __debug__:
        raise click.ClickException("Python is skipping every assert. Unset PYTHONOPTIMIZE.")
    unwind_on_termination()
    try:
        create_emulator(emulator, 1, 1)
        for file in filter(None, (junit, report)):
            file.parent.mkdir(parents=True, exist_ok=True)
            # An interrupted run must not leave the report of an earlier one.
            file.write_bytes(b"")
        for folder in filter(None, (artifacts, casts)):
            folder.mkdir(parents=True, exist_ok=True)
        files = {"junit": junit, "report": report, "artifacts": artifacts, "casts": casts}
        passed = run_suite(cases, emulator=emulator, jobs=jobs, **files)
    except HarnessError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        where = f"Cannot write {error.filename}: {error.strerror}. Choose another place."
        raise click.ClickException(where if error.filename else str(error)) from None
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    raise SystemExit(not passed)
