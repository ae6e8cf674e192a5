"""How each test ended, and that as lines for a terminal and as JUnit XML."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from textwrap import indent
from typing import Literal
from xml.etree import ElementTree

from tuios_py.wording import printable

Status = Literal["passed", "failed", "skipped"]

_NOT_XML = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


@dataclass(frozen=True)
class Result:
    name: str
    status: Status
    seconds: float
    detail: str = ""
    html: str = ""
    """A failure's timeline and screens, as HTML."""

    def __str__(self) -> str:
        line = f"{self.status[:4].upper()} {printable(self.name)} ({self.seconds:.1f}s)"
        if self.status == "failed":
            return f"{line}\n{indent(self.detail, '    ')}"
        return f"{line}: {self.detail}" if self.detail else line


def totals(results: Sequence[Result]) -> str:
    counts = Counter(result.status for result in results)
    skipped = f"{counts['skipped']} skipped\n" if counts["skipped"] else ""
    return f"{skipped}{counts['passed']} passed, {counts['failed']} failed"


def render_junit(
    title: str, results: Sequence[Result], split_name: Callable[[str], tuple[str, str]]
) -> bytes:
    """`split_name` gives a test's class name and its own."""
    counts = Counter(result.status for result in results)
    suite = ElementTree.Element(
        "testsuite",
        name=title,
        tests=str(len(results)),
        failures=str(counts["failed"]),
        skipped=str(counts["skipped"]),
    )
    for result in sorted(results, key=lambda result: result.name):
        group, name = split_name(_NOT_XML.sub("\ufffd", result.name))
        case = ElementTree.SubElement(
            suite, "testcase", classname=group, name=name, time=f"{result.seconds:.3f}"
        )
        if tag := {"failed": "failure", "skipped": "skipped"}.get(result.status):
            ElementTree.SubElement(case, tag).text = _NOT_XML.sub("\ufffd", result.detail)
    xml: bytes = ElementTree.tostring(suite, encoding="utf-8", xml_declaration=True)
    return xml
