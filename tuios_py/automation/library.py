"""The folders of saved tapes and layout templates."""

import os
import re
import shlex
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from tuios_py.automation import layout
from tuios_py.automation.parser import MAX_STEPS, Tape, parse
from tuios_py.commands.verbs.automation import SavedFile
from tuios_py.config import paths
from tuios_py.config.files import MAX_BYTES, FileError, read_text, write_text
from tuios_py.errors import TuiosError, nearest
from tuios_py.wording import counted, printable, shorten

PROJECT_TAPE = ".tuios.tape"
_NAME_BYTES = 200
_MOST_SOURCED = 32
_PREVIEW_LINES = 40


class Library(Struct, frozen=True):
    kind: str
    suffix: str
    folder: Callable[[], Path]
    # A file's summary and its preview. Raises TuiosError.
    describe: Callable[[Path], tuple[str, list[str]]]

    def entries(self, name: str = "") -> list[SavedFile]:
        """All of them, or the one that saving under `name` would replace."""
        wanted = self.file_for(name) if name else None
        entries = []
        for file in self.files():
            if wanted in (None, file):
                try:
                    summary, lines = self.describe(file)
                except TuiosError as error:
                    summary, lines = (
                        "unreadable",
                        str(error).replace(str(file), file.name).split("\n"),
                    )
                with suppress(OSError):  # it has just been deleted
                    modified = int(file.stat().st_mtime)
                    entries.append(
                        SavedFile(printable(file.stem), modified, summary, _preview(lines))
                    )
        return entries

    def files(self) -> list[Path]:
        """Of two whose suffixes differ only in case, the one that saving writes comes last."""
        found = (file for file in self.folder().glob("*") if file.suffix.lower() == self.suffix)
        return sorted(filter(os.path.isfile, found), key=lambda file: (file.stem, file.suffix))

    def file_for(self, name: str) -> Path:
        """Where that name is saved, which is never outside the folder."""
        name = self._stem(name.strip())
        if not name or not name.isprintable() or len(name.encode()) > _NAME_BYTES:
            raise TuiosError(
                f"{shorten(name)!r} cannot name a {self.kind}.",
                f"Use 1 to {_NAME_BYTES} bytes, without control characters.",
            )
        return self.folder() / (re.sub(r"[/ ]|\.\.", "_", name) + self.suffix)

    def find(self, name: str) -> Path:
        files = {file.stem: file for file in self.files()}
        if file := files.get(self._stem(name)) or files.get(self.file_for(name).stem):
            return file
        guess = nearest(name, files)
        raise TuiosError(
            f"There is no saved {self.kind} {shorten(name)!r}.",
            f"Did you mean {guess!r}?" if guess else f"See: tuios {self.kind} list",
        )

    def save(self, name: str, text: str) -> Path:
        if len(text.encode()) > MAX_BYTES:
            raise TuiosError(
                f"This {self.kind} is over {MAX_BYTES >> 10} KiB, so it could not be read again.",
                "Nothing was saved. Try with fewer windows or shorter commands.",
            )
        # What was typed, and the arguments of commands, may be secret.
        write_text(file := self.file_for(name), text, new_mode=0o600)
        return file

    def delete(self, name: str) -> Path:
        file = self.find(name)
        try:
            file.unlink()
        except OSError as error:
            raise FileError(file, f"cannot delete it: {error.strerror}.") from None
        return file

    def _stem(self, name: str) -> str:
        return name[: -len(self.suffix)] if name.lower().endswith(self.suffix) else name


def _preview(lines: list[str]) -> list[str]:
    if rest := lines[_PREVIEW_LINES:]:
        lines = [*lines[:_PREVIEW_LINES], f"… and {counted(len(rest), 'more line')}"]
    return [printable(shorten(line.expandtabs(4), 200)) for line in lines]


def _describe_tape(file: Path) -> tuple[str, list[str]]:
    lines = read_text(file).rstrip().split("\n")
    return counted(len(lines), "line"), lines


def _describe_layout(file: Path) -> tuple[str, list[str]]:
    template = read_layout(file)
    lines = [template.description] if template.description else []
    for number, slot in enumerate(template.slots, 1):
        lines.append(f"{number}. {slot.custom_name} {slot.working_dir}".replace("  ", " "))
        if slot.argv():
            lines.append(f"   $ {slot.command} {shlex.join(slot.args or [])}")
    return f"{counted(len(template.slots), 'window')}, {template.mode}", lines


TAPES = Library("tape", ".tape", lambda: paths.data_folder() / "tapes", _describe_tape)
LAYOUTS = Library("layout", ".json", lambda: paths.config_folder() / "layouts", _describe_layout)
LIBRARIES = {library.kind: library for library in (TAPES, LAYOUTS)}


def read_layout(file: Path, warn: Callable[[str], None] = lambda _: None) -> layout.Template:
    return layout.decode(read_text(file), file, warn)


def load_tape(text: str, file: str, folder: Path) -> Tape:
    """Parse a tape, and put in those that it sources, which are looked for from its `folder`."""
    whole, sourced = Tape(), 0

    def add(tape: Tape, folder: Path) -> None:
        nonlocal sourced
        whole.warnings += tape.warnings
        for step in tape.steps:
            if len(whole.steps) >= MAX_STEPS:
                raise TuiosError(f"{step.place}: that is over {MAX_STEPS} commands.", "Split it.")
            if step.verb.name != "Source":
                whole.steps.append(step)
                continue
            sourced += 1
            if sourced > _MOST_SOURCED:
                problem = f"{step.place}: that is over {_MOST_SOURCED} sourced files."
                raise TuiosError(problem, "Does a tape source itself?")
            other = folder / paths.expanded(step.arguments[0])
            # Reading a pipe or a device could hold up the daemon.
            if not os.path.isfile(other):  # noqa: PTH113
                problem = printable(f"{step.place}: {shorten(str(other))} is not a file.")
                raise TuiosError(problem, "Its path starts at this tape's folder.")
            add(parse(read_text(other), str(other)), other.parent)

    add(parse(text, file, project=Path(file).name == PROJECT_TAPE), folder)
    return whole
