"""One run of the app in one host, and the faults that it must be able to notice."""

import json
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from unicodedata import category

from tuios_py.e2e.sandbox import Sandbox

from tools.glass.cases import Case, generated_case, word_cases
from tools.glass.hosts import HOSTS, Letter, read_styled
from tools.parity import probe
from tools.plant_faults import Fault
from tuios_py.fuzz.vt.case import Size
from tuios_py.harness import Style, WaitTimeout
from tuios_py.vt.unicode import summed_width

# The oracle is the host that must notice.
FAULTS = {
    "the-host-is-not-measured": Fault(
        "ui/host/widths.py", "self.splits_clusters = x != 4", "self.splits_clusters = False", "tmux"
    ),
    "the-pane-ignores-its-host": Fault(
        "vt/state.py", "return self.host_splits_clusters and", "return False and", "tmux"
    ),
    "rows-are-not-spread": Fault(
        "paint/painter.py", "if self.spreads and", "if False and", "ghostty-without-2027"
    ),
    "a-joiner-is-left-at-the-end": Fault(
        "paint/spreading.py", "part.rstrip(_JOINER)", "part", "tmux"
    ),
    "the-cursor-is-trusted-after-an-emoji": Fault(
        "paint/drawing.py", "LOST if glyph & DOUBTFUL or stop", "LOST if stop", "tmux"
    ),
    "a-vowel-sign-has-no-cell": Fault(
        "vt/unicode.py",
        "if char_width(code) == 0 or",
        "if code == 0x9BE or not char_width(code) or",
        "ghostty",
    ),
    "curly-underlines-are-plain": Fault("paint/pen.py", "underline(new) > 1:", "False:", "ghostty"),
}

_ASK_STATUS, _STATUS = b"\x1b[?9999$p", b"\x1b[?9999;0$y"
_SELECTORS = "\ufe0e\ufe0f"


class Run:
    """The pane is on the left, and a window with other text stands beside it."""

    def __init__(self, box: Sandbox, host: str, patience: float) -> None:
        self._box, self._patience = box, patience
        self._input = box.write("input", "")
        box.run("new", "-d", "glass")
        box.call("send-text", text=f"mkfifo orders; exec {sys.executable} {probe.__file__} .\r")
        self._host = HOSTS[host](box)
        box.wait_until(lambda: box.call("list-clients")["clients"], "the client")
        box.call("new-window", command=["sh", "-c", "seq 1000 1020; exec sleep 1d"])
        box.call("focus-window", direction="left")
        box.wait_until((box.cwd / "start").exists, "the probe")
        self._print(b"")
        self._frame = box.wait_until(self._settled_frame, "two windows")
        self._left, self._right = [each.x for each in self._frame[0] if each.text == "│"][:2]
        self.size = Size(self._right - self._left - 1, len(self._frame))

    def judge(self, case: Case) -> str:
        """What is wrong on the host, or ""."""
        self._print(case.output)
        captured = self._box.call("capture-pane", styled=True)["content"]
        held = [self._seen(row) for row in read_styled(captured.split("\n"))]
        in_pane = "".join(text for row in held for text, _ in row)
        if case.text and in_pane != "".join(filter(self._counts, case.text)):
            return f"the pane holds {in_pane!r}"
        exact = case.text is not None
        # A capture is written by the painter's pen, so it would share that one's faults.
        printed = read_styled(case.output.decode().split("\r\n")) if exact else []
        if exact and [*chain(*held)] != self._seen(chain(*printed)):
            return "the capture has other looks than were printed"
        try:
            self._box.wait_until(lambda: not self._fault(held, exact), timeout=self._patience)
        except WaitTimeout:
            return self._fault(held, exact)
        return ""

    def _print(self, output: bytes) -> None:
        self._input.write_bytes(b"")
        order = b"\x18\x1bc" + output + b"\x18" + _ASK_STATUS
        (self._box.cwd / "orders").write_text(f"{order.hex()}\n")
        self._box.wait_until(lambda: _STATUS in self._input.read_bytes(), "the pane to read it")

    def _rows(self) -> list[list[Letter]]:
        """Those between the top border and the bottom one."""
        return self._host.read()[1:-2]

    def _settled_frame(self) -> list[list[Letter]] | None:
        rows = self._rows()
        texts = ["".join(each.text for each in row).replace(" ", "") for row in rows]
        return rows if "│││1020│" in texts and all(t.startswith("│││") for t in texts) else None

    def _fault(self, held: list[list[tuple[str, Style]]], exact: bool) -> str:
        for y, row in enumerate(self._rows()):
            if self._outside(row) != self._outside(self._frame[y]):
                return f"row {y} is wrong outside the pane: {_spelled(self._seen(row))}"
            shown = self._seen(each for each in row if self._left < each.x < self._right)
            is_cut = not exact and self._is_cut(shown, held[y])
            if shown != held[y] and not is_cut:
                got, wanted = _spelled(shown), _spelled(held[y])
                if got == wanted:
                    got, wanted = map(
                        str, next(p for p in zip(shown, held[y], strict=True) if p[0] != p[1])
                    )
                return f"row {y} shows {got}, not {wanted}"
        return ""

    def _is_cut(self, shown: list[tuple[str, Style]], held: list[tuple[str, Style]]) -> bool:
        """A row whose letters cannot all fit may end in an ellipsis."""
        has_no_room = summed_width("".join(text for text, _ in held)) > self.size.cols // 2
        return has_no_room and "…" in [text for text, _ in shown]

    def _outside(self, row: list[Letter]) -> list[tuple[int, str]]:
        beside = (each for each in row if not self._left < each.x < self._right)
        return [(each.x, each.text) for each in beside if each.text != " "]

    def _seen(self, row: Iterable[Letter]) -> list[tuple[str, Style]]:
        return [(each.text, each.style) for each in row if self._counts(each.text)]

    def _counts(self, character: str) -> bool:
        """Blanks, joiners and selectors are not letters."""
        is_letter = category(character) not in ("Zs", "Cf") and character not in _SELECTORS
        return is_letter and character != "\t" and self._host.knows(character)


def _spelled(row: list[tuple[str, Style]]) -> str:
    return json.dumps("".join(text for text, _ in row), ensure_ascii=False)


def failures(
    host: str, seeds: range, source: Path | None = None, patience: float = 5
) -> Iterator[str]:
    """`source` is a folder with a copy of tuios to run in place of the installed one."""
    with Sandbox() as box:
        if source:
            box.env["PYTHONPATH"] = str(source)
        run = Run(box, host, patience)
        for case in chain(word_cases(run.size), (generated_case(s, run.size) for s in seeds)):
            if fault := run.judge(case):
                yield f"{host}, {case.name}: {fault}"
