"""The folder that carries a campaign's findings, and its way into the program, to the next one."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path

from tuios_py.fuzz.tui.findings import Finding
from tuios_py.harness import HarnessError
from tuios_py.harness.tape import Tape, format_tape, load_tape

_INPUTS = "inputs"
_HEADING = "# kept by tuitest fuzz, since it reaches a screen or lines that other input does not\n"


class Corpus:
    def __init__(self, folder: Path, log: Callable[[str], object]) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise HarnessError(f"cannot use {folder} as the corpus: {error.strerror}") from None
        self._folder, self._log = folder, log
        self.findings = _read(folder)
        self.inputs = _read(folder / _INPUTS)

    def save_finding(self, finding: Finding) -> None:
        path = self._folder / f"{finding.kind}-{_digest(finding.tape)}.tape"
        if self._write(path, str(finding)):
            finding.path = path

    def save_inputs(self, tapes: Iterable[Tape], replacing: Iterable[Path]) -> None:
        """Of the files to replace, only those go that are exactly as the fuzzer wrote them."""
        texts = {_digest(tape): _HEADING + format_tape(tape) for tape in tapes}
        folder = self._folder / _INPUTS
        if all(self._write(folder / f"{name}.tape", text) for name, text in texts.items()):
            for path in replacing:
                if path.stem not in texts and path.stem == _digest(self.inputs[path]):
                    path.unlink(missing_ok=True)

    def _write(self, path: Path, text: str) -> bool:
        draft = path.with_suffix(".draft")
        try:
            path.parent.mkdir(exist_ok=True)
            draft.write_text(text, encoding="utf-8")
            draft.replace(path)
        except OSError as error:
            self._log(f"cannot write {path}: {error.strerror}")
            return False
        return True


def _read(folder: Path) -> dict[Path, Tape]:
    return {path: load_tape(path) for path in sorted(folder.glob("*.tape"))}


def _digest(tape: Tape) -> str:
    return hashlib.sha256(format_tape(tape).encode()).hexdigest()[:8]
