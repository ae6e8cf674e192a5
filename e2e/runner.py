"""Find the cases, run each in a sandbox of its own, and report."""

import inspect
import linecache
import pkgutil
import re
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from fnmatch import fnmatchcase
from importlib import import_module
from pathlib import Path
from unittest import SkipTest

from tuios_py.harness import Terminal
from tuios_py.harness.media import save_casts, write_file
from tuios_py.harness.report.failure import failure_html
from tuios_py.harness.report.page import render_report
from tuios_py.harness.report.results import Result, render_junit, totals
from tuios_py.harness.svg import render_svg

from .sandbox import Sandbox

Case = Callable[[Sandbox], object]


def find_cases(pattern: str = "", package: str = f"{__package__}.cases") -> dict[str, Case]:
    """The cases whose name, `module.function`, holds a pattern; it may use * and ?."""
    cases: dict[str, Case] = {}
    for entry in pkgutil.iter_modules(import_module(package).__path__):
        module = import_module(f"{package}.{entry.name}")
        cases |= {
            f"{entry.name}.{name}": function
            for name, function in vars(module).items()
            if inspect.isfunction(function)
            and function.__module__ == module.__name__
            and not (name.startswith("_") or entry.name.startswith("_"))
        }
    wanted = f"*{pattern.lower()}*"
    return {name: case for name, case in cases.items() if fnmatchcase(name.lower(), wanted)}


def run_case(
    name: str,
    case: Case,
    emulator: str,
    artifacts: Path | None,
    casts: Path | None = None,
    with_html: bool = False,
) -> Result:
    started, html, terminals = time.monotonic(), "", list[Terminal]()
    try:
        with Sandbox(emulator=emulator) as sandbox:
            terminals = sandbox.terminals
            try:
                case(sandbox)
            except SkipTest:
                raise
            except Exception as error:
                # Now, while the screens still show what the case saw.
                _show_screens(error, sandbox)
                if artifacts:
                    _save_artifacts(artifacts / name, sandbox)
                if with_html:
                    html = failure_html(error, [each.trace for each in terminals])
                raise
    except SkipTest as reason:
        return Result(name, "skipped", time.monotonic() - started, str(reason))
    except Exception as error:
        detail = _describe(error)
        if artifacts:
            (artifacts / name).mkdir(parents=True, exist_ok=True)
            (artifacts / name / "failure.txt").write_text(detail, "utf-8", "replace")
        if with_html and not html:  # it failed as its sandbox was closed
            html = failure_html(error, [each.trace for each in terminals])
        return Result(name, "failed", time.monotonic() - started, detail, html)
    finally:
        if casts:
            save_casts(casts, name, [each.trace for each in terminals])
    return Result(name, "passed", time.monotonic() - started)


def _show_screens(error: Exception, sandbox: Sandbox) -> None:
    for terminal in sandbox.terminals:
        if not terminal.is_shown_in(error) and str(terminal) not in str(error):
            error.add_note(str(terminal))


def _save_artifacts(folder: Path, sandbox: Sandbox) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "daemon.log").write_text(sandbox.daemon_log, "utf-8")
    for number, terminal in enumerate(sandbox.terminals, 1):
        (folder / f"terminal-{number}.txt").write_text(f"{terminal}\n", "utf-8")
        (folder / f"terminal-{number}.svg").write_text(render_svg(terminal.screen()), "utf-8")
        (folder / f"terminal-{number}.raw").write_bytes(terminal.output)
        terminal.save_recording(folder / f"terminal-{number}.cast")


def _describe(error: Exception) -> str:
    """The error, under the case's own lines; for a failed check ours would only be noise."""
    frames = traceback.extract_tb(error.__traceback__)
    if isinstance(error, AssertionError):
        ours = (Path(__file__).parent.name, "harness")
        frames[:] = [frame for frame in frames if Path(frame.filename).parent.name not in ours]
    values = _asserted_values(error) if type(error) is AssertionError else []
    return "".join([*frames.format(), *values, *traceback.format_exception_only(error)])


def _asserted_values(error: AssertionError) -> list[str]:
    """A bare assert says nothing, so show the variables that its line names."""
    *_, (frame, number) = traceback.walk_tb(error.__traceback__)
    words = re.findall(r"\w+", linecache.getline(frame.f_code.co_filename, number))
    return [
        f"      {name} = {value!r:.500}\n"
        for name, value in frame.f_locals.items()
        if name in words and not (isinstance(value, Terminal | Sandbox) or callable(value))
    ]


def run_suite(
    cases: dict[str, Case],
    *,
    emulator: str,
    jobs: int,
    junit: Path | None,
    artifacts: Path | None,
    report: Path | None = None,
    casts: Path | None = None,
) -> bool:
    """Print a line for each case and a total. True if cases ran and none failed."""
    results = []
    pool = ThreadPoolExecutor(jobs)
    try:
        running = [
            pool.submit(run_case, *case, emulator, artifacts, casts, report is not None)
            for case in cases.items()
        ]
        for finished in as_completed(running):
            results.append(finished.result())
            print(results[-1], flush=True)
    finally:
        # After an interrupt the cases under way still have to clear their sandboxes.
        pool.shutdown(cancel_futures=True)
    if junit:
        write_file(junit, render_junit("tuios-e2e", results, lambda name: name.partition(".")[::2]))
    if report:
        write_file(report, render_report("tuios --e2e", results))
    print(totals(results))
    statuses = {result.status for result in results}
    return "passed" in statuses and "failed" not in statuses
