"""A layout template: the file format, which is the Go TUIOS's, and the same thing as a tape."""

import json
import re
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from tuios_py.automation.syntax import quote
from tuios_py.automation.verbs import FLOATING
from tuios_py.config.files import FileError, json_error
from tuios_py.errors import did_you_mean
from tuios_py.wm import Desk, Layer, LayoutMode, Rect
from tuios_py.wm.session import MAX_WINDOWS
from tuios_py.wording import printable, shorten

# A release opens every version up to its own. A new optional field needs no new version.
VERSION = 2
MAX_SLOTS = MAX_WINDOWS
_MOST_WARNINGS = 5
_SHELL_SYNTAX = re.compile(r"[|&;<>()$`*?\[{~#\n]|^\s*\w+=")

Position = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
Length = Annotated[int, Meta(ge=0, le=1_000_000)]
Text = Annotated[str, Meta(pattern=r"\A[^\x00]*\Z")]


class Slot(Struct, omit_defaults=True):
    x: Position
    y: Position
    width: Length
    height: Length
    custom_name: Text = ""
    working_dir: Text = ""
    command: Text = ""  # as one would type it
    args: list[Text] | None = None  # literal
    minimized: bool = False
    focused: bool = False
    floating: bool = False  # above the tiles
    pinned: bool = False

    @property
    def layer(self) -> Layer:
        return Layer.PINNED if self.pinned else Layer.FLOATING if self.floating else Layer.BASE

    def argv(self) -> list[str]:
        """A command with pipes, variables or the like is given to `sh`."""
        if not self.command.strip():
            return []
        arguments = self.args or []
        try:
            words = shlex.split(self.command)
            if shlex.join(words) == self.command or not _SHELL_SYNTAX.search(self.command):
                return [*words, *arguments]
        except ValueError:
            pass  # sh will say what is wrong with it, in the pane
        return ["sh", "-c", f"{self.command} {shlex.join(arguments)}".rstrip()]


def slot_of(frame: Rect, name: str, folder: str, argv: Sequence[str]) -> Slot:
    command = shlex.quote(argv[0]) if argv else ""
    place = frame.x, frame.y, frame.width, frame.height
    return Slot(*place, name, folder, command, list(argv[1:]) or None)


class Template(Struct, omit_defaults=True, kw_only=True):
    name: str = ""
    description: str = ""
    created_at: str = ""
    version: int = 0
    auto_tiling: bool = False
    layout_mode: LayoutMode = LayoutMode.BSP
    master_ratio: float = 0
    screen_width: Length = 0
    screen_height: Length = 0
    windows: Annotated[list[Slot], Meta(max_length=MAX_SLOTS)] | None

    @property
    def slots(self) -> list[Slot]:
        return self.windows or []

    @property
    def mode(self) -> str:
        return self.layout_mode if self.auto_tiling else FLOATING

    def frames(self, desk: Desk) -> list[Rect]:
        """Edges are scaled, not sizes, so that windows which touched still do."""
        across = desk.width / (self.screen_width or desk.width)
        down = desk.height / (self.screen_height or desk.height)
        if self.auto_tiling and self.layout_mode is not LayoutMode.SCROLLING:
            across = down = 1  # a tiling takes only proportions, which rounding would blur
        frames = []
        for slot in self.slots:
            x, right = round(slot.x * across), round((slot.x + slot.width) * across)
            y, bottom = round(slot.y * down), round((slot.y + slot.height) * down)
            frames.append(Rect(x, y, max(right - x, 1), max(bottom - y, 1)))
        return frames


# With those that the Go TUIOS writes and we have no use for.
_TEMPLATE_FIELDS = {*Template.__struct_fields__, "tiling_scheme"}
_SLOT_FIELDS = {*Slot.__struct_fields__, "title", "shell"}


def decode(text: str, file: Path, warn: Callable[[str], None] = lambda _: None) -> Template:
    """Raises FileError."""
    try:
        document = json.loads(text, object_hook=_as_go_reads)
        version = document.get("version") if isinstance(document, dict) else 0
        if isinstance(version, int) and version > VERSION:
            raise FileError(
                file, f"its version is {version}, and this tuios reads up to {VERSION}. Upgrade it."
            )
        # By way of JSON again, which refuses the lone surrogates that `json` lets through.
        template = msgspec.json.decode(json.dumps(document), type=Template, strict=False)
    except json.JSONDecodeError as error:
        raise json_error(file, error) from None
    except (ValueError, RecursionError) as error:
        raise FileError(file, f"not a layout template: {error}. Correct or delete it.") from None
    strays = dict.fromkeys(document.keys() - _TEMPLATE_FIELDS, _TEMPLATE_FIELDS)
    for slot in document["windows"] or []:
        strays |= dict.fromkeys(slot.keys() - _SLOT_FIELDS, _SLOT_FIELDS)
    for name in sorted(strays)[:_MOST_WARNINGS]:
        advice = did_you_mean(name, strays[name]) or "It is ignored."
        warn(printable(f"{file}: {shorten(name)!r} is not a field. {advice}"))
    return template


def _as_go_reads(fields: dict[str, object]) -> dict[str, object]:
    """Names and the mode count in any case. A null is a field left out, except for no windows."""
    given = {name.lower(): value for name, value in fields.items()}
    if isinstance(mode := given.get("layout_mode"), str):
        given["layout_mode"] = mode.lower()
    return {name: value for name, value in given.items() if value is not None or name == "windows"}


def encode(template: Template) -> str:
    return msgspec.json.format(msgspec.json.encode(template)).decode() + "\n"


def as_tape(template: Template) -> str:
    lines = [f"# {printable(text)}" for text in (template.name, template.description) if text]
    for slot in template.slots:
        verb = "MinimizedPane" if slot.minimized else "Pane"
        place = f"{verb} {slot.x} {slot.y} {slot.width} {slot.height}"
        words = [slot.custom_name, slot.working_dir, *slot.argv()]
        lines.append(" ".join([place, *map(quote, words)]))
        if slot.layer:
            lines.append(f"PaneLayer {slot.layer.name.lower()}")
    focused = [number for number, slot in enumerate(template.slots, 1) if slot.focused]
    numbers = [template.screen_width, template.screen_height, *focused[:1]]
    lines.append(" ".join(map(str, ["Arrange", template.mode, *numbers])))
    return "\n".join(lines) + "\n"
