"""Each parser that reads input from outside: valid samples, how to run it, how it may refuse."""

import json
import struct
import zlib
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import msgpack
from PIL import Image
from textual.geometry import Region
from tuios_py.e2e.fuzz.claims import SESSION
from tuios_py.e2e.fuzz.world import World
from tuios_py.e2e.sandbox import Sandbox

from tools.mutation import Codec
from tuios_py.automation import layout
from tuios_py.automation import parser as automation
from tuios_py.automation.verbs import GROUPS
from tuios_py.commands import completion, line
from tuios_py.commands.actions import ACTIONS
from tuios_py.commands.verbs.panes import CapturePane, SendText
from tuios_py.commands.verbs.sessions import Origin
from tuios_py.config.files import parse_toml
from tuios_py.config.keymap import Table
from tuios_py.config.problems import Report
from tuios_py.config.settings import interpret, load_settings
from tuios_py.errors import TuiosError
from tuios_py.fuzz.tui import Options
from tuios_py.fuzz.tui.generate import Generator
from tuios_py.fuzz.vt.case import Size
from tuios_py.fuzz.vt.generator import Writer
from tuios_py.fuzz.vt.image_tokens import image_token
from tuios_py.fuzz.vt.splitmix import SplitMix
from tuios_py.harness import tape
from tuios_py.harness.tape.checks import WaitStable
from tuios_py.harness.tape.inputs import Input
from tuios_py.images.geometry import Patch
from tuios_py.images.graphics import graphics_of, view_of
from tuios_py.images.limits import Refused
from tuios_py.images.on_demand import restore_with_images
from tuios_py.images.picture import Picture
from tuios_py.images.rendering import render
from tuios_py.input import Button, Decoder, Key, Mod, Mouse, MouseAction, Paste, chords_of
from tuios_py.protocol import frames, messages, page
from tuios_py.protocol.attach import Attach, Viewport
from tuios_py.protocol.framing import GarbledStream, Unpacker, pack
from tuios_py.saved import format as saved
from tuios_py.ui.browser.keys import key_of, keys_of
from tuios_py.ui.drawing.look import Look
from tuios_py.ui.drawing.state import State
from tuios_py.ui.drawing.widgets.backdrop import Backdrop
from tuios_py.ui.drawing.widgets.backdrop import Target as DropTarget
from tuios_py.ui.drawing.widgets.dock import Dock
from tuios_py.ui.drawing.widgets.frame import WindowFrame
from tuios_py.ui.drawing.widgets.pane import PaneContent
from tuios_py.ui.host.abilities import Abilities
from tuios_py.ui.images import kitty_commands
from tuios_py.ui.link import untrusted
from tuios_py.vt import Terminal, saving
from tuios_py.vt.integrity import check_integrity
from tuios_py.wm import Borders, Desk, LayoutMode


class Target(NamedTuple):
    samples: Callable[[], list[bytes]]
    parse: Callable[[bytes], object]
    refusals: tuple[type[Exception], ...] = ()
    codec: Codec | None = None


_OUTPUT = (
    "\x1b]2;title\a\x1b[1;31mred\x1b[m 漢字 e\u0301 👩\u200d👩\u200d👦 \x1b[4:3;58:5:9mcurly"
    "\x1b]8;id=a;https://example.invalid\x1b\\link\x1b]8;;\x1b\\\x1b[m\r\n"
).encode()
_CHECKS = r"""Set Size 40 10
Set Env "A=b c"
Set WaitTimeout 1m30s
Spawn sh -c "echo \x1b\u00e9" 'a b'
Wait /^a(b|c){2}\x{FFFD}$/ +Line @250ms
Key a +Repeat +Shifted A +Text "á"
Snapshot a/b +Styled
ExpectResponsive Enter +Redraw @1s
ExpectExit -1
"""


def _generated() -> list[tape.Tape]:
    options = Options(argv=[], actions=6)
    return [Generator(options, seed).generate(WaitStable()) for seed in range(40)]


def _terminal(more: bytes = b"") -> Terminal:
    terminal = Terminal(20, 4, 100)
    terminal.feed(_OUTPUT * 3 + more)
    return terminal


