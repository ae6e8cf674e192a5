"""Recognise the traceback, panic or stack that a program has left in its output.

The raw output is read, not the screen, so neither wrapping nor scrolling hides one.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from wcwidth import wcswidth

from tuios_py.wording import printable, shorten

SEARCHED_BYTES = 2 << 20
_TOP_FRAMES = 3
# Room for the rest of a message, and for what a wrapper such as make or npm adds.
_MOST_LINES_AFTER = 12

_ERASURES = re.compile(rb"\x1b\[\?(?:1049|1047|47)l|\x1b\[2J|\x1bc")
_NEW_ROW = re.compile(r"\x1b\[[0-9;]*[HfdBE]")
_CONTROL = re.compile(
    r"\x1b(?:\[[ -?]*+[@-~]|[]PX^_][^\x07\x1b]*+(?:\x07|\x1b\\)|[ -/]*+[0-~])|[\0-\x08\x0b-\x1f]"
)


@dataclass(frozen=True)
class Crash:
    language: str
    """`python`, `go`, `rust` or `node`."""
    exception: str
    """Its type, or `panic` or `fatal error` where the language has none."""
    message: str
    frames: tuple[str, ...]
    """The innermost first, each as `function (file:line)`. Rich prints none below 5 columns."""

    @property
    def signature(self) -> str:
        """The same for every run into one bug, whatever values its message holds."""
        top = " < ".join(self.frames[:_TOP_FRAMES])
        return f"{self.exception} in {top}" if top else self.exception

    def __str__(self) -> str:
        """One line that is fit to print."""
        message = shorten(self.message.partition("\n")[0], 200)
        what = f"{self.exception}: {message}" if message else self.exception
        return printable(f"{what}, in {self.frames[0]}" if self.frames else what)


# A crash, and the text that follows it.
_Found = tuple[Crash, str]


def find_crash(output: bytes, *, failed: bool) -> Crash | None:
    """The crash that ends a program's output. `failed` says that its exit status was not 0."""
    output = output[-SEARCHED_BYTES:]
    if not failed:
        # A traceback that was erased again was only on display, as in a pager or an editor.
        output = _ERASURES.split(output)[-1]
    text = _CONTROL.sub("", _NEW_ROW.sub("\n", output.decode(errors="replace"))) + "\n"
    found = filter(None, (read(text) for read in (_python, _rich, _go, _rust, _node)))
    crash, rest = min(found, key=lambda each: len(each[1]), default=(None, ""))
    after = [line for line in rest.split("\n") if line.strip() and line[0] not in "│╭╰"]
    went_on = len(after) > _MOST_LINES_AFTER or any(line.startswith(">") for line in after)
    # Python answers Ctrl+C with a traceback.
    return None if went_on or (crash and crash.exception == "KeyboardInterrupt") else crash


def _frame(function: str, path: str, line: str) -> str:
    """Without the folder, which differs between machines and between temporary copies."""
    place = f"{PurePosixPath(path).name}:{line}"
    return f"{function} ({place})" if function else place


def _last(matches: Iterable[re.Match[str]]) -> re.Match[str] | None:
    return max(matches, key=re.Match.start, default=None)


_PYTHON_FRAME = re.compile(r'^  File "(.*)", line (\d+)(?:, in (.*))?$', re.MULTILINE)
_PYTHON = re.compile(
    r'^(?P<stack>  File ".*\n(?:  .*\n)*+)(?:(?P<type>[\w.<>]+)(?:: ?(?P<message>.*))?\n)?',
    re.MULTILINE,
)
_IGNORED = re.compile(r"^Exception ignored .*\nTraceback .*\n(?:  .*\n)*+.*\n", re.MULTILINE)
_GROUP_MARGIN = re.compile(r"^ +(?:\| ?|\+.*\n)", re.MULTILINE)


def _python(text: str) -> _Found | None:
    text = _IGNORED.sub("", text)
    if "+ Exception Group Traceback" in text:
        text = _GROUP_MARGIN.sub("", text)
    if not (found := _last(each for each in _PYTHON.finditer(text) if each["type"])):
        return None
    stack = _PYTHON_FRAME.findall(found["stack"])
    frames = tuple(_frame(function, path, line) for path, line, function in reversed(stack))
    return Crash("python", found["type"], found["message"] or "", frames), text[found.end() :]


_RICH_TITLE = "Traceback (most recent call last)"
_RICH_PANEL = re.compile(r"^[^\n│╭]*+╭(?P<top>.*)\n(?P<rows>(?:│.*\n)*+)╰(?P<bottom>─*╯?)\n", re.M)
_RICH_FRAME = re.compile(r"(?<![^/ ])([^/ :]++):(\d+) ?in ?([\w<>]+)")
_RICH_EXCEPTION = re.compile(r"(_?[A-Z][\w.]*|error|timeout)(?:: ?(.*))?")


