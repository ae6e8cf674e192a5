"""Screens as pictures, and runs as recordings. A file's suffix chooses its format."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from zlib import crc32

from tuios_py.harness.errors import HarnessError
from tuios_py.harness.media.asciicast import render_asciicast
from tuios_py.harness.playback import Interval
from tuios_py.harness.process import StrPath
from tuios_py.harness.screen import Screen
from tuios_py.harness.svg import render_svg
from tuios_py.harness.trace import Trace

__tracebackhide__ = True

PICTURES = (".svg", ".png")
RECORDINGS = (".cast", ".gif")


def format_of(path: StrPath, formats: Collection[str]) -> str:
    """Raises ValueError."""
    if (suffix := Path(path).suffix.lower()) not in formats:
        raise ValueError(f"the file's name must end in {' or '.join(formats)}")
    return suffix


def picture(screen: Screen, suffix: str) -> bytes:
    if suffix == ".svg":
        return render_svg(screen).encode()
    from tuios_py.harness.media.raster import render_png

    return render_png(screen)


def recording(traces: Sequence[Trace], suffix: str, hidden: Sequence[Interval] = ()) -> bytes:
    if suffix == ".cast":
        return render_asciicast(traces, hidden).encode()
    from tuios_py.harness.media.gif import render_gif

    return render_gif(traces, hidden)


def save_screen(screen: Screen, path: StrPath) -> None:
    write_file(path, picture(screen, format_of(path, PICTURES)))


def save_recording(traces: Sequence[Trace], path: StrPath, hidden: Sequence[Interval] = ()) -> None:
    write_file(path, recording(traces, format_of(path, RECORDINGS), hidden))


def save_casts(folder: Path, name: str, traces: Sequence[Trace]) -> None:
    """One asciicast for each terminal of a test."""
    for number, trace in enumerate(traces, 1):
        stem = file_stem(name) if len(traces) == 1 else f"{file_stem(name)}-{number}"
        save_recording([trace], folder / f"{stem}.cast")


def file_stem(name: str) -> str:
    """A test's name as a file's. A checksum stands for what a file's name cannot hold."""
    dotted = re.sub("/|::", ".", name)
    stem = re.sub(r"[^\w.-]+", "-", dotted, flags=re.ASCII).strip(".-")[-120:]
    return stem if stem == dotted else f"{stem}-{crc32(name.encode(errors='replace')):08x}"


def write_file(path: StrPath, content: bytes) -> None:
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(content)
    except OSError as error:
        raise HarnessError(f"cannot write {path}: {error.strerror}") from None
