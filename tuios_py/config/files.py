"""Reading and writing the small text files that people edit."""

import io
import json
import os
import re
import shutil
import tomllib
from pathlib import Path
from typing import Any

from tuios_py.config.problems import Problem
from tuios_py.errors import TuiosError

MAX_BYTES = 256 * 1024

# tomllib takes quadratic time and memory over the parts of one key.
_ENDLESS_KEY = re.compile(r"^(?:[^=#\n.]*+\.){100}", re.MULTILINE)


class FileError(TuiosError):
    """A file cannot be used at all."""

    def __init__(self, file: Path, message: str, line: int = 0) -> None:
        self.problem = Problem(f"{file}:{line}" if line else str(file), message, is_error=True)
        super().__init__(str(self.problem))


def read_text(file: Path) -> str:
    """The file's text, without a BOM and with plain line feeds."""
    try:
        with file.open("rb") as stream:
            return decode_text(file, stream.read(MAX_BYTES + 1))
    except OSError as error:
        raise FileError(file, f"cannot read it: {error.strerror}.") from None


def decode_text(file: Path, data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise FileError(file, f"it is larger than {MAX_BYTES // 1024} KiB. Is it the right file?")
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError(file, "this is not UTF-8 text. Save the file as UTF-8.", line) from None


def parse_toml(file: Path, text: str) -> dict[str, Any]:
    too_deep = FileError(file, "it is nested too deeply. Is it the right file?")
    if _ENDLESS_KEY.search(text):
        raise too_deep
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        reason, _, position = str(error).partition(" (at ")
        lines = text.rstrip().split("\n")
        at = re.match(r"line (\d+)", position)
        number = min(int(at[1]), len(lines)) if at else len(lines)
        advice = _toml_advice(reason, lines[number - 1])
        raise FileError(file, f"not valid TOML: {reason}. {advice}".rstrip(), number) from None


def json_error(file: Path, error: json.JSONDecodeError) -> FileError:
    if not error.doc.strip():
        return FileError(file, "it is empty. Fill it in or delete it.")
    advice = _odd_characters(error.doc.split("\n")[error.lineno - 1])
    advice = advice or f"See column {error.colno}. {_json_advice(error.doc[error.pos :])}".rstrip()
    return FileError(file, f"not valid JSON: {error.msg}. {advice}", error.lineno)


def _json_advice(rest: str) -> str:
    """The usual cause, going by the text from the mistake on."""
    if rest.startswith(("/", "#", ",", "]", "}")):
        return "JSON has no comments or trailing commas."
    if rest.lower().startswith(("true", "false", "null", "none")):
        return "Write true, false or null."
    return "Put names and text in double quotes." if re.match(r"['a-zA-Z]", rest) else ""


def _odd_characters(line: str) -> str:
    """What to do about those that an editor or a web page put into a line, if any."""
    if "\0" in line:
        return "Save the file as UTF-8."
    if re.search("[“”‘’]", line):
        return 'Use straight quotes (").'
    if odd := re.search(r"[^\S \t]|[\u200b\ufeff]", line):
        return f"Remove the invisible character U+{ord(odd[0]):04X}."
    return ""


def _toml_advice(reason: str, line: str) -> str:
    """The usual cause, which tomllib's own words do not give."""
    if advice := _odd_characters(line):
        return advice
    if reason.startswith("Cannot declare"):
        return "That table is further up as well. Move its lines under the first."
    if reason.startswith("Cannot overwrite"):
        return "It is set twice; keep one."
    if re.search(r"=\s*(?:True|False|TRUE|FALSE|yes|no|on|off)\s*(?:#|$)", line):
        return 'Write true or false. Put text in "quotes".'
    if reason == "Invalid value":
        return 'Put text in "quotes".'
    if reason.startswith("Unescaped"):
        return "Write a backslash as \\\\."
    return "Each line is `key = value` or `[table]`."


def write_text(file: Path, text: str, new_mode: int | None = None) -> None:
    """Replace the file in one step. A link keeps pointing at it, and its mode stays."""
    target = Path(os.path.realpath(file))
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    exists = os.path.lexists(target)
    # A rename would go through in spite of the file's own mode.
    if exists and not (target.is_file() and os.access(target, os.W_OK)):
        raise FileError(file, "cannot write it: it is read-only or not a file.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as stream:
                if exists:
                    shutil.copymode(target, draft)
                elif new_mode is not None:
                    draft.chmod(new_mode)
                stream.write(text.encode())
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(file, f"cannot write it: {error.strerror}.") from None
