"""Find the cases, run each in a sandbox of its own, and report."""

import inspect
import linecache
import pkgutil
import re
import time
import traceback
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from fnmatch import fnmatchcase
from importlib import import_module
from pathlib import Path
from textwrap import indent
from typing import Literal
from unittest import SkipTest
from xml.etree import ElementTree

from tuios_py.harness import Terminal
from tuios_py.harness.svg import render_svg

from .sandbox import Sandbox

Case = Callable[[Sandbox], object]

_NOT_XML = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


@dataclass(frozen=True)
class Result:
    name: str
    status: Literal["passed", "failed", "skipped"]
    seconds: float
    detail: str = ""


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


def run_case(name: str, case: Case, emulator: str, artifacts: Path | None) -> Result:
    started = time.monotonic()
    try:
        with Sandbox(emulator=emulator) as sandbox:
            try:
                case(sandbox)
            except SkipTest:
                raise
            except Exception as error:
                # Now, while the screens still show what the case saw.
                _show_screens(error, sandbox)
                if artifacts:
                    _save_evidence(artifacts / name, sandbox)
                raise
    except SkipTest as reason:
        return Result(name, "skipped", time.monotonic() - started, str(reason))
    except Exception as error:
        detail = _describe(error)
        if artifacts:
            (artifacts / name).mkdir(parents=True, exist_ok=True)
            (artifacts / name / "failure.txt").write_text(detail, "utf-8", "replace")
        return Result(name, "failed", time.monotonic() - started, detail)
    return Result(name, "passed", time.monotonic() - started)


def _show_screens(error: Exception, sandbox: Sandbox) -> None:
    for screen in map(str, sandbox.terminals):
        if screen not in str(error):
            error.add_note(screen)


def _save_evidence(folder: Path, sandbox: Sandbox) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "daemon.log").write_text(sandbox.daemon_log, "utf-8")
    for number, terminal in enumerate(sandbox.terminals, 1):
        (folder / f"terminal-{number}.txt").write_text(f"{terminal}\n", "utf-8")
        (folder / f"terminal-{number}.svg").write_text(render_svg(terminal.screen()), "utf-8")
        (folder / f"terminal-{number}.raw").write_bytes(terminal.output)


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
    cases: dict[str, Case], *, emulator: str, jobs: int, junit: Path | None, artifacts: Path | None
) -> bool:
    """Print a line for each case and a total. True if cases ran and none failed."""
    results = []
    pool = ThreadPoolExecutor(jobs)
    try:
        running = [pool.submit(run_case, *case, emulator, artifacts) for case in cases.items()]
        for finished in as_completed(running):
            results.append(result := finished.result())
            reason = f": {result.detail}" if result.status == "skipped" else ""
            label = result.status[:4].upper()
            print(f"{label} {result.name} ({result.seconds:.1f}s){reason}", flush=True)
            if result.status == "failed":
                print(indent(result.detail, "    "), flush=True)
    finally:
        # After an interrupt the cases under way still have to clear their sandboxes.
        pool.shutdown(cancel_futures=True)
    counts = Counter(result.status for result in results)
    if junit:
        _write_junit(junit, results)
    if counts["skipped"]:
        print(f"{counts['skipped']} skipped")
    print(f"{counts['passed']} passed, {counts['failed']} failed")
    return counts["passed"] > 0 and counts["failed"] == 0


def _write_junit(path: Path, results: list[Result]) -> None:
    counts = Counter(result.status for result in results)
    suite = ElementTree.Element(
        "testsuite",
        name="tuios-e2e",
        tests=str(len(results)),
        failures=str(counts["failed"]),
        skipped=str(counts["skipped"]),
    )
    for result in sorted(results, key=lambda result: result.name):
        module, _, name = result.name.partition(".")
        case = ElementTree.SubElement(
            suite, "testcase", classname=module, name=name, time=f"{result.seconds:.3f}"
        )
        if tag := {"failed": "failure", "skipped": "skipped"}.get(result.status):
            ElementTree.SubElement(case, tag).text = _NOT_XML.sub("\ufffd", result.detail)
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(suite).write(path, encoding="utf-8", xml_declaration=True)
