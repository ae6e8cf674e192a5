"""Manifests: one TOML file for each agent, saying how to recognise, read and resume it."""

import encodings.utf_8_sig  # noqa: F401  (for reading them; the daemon imports nothing late)
import os
import re
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from tuios_py.config import paths
from tuios_py.config.files import FileError, parse_toml, read_text
from tuios_py.input.chords import parse_chord
from tuios_py.patterns import Pattern, compile_pattern

BUNDLED = Path(__file__).with_name("harnesses")
# A shorter name is likely to be some other program's too.
SHORTEST_NAME = 5

Word = Annotated[str, Meta(min_length=1, max_length=512)]
Lines = Annotated[int, Meta(ge=1, le=200)]


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Proof(_Table, frozen=True):
    exe_base: tuple[Word, ...] = ()
    exe_glob: tuple[Word, ...] = ()


class Detect(_Table, frozen=True):
    comm: tuple[Word, ...] = ()
    argv0: tuple[Word, ...] = ()
    argv_path: tuple[Word, ...] = ()
    exe_glob: tuple[Word, ...] = ()
    require: Proof = Proof()

    def __post_init__(self) -> None:
        if not (self.comm or self.argv0 or self.argv_path or self.exe_glob):
            raise ValueError("give one of comm, argv0, argv_path and exe_glob")
        short = [name for name in (*self.comm, *self.argv0) if len(name) < SHORTEST_NAME]
        if short and self.require == Proof():
            raise ValueError(f"a name as short as {short[0]!r} needs [detect.require]")


class Answer(_Table, frozen=True):
    label: Word
    keys: Word

    def __post_init__(self) -> None:
        for chord in self.keys.split():
            parse_chord(chord)


class Rule(_Table, frozen=True):
    state: Literal["working", "needs_input", "idle"]
    priority: int = 0
    all: tuple[Word, ...] = ()
    any: tuple[Word, ...] = ()
    none: tuple[Word, ...] = field(default=(), name="not")
    regex: tuple[Word, ...] = ()
    not_regex: tuple[Word, ...] = ()
    lines: Lines | None = None
    kind: Literal["permission", "question", "auth"] = "permission"
    answers: tuple[Answer, ...] = ()
    confirm: bool = False
    """A choice's number only points at it, and Enter takes it."""

    def __post_init__(self) -> None:
        if not (self.all or self.any or self.regex):
            raise ValueError("a rule needs one of all, any and regex")
        for source in (*self.regex, *self.not_regex):
            pattern(source)


class Rules(_Table, frozen=True):
    enabled: bool = True
    lines: Lines = 6
    fold_case: bool = False
    rule: Annotated[tuple[Rule, ...], Meta(max_length=128)] = ()


class Resume(_Table, frozen=True):
    args: tuple[Word, ...] = ()
    """`{id}` stands for the conversation's."""
    without_id: tuple[Word, ...] = ()
    value_flags: tuple[Word, ...] = ()
    list_flags: tuple[Word, ...] = ()
    drop_flags: tuple[Word, ...] = ()
    keep_arguments: bool = False
    environment: tuple[Word, ...] = ()


class Manifest(_Table, frozen=True):
    schema_version: Literal[1]
    id: Annotated[str, Meta(pattern=r"\A[\w.+-]{1,32}\Z")]
    detect: Detect
    display_name: str = ""
    priority: int = 0
    screen: Rules = Rules()
    title: Rules = Rules()
    resume: Resume | None = None
    transcript: Any = None  # the Go TUIOS reads these; it has no effect here

    @property
    def knows_working(self) -> bool:
        return self._has_rule_for("working")

    @property
    def knows_idle(self) -> bool:
        return self._has_rule_for("idle")

    def _has_rule_for(self, state: str) -> bool:
        tables = [table for table in (self.screen, self.title) if table.enabled]
        return any(rule.state == state for table in tables for rule in table.rule)


@cache
def pattern(source: str) -> Pattern:
    compile_pattern(source)  # a complaint quotes only what was written
    return compile_pattern(f"(?m){source}")


def own_folder() -> Path:
    return paths.expanded(
        os.environ.get("TUIOS_HARNESS_DIR") or paths.config_folder() / "harnesses"
    )


def read_manifest(file: Path) -> Manifest:
    """Raises FileError."""
    try:
        return msgspec.convert(parse_toml(file, read_text(file)), Manifest)
    except msgspec.ValidationError as error:
        problem = re.sub(r"(.*) - at `\$\.(.*)`", r"\2: \1", str(error))
        raise FileError(file, f"not a manifest: {problem.rstrip('.')}.") from None


class Library:
    """The bundled manifests under the user's. Nothing is read until it is needed."""

    def __init__(self) -> None:
        self.problems: list[str] = []
        self._by_id: dict[str, Manifest] = {}
        self._bundled: dict[str, Manifest] | None = None
        self._stamp: object = None

    def current(self) -> dict[str, Manifest]:
        """In the order in which they are tried. The user's files are read again after a change."""
        if self._bundled is None:
            self._bundled = self._read(_files(BUNDLED))
        if (files := _files(own_folder())) != self._stamp:
            self._stamp, self.problems = files, []
            found = (self._bundled | self._read(files)).values()
            self._by_id = {m.id: m for m in sorted(found, key=lambda m: (-m.priority, m.id))}
        return self._by_id

    def _read(self, files: dict[Path, int]) -> dict[str, Manifest]:
        found = {}
        for file in files:
            try:
                manifest = read_manifest(file)
                found[manifest.id] = manifest
            except FileError as error:
                self.problems.append(str(error))
        return found


def _files(folder: Path) -> dict[Path, int]:
    """Each with the time of its last change. Editors' locks and macOS's forks start with a dot."""
    try:
        files = sorted(folder.glob("[!.]*.toml"))
        return {file: file.stat().st_ctime_ns for file in files if file.is_file()}
    except OSError:
        return {}