def _host_samples() -> list[bytes]:
    replies = b"\x1b]11;rgb:12/3456/7\a\x1b]4;3;#102030\x1b\\\x1b[?2026;2$y\x1b[?997;1n\x1b[?62;c"
    keys = b"\x1b[97:65:97;2:1;65u\x1b[27;5;13~\x1bO2P\x1b[M !!\x1b[32;4;5M\x1b[57399;129u"
    typed = [b"".join(c.encode() for c in each if isinstance(c, Input)) for each in _generated()]
    replies += b"\x1b_Gi=31;OK\x1b\\\x1b[?1;0;256S\x1b[?2;0;9;9S\x1b]1337;ReportCellSize=9;9\a"
    return [*typed, *[replies, keys] * 10]


def _decode_host_input(data: bytes) -> None:
    """It also has to give the same events wherever the reads end, and ones that can be sent."""

    def events(*cuts: int) -> list[Any]:
        decoder = Decoder()
        pieces = (data[start:stop] for start, stop in pairwise([0, *cuts, len(data)]))
        return [event for piece in pieces for event in decoder.feed(piece)] + decoder.flush()

    whole = events()
    assert whole == events(*range(1, len(data), len(data) // 50 + 1))
    for event in whole[:500]:
        if isinstance(event, Key | Paste):
            assert [*Unpacker(messages.ClientMessage).feed(pack(event))] == [event]
        if isinstance(event, Key):
            chords_of(event)


def _run(action: str) -> messages.Run:
    return messages.Run(line.parse(ACTIONS[action].lines[0]).build().to_line())


def _frame_samples() -> list[bytes]:
    """What a real daemon sends, for each kind of border."""
    with Sandbox() as box:
        world = World(box)
        world.call(SendText(session=SESSION, text="\x1b[15~\x1b[21~"))
        capture = CapturePane(session=SESSION, scrollback=True)
        box.wait_until(lambda: "89" in world.call(capture).content)
        return [_watch(world, Viewport(44, 12, borders=kind.value)) for kind in Borders]


def _watch(world: World, viewport: Viewport) -> bytes:
    with world.connect() as client:
        client.call(Attach(session=SESSION, origin=Origin(b"", []), viewport=viewport))
        acts = [*map(_run, ["scroll_up", "copy_hint", "preselect_left"])]
        client.connection.sendall(b"".join(map(pack, acts)))
        unpacker, seen = Unpacker(frames.DaemonMessage), []
        data = bytes(client.unread)
        while True:
            seen += unpacker.feed(data)
            if any(getattr(getattr(each, "scene", None), "preselection", None) for each in seen):
                return b"".join(map(pack, seen))
            client.connection.sendall(pack(messages.Shown()))
            data = client.connection.recv(1 << 16)


_settings = cache(load_settings)


def _draw_frames(data: bytes) -> None:
    """As from a daemon on another machine, which is trusted with nothing."""
    state = State(_settings(), Look.of(_settings(), Abilities(), True), 44, 12, Table.TERMINAL)
    for message in Unpacker(frames.DaemonMessage).feed(data):
        if untrusted.Guard().admit(message, False) and isinstance(message, frames.Frame):
            try:
                if message.scene:
                    state.take_scene(message.scene)
                for update in message.panes:
                    if update.window in state.panes:
                        state.panes[update.window].apply(update)
            except ValueError as error:  # as the link does
                raise GarbledStream(str(error)) from None
            slots = range(len(state.placements))
            parts = [kind(state, slot) for slot in slots for kind in (WindowFrame, PaneContent)]
            for surface in [Backdrop(state), DropTarget(state), Dock(state), *parts]:
                if state.scene and (area := surface.renew()).overlaps(Region(0, 0, 44, 12)):
                    surface.render_lines(area.reset_offset)


def _message_samples() -> list[bytes]:
    pointer = messages.Pointer("a", Decoder().feed(b"\x1b[<0;3;4M")[0])
    assert isinstance(pointer.mouse, Mouse)
    sent = [Key(97), Paste(b"text"), pointer, messages.Resized(Viewport()), _run("detach")]
    return [b"".join(map(pack, sent)), pack(messages.Call(3, CapturePane(lines=3).to_line()))]


def _page_samples() -> list[bytes]:
    size = page.Size(80, 24, (8, 16), phone=True)
    sent = [
        *(page.Keystroke(key, "KeyA", Mod.SHIFT) for key in ("a", "A", "ß", "İ", "!", "F5")),
        page.Keystroke("Control", "ControlLeft", Mod.CTRL),
        page.Typed("漢字 e\u0301\n", line=True),
        page.Pasted("a\r\nb", more=True),
        page.Pointed(MouseAction.PRESS, Button.LEFT, 3, 4, Mod.ALT),
        page.Hello("tab", "session", False, "window", 3, size),
        page.Colors(0xFFFFFF, 0, [1, 2]),
    ]
    return list(map(msgspec.json.encode, sent))


def _take_from_page(data: bytes) -> None:
    """A frontend ends on a message that it cannot read, and so does the daemon's connection."""
    message = msgspec.json.decode(data, type=page.FromPage)
    try:
        assert msgspec.json.decode(page.pack(message)[4:], type=page.FromPage) == message
        for event in _events_of(message):
            assert [*Unpacker(messages.ClientMessage).feed(pack(event))] == [event]
            if isinstance(event, Key):
                chords_of(event)
    except ValueError as error:  # by now it is too late to refuse
        raise AssertionError(error) from error


def _events_of(message: page.FromPage) -> list[Any]:
    match message:
        case page.Keystroke() if key := key_of(message):
            return [key]
        case page.Typed(text):
            return keys_of(text)
        case page.Pasted(text):
            return [Paste(text.encode())]
        case page.Pointed(action, button, x, y, mods):
            return [messages.Pointer("a", Mouse(action, button, x, y, mods))]
    return []


def _unframe(data: bytes) -> list[Any]:
    end = 4 + int.from_bytes(data[:4])
    return [msgpack.decode(data[4:end]), *_unframe(data[end:])] if data else []


_MESSAGEPACK = Codec(msgpack.decode, msgpack.encode)
_JSON = Codec(json.loads, lambda value: json.dumps(value).encode())
_FRAMED = Codec(_unframe, lambda values: b"".join(map(pack, values)))


def _parse_test_tape(data: bytes) -> None:
    commands = tape.parse_tape(data.decode(errors="replace"))
    with suppress(tape.TapeError):  # escapes can make a line too long
        assert tape.parse_tape(tape.format_tape(commands)) == commands


_ARGUMENTS = {
    **dict.fromkeys(["X", "Y", "WIDTH", "HEIGHT", "N", "COUNT", "WORKSPACE", "TIMEOUT"], "3"),
    "KEY": "Ctrl+Alt+x",
    "Type": "Type@5ms",
    "ACTION": "toggle_zoom",
    "AXIS": "v",
    "DIRECTION": "left",
    "DURATION": "1m30s",
    "LEVEL": "warn",
    "LINE": '"set-window --name {session}"',
    "LAYER": "pinned",
    "MODE": "bsp",
    "Enter": "Enter",
    "PATTERN": r'"^a(b|c){2}\d"',
    "SCOPE": "current",
}


def _automation_samples() -> list[bytes]:
    """A line for each command, made from its usage."""
    lines = []
    for verb in (verb for group in GROUPS.values() for verb in group):
        words = [_ARGUMENTS.get(each.kind, r"'a\t界 b'") for each in verb.parameters]
        lines.append(" ".join([_ARGUMENTS.get(verb.name, verb.name), *words, "# why"]))
    return ["\n".join(lines[start : start + 3]).encode() for start in range(len(lines))]


def _parse_automation_tape(data: bytes) -> None:
    with suppress(TuiosError):
        automation.parse(data.decode(errors="replace"), "a.tape", project=True)
    automation.parse(data.decode(errors="replace"), "a.tape")


_LINES = [
    "new-window logs --cwd ~/src --no-focus -- tail -f {pane.cwd}/build.log",
    """shell --env=A={session} -- sh -c 'echo "$(cat {selection})" `a` ${b} {{pane.id}}'""",
    """send-text -w {pane.id} 'grep -- {ask:For what} "{pane.title}"'""",
    "run --timeout 1m30s -- ssh far {home}",
    "search -Fi --limit {workspace} a",
    "set-config theme nord",
]


def _read_command_line(data: bytes) -> None:
    """Only builds it. Whatever is typed, the prompt has to be able to complete it."""
    text = data.decode(errors="replace")
    spot = completion.locate(text[:4096])
    for candidate in spot.candidates()[:3]:
        spot.completed(candidate)
    parsed = line.parse(text)
    parsed.check()
    with suppress(TuiosError):  # a good line may still refuse such a value
        parsed.build(dict.fromkeys(parsed.placeholders, "/a 'b' $(c)"))


def _binding_samples() -> list[bytes]:
    return [
        f"""[bind]
"prefix+H" = {{ run = [{text}, "toggle_zoom"], repeat = true, title = "界" }}
"ctrl+h" = {{ run = {text}, unless = ["vim"] }}
"alt+n" = false
[bind.copy]
Y = {text}
[hooks]
after-attach = ["true", {{ run = {text} }}]
[keybindings]
preset = "screen"
[[keybindings.command]]
key = "prefix+alt+g"
command = {text}
width = "50%"
[dock]
right = ["git", "custom/own"]
[dock.custom.own]
command = "date"
refresh = "event:after-resize"
on-click = {{ run = {text} }}
""".encode()
        for text in map(json.dumps, _LINES)
    ]


def _read_bindings(data: bytes) -> None:
    file, text = Path("config.toml"), data.decode(errors="replace")
    tables, report = parse_toml(file, text), Report()
    report.read(file, text, tables)
    interpret(tables, report, {}).keymap.entries(Table.LEADER)


def _layout_samples() -> list[bytes]:
    slots = [
        layout.Slot(0, 0, 40, 23, "題名", "/tmp", "a 'b c' | d", focused=True),
        layout.Slot(40, 0, 40, 23, command="e", args=["f g"]),
    ]
    template = layout.Template(name="a", screen_width=80, screen_height=23, windows=slots)
    return [layout.encode(template).encode()]


def _read_layout(data: bytes) -> None:
    template = layout.decode(data.decode(errors="replace"), Path("a.json"))
    template.frames(Desk(100, 30))
    layout.as_tape(template)


_RECORD = struct.Struct(saving._HEAD.format)


def _saved_terminals() -> list[bytes]:
    endings = [b"", b"\x1b[?1049h\x1b[2;3r\x1b7\x1b(0q\x1b[3", b"\x1b[?2026hx\x1b]4;1;red\a\x1b]0;"]
    terminals = [_terminal(ending) for ending in endings]
    terminals[0].resize(13, 5)
    return [saving.snapshot(t) + saving.HistoryLog(t).take().encode() for t in terminals]


def _end_of_record(data: bytes) -> int:
    return _RECORD.size + _RECORD.unpack_from(data.ljust(_RECORD.size))[1]


def _read_records(data: bytes) -> list[Any]:
    end = _end_of_record(data)
    return [msgpack.decode(data[_RECORD.size : end]), *_read_records(data[end:])] if data else []


def _write_records(values: list[Any]) -> bytes:
    bodies = map(msgpack.encode, values)
    return b"".join(_RECORD.pack(1, len(body), zlib.crc32(body)) + body for body in bodies)


def _restore_terminal(data: bytes) -> None:
    """What is accepted must also stand being used."""
    end = _end_of_record(data)
    terminal = saving.restore(data[:end], data[end:])
    terminal.feed(b"m\a" + _OUTPUT + b"\x1b8\x1b[3b\x1b[6n\x1b[?1049l\x1b[23t" + _OUTPUT)
    terminal.resize(9, 6)
    terminal.frame(terminal.first_line)
    check_integrity(terminal.state)
    saving.restore(saving.snapshot(terminal))


def _image_samples() -> list[bytes]:
    writers = [Writer(SplitMix(seed), Size(12, 5)) for seed in range(60)]
    for writer in writers * 3:
        image_token(writer)
    return [b"".join(writer.steps) for writer in writers]


def _image_files() -> list[bytes]:
    files = {format: BytesIO() for format in ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")}
    for format, file in files.items():
        Image.radial_gradient("L").resize((9, 7)).convert("RGB").save(file, format)
    return [file.getvalue() for file in files.values()]


def _show_images(data: bytes, terminal: Terminal | None = None) -> Terminal:
    """What is accepted must also stand being drawn and saved."""
    terminal = terminal or Terminal(12, 5, 20)
    graphics = graphics_of(terminal)
    terminal.feed(data)
    terminal.end_synchronized()
    view = view_of(terminal)
    for patch in msgpack.decode(msgpack.encode(view.patches), type=list[Patch])[:20]:
        render(view.pictures[patch.picture], patch, (3, 5))
    pictures = graphics.pictures(terminal.state, hidden_too=True)
    assert view_of(restore_with_images(saving.snapshot(terminal), None, pictures.get)) == view
    return terminal


def _picture_samples() -> list[bytes]:
    views = [view_of(_show_images(sample)) for sample in _image_samples()]
    pairs = [(patch, view.pictures[patch.picture]) for view in views for patch in view.patches]
    return list(map(msgpack.encode, pairs))


def _draw_picture(data: bytes) -> None:
    """As from a daemon on another machine."""
    patch, picture = msgpack.decode(data, type=tuple[Patch, Picture])
    source = kitty_commands.source_of(patch, (8, 16))
    kitty_commands.placement_keys(patch, source, (8, 16))
    kitty_commands.prepare(picture, source)
    render(picture, patch, (1, 2))


def _saved_images() -> list[bytes]:
    terminals = [_show_images(sample[:-20]) for sample in _image_samples()]
    return [*filter(None, (graphics_of(t).save(t.state, hidden_too=True) for t in terminals))]


def _restore_images(data: bytes) -> None:
    terminal = Terminal(12, 5)
    record = _read_records(saving.snapshot(terminal))[0] | {"images": data}
    restored = restore_with_images(_write_records([record]), None, lambda key: b"abc")
    _show_images(b"\x1b_Gm=0;AAAA\x1b\\\x1b]1337;FileEnd\a", restored)


def _saved_sessions() -> list[bytes]:
    """The records that every release must open."""
    folder = Path(__file__).parents[1] / "tests" / "persistence" / "saved"
    return [file.read_bytes() for file in folder.glob("*/*/session.json")]


def _restore_session(data: bytes) -> None:
    """What is accepted must stand being listed, shown in each layout, and saved again."""
    session = saved.read_session(data)
    saved.encode(session)
    msgpack.encode(session.row())
    model = session.model
    model.desk = Desk(100, 30)
    for window in [*model.windows]:
        model.placement_of(window)
        model.focus(window)
        for tiling, mode in [(False, LayoutMode.BSP), *((True, mode) for mode in LayoutMode)]:
            model.workspace.set_layout(tiling, mode, model.desk)
            msgpack.encode(model.placements())
        model.remove(window)


TARGETS = {
    "host-input": Target(_host_samples, _decode_host_input),
    "frames": Target(_frame_samples, _draw_frames, (GarbledStream,), _FRAMED),
    "client-messages": Target(
        _message_samples,
        lambda data: [*Unpacker(messages.ClientMessage).feed(data)],
        (GarbledStream,),
        _FRAMED,
    ),
    "page-messages": Target(_page_samples, _take_from_page, (ValueError, RecursionError), _JSON),
    "images": Target(_image_samples, _show_images),
    "image-files": Target(
        _image_files, lambda data: _show_images(b"\x1b]1337;File=inline=1:%b\a" % b64encode(data))
    ),
    "pictures": Target(_picture_samples, _draw_picture, (ValueError, Refused), _MESSAGEPACK),
    "saved-images": Target(_saved_images, _restore_images, (saving.DamagedState,), _MESSAGEPACK),
    "test-tapes": Target(
        lambda: [text.encode() for text in [*map(tape.format_tape, _generated()), *[_CHECKS] * 40]],
        _parse_test_tape,
        (tape.TapeError,),
    ),
    "automation-tapes": Target(_automation_samples, _parse_automation_tape, (TuiosError,)),
    "command-lines": Target(
        lambda: [text.encode() for text in [*_LINES * 20, *(a.lines[0] for a in ACTIONS.values())]],
        _read_command_line,
        (TuiosError,),
    ),
    "bindings": Target(_binding_samples, _read_bindings, (TuiosError,)),
    "layouts": Target(
        _layout_samples,
        _read_layout,
        (TuiosError,),
        _JSON,
    ),
    "saved-sessions": Target(
        _saved_sessions,
        _restore_session,
        (saved.Unreadable,),
        Codec(lambda data: json.loads(data)["content"], saved.encode),
    ),
    "saved-terminals": Target(
        _saved_terminals,
        _restore_terminal,
        (saving.DamagedState,),
        Codec(_read_records, _write_records),
    ),
}
