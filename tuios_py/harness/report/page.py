"""The report as one HTML file that needs no other."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256

from tuios_py.harness.report.assets import SCRIPT, STYLE
from tuios_py.harness.report.cells import text_html
from tuios_py.harness.report.results import Result

# A screen in a message, as `framed` draws it, also with pytest's margin before it.
_FRAMED = re.compile(r"\n(?:E +)?┌.*\n(?:(?:E +)?│.*\n)++(?:E +)?└─*┘")


def render_report(title: str, results: Sequence[Result]) -> bytes:
    results = sorted(results, key=lambda result: result.name)
    failures = [result for result in results if result.status == "failed"]
    counts = Counter(result.status for result in results)
    badges = " ".join(
        f'<span class="badge {status}">{counts[status]} {status}</span>'
        for status in ("failed", "passed", "skipped")
        if counts[status]
    )
    anchors = {result.name: f"failure-{number}" for number, result in enumerate(failures, 1)}
    sections = "".join(_failure(result, anchors[result.name]) for result in failures)
    table = "".join(_row(result, anchors.get(result.name)) for result in results)
    # Whatever a program has printed, no script but ours can run and nothing can be fetched.
    digest = b64encode(sha256(SCRIPT.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{text_html(title)}: {counts["passed"]} passed, {counts["failed"]} failed</title>
<style>{STYLE}</style>
<header><h1>{text_html(title)}</h1>{badges or "No test ran."}</header>
{sections}
<details{"" if failures else " open"}><summary>All tests</summary>
<table class="tests">{table}</table></details>
<script>{SCRIPT}</script>
</html>
""".encode(errors="replace")


def _failure(result: Result, anchor: str) -> str:
    # The timeline shows the same screens, and in colour.
    has_screens = 'class="timeline"' in result.html
    message = _FRAMED.sub("", result.detail) if has_screens else result.detail
    return (
        f'<details open class="failure" id="{anchor}"><summary><b>{text_html(result.name)}</b> '
        f"<small>failed after {result.seconds:.1f} s</small></summary>"
        f"<pre>{text_html(message.rstrip())}</pre>{result.html}</details>"
    )


def _row(result: Result, anchor: str | None) -> str:
    name = text_html(result.name)
    reason = text_html(result.detail) if result.status == "skipped" else ""
    link = f'<a href="#{anchor}">{name}</a>' if anchor else name
    return (
        f'<tr><td><span class="badge {result.status}">{result.status}</span>'
        f"<td>{link} <small>{reason}</small><td>{result.seconds:.1f} s</tr>"
    )