def _rich(text: str) -> _Found | None:
    """Rich fits its panel to the terminal, so titles are cut and names are folded."""
    panel = _last(
        each
        for each in _RICH_PANEL.finditer(text)
        if _RICH_TITLE.startswith(title := each["top"].strip("─╮ "))
        and (title or len(each["top"]) < 8)
    )
    if not panel:
        return None
    rest = text[panel.end() :]
    # A syntax error has a second panel, for the line at fault.
    if source := _RICH_PANEL.match(rest):
        rest = rest[source.end() :]
    wrapped, _, rest = rest.partition("\n\n")
    first, _, more = _unwrap(wrapped, len(panel["bottom"]) + 1).partition("\n")
    if not (raised := _RICH_EXCEPTION.fullmatch(first)):
        return None
    rows = [row[1:-1].strip() for row in panel["rows"].split("\n")]
    headings = "".join(row or " " for row in rows if not row.startswith(("│", "╭", "╰")))
    stack = _RICH_FRAME.findall(headings)
    frames = tuple(_frame(name, path, line) for path, line, name in stack[::-1] if ".py" in path)
    return Crash("python", raised[1], (raised[2] or "").strip(), frames), f"{more}\n{rest}"


def _unwrap(text: str, width: int) -> str:
    """Rich breaks a row after a space, at one that has no room, or in a word that fills it."""

    def ending(row: str) -> str:
        if row.endswith(" ") or wcswidth(row) == width:
            return " " if " " in row and not row.endswith(" ") else ""
        return "\n"

    return "".join(row + ending(row) for row in text.split("\n"))


# Bubble Tea recovers from a panic, says "Caught panic:" and prints the stack itself.
_GO_HEADING = re.compile(r"(panic|fatal error):\s+(.*)")
_GO_STACK = re.compile(r"^goroutine \d+ .*:\n((?:.+\n\t.+\n|\.\.\..*\n)++)", re.MULTILINE)
_GO_FRAME = re.compile(r"^(.+)\([^()\n]*\)\n\t(.+):(\d+)", re.MULTILINE)


def _go(text: str) -> _Found | None:
    heading = _last(_GO_HEADING.finditer(text))
    if not heading or not (stacks := [*_GO_STACK.finditer(text, heading.end())]):
        return None
    calls = _GO_FRAME.findall(stacks[0][1])
    # The frames above the call to panic belong to the code that recovered from it.
    start = max((at for at, call in enumerate(calls, 1) if call[0] == "panic"), default=0)
    frames = tuple(
        _frame(function.rpartition("/")[2], path, line)
        for function, path, line in calls[start:]
        if not function.startswith("runtime.")
    )
    return Crash("go", heading[1], heading[2], frames), text[stacks[-1].end() :]


# Before Rust 1.73 the message came first, in quotes. color-eyre has a layout of its own.
_RUST_PLACE = r"(?P<path>[^\n:]+):(?P<line>\d+)"
_RUST = [
    re.compile(rf"thread '.{{0,200}}? panicked at {_RUST_PLACE}:\d+:\n(?P<message>.*)\n"),
    re.compile(rf"thread '.{{0,200}}? panicked at '(?P<message>[^\0]{{0,999}}?)', {_RUST_PLACE}"),
    re.compile(rf"panicked \(crashed\)\.\nMessage: +(?P<message>.*)\nLocation: {_RUST_PLACE}"),
]
_RUST_BACKTRACE = re.compile(r"^ .*\n", re.MULTILINE)


def _rust(text: str) -> _Found | None:
    """Only the place of the panic counts, so that RUST_BACKTRACE changes no signature."""
    if not (found := _last(each for layout in _RUST for each in layout.finditer(text))):
        return None
    crash = Crash("rust", "panic", found["message"], (_frame("", found["path"], found["line"]),))
    return crash, _RUST_BACKTRACE.sub("", text[found.end() :])


_NODE_STACK = re.compile(r"(?:^    at .*\n)++(?:(?:  .*\n)++\}\n)?", re.MULTILINE)
_NODE_FRAME = re.compile(r"^    at (?:async )?(?:([^(\n]+) \()?(.+):(\d+):\d+", re.MULTILINE)
_NODE_ERROR = re.compile(r"^((?:[A-Z]\w*)?(?:Error|Exception))(?: \[\w+\])?(?:: (.*))?$", re.M)
_NODE_THROWN = re.compile(r"^(.+):(\d+)\n.*\n *\^+\n+(.*)\n\(Use `node --trace-uncaught", re.M)


def _node(text: str) -> _Found | None:
    if thrown := _last(_NODE_THROWN.finditer(text)):  # not an Error, so it has no stack
        frame = _frame("", thrown[1], thrown[2])
        return Crash("node", "throw", thrown[3], (frame,)), text[thrown.end() :]
    stack = _last(_NODE_STACK.finditer(text))
    if not stack or not (error := _last(_NODE_ERROR.finditer(text, 0, stack.start()))):
        return None
    calls = _NODE_FRAME.findall(stack[0])
    own = [call for call in calls if not call[1].startswith("node:")] or calls
    crash = Crash("node", error[1], error[2] or "", tuple(_frame(*call) for call in own))
    return (crash, text[stack.end() :]) if own else None
