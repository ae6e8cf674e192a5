"""Tokens of the three image protocols. They are added to a case, which keeps its other steps."""

import struct
import zlib
from base64 import b64encode

from tuios_py.fuzz.vt.case import Case
from tuios_py.fuzz.vt.generator import Writer
from tuios_py.fuzz.vt.splitmix import SplitMix
from tuios_py.images.placeholders import PLACEHOLDER, numbers
from tuios_py.images.png import SIGNATURE

_ONE_CASE_IN = 8
_QUERIES = ["[?1;1S", "[?2;1S", "[?2;4S", "[?3;1S", "[?1;9S", "]1337;ReportCellSize\a", "]1337;x\a"]


def with_images(case: Case, seed: int) -> Case:
    random = SplitMix(~seed & 0xFFFFFFFF)
    if not random.one_in(_ONE_CASE_IN):
        return case
    out = Writer(random, case.size)
    for step in case.steps:
        if random.one_in(7):
            image_token(out)
        out.steps.append(step)
    return case.with_steps(out.steps)


def image_token(out: Writer) -> None:
    kinds = [kitty_image] * 4 + [kitty_put, kitty_delete, placeholders, iterm2, query] + [sixel] * 2
    out.random.pick(kinds)(out)
    if out.random.one_in(10) and isinstance(step := out.steps[-1], bytes):
        at = out.random.between(0, len(step) - 1)
        out.steps[-1] = step[:at] + bytes([out.random.between(0, 255)]) + step[at + 1 :]


def png(width: int, height: int, rgb: bytes) -> bytes:
    def chunk(body: bytes) -> bytes:
        return (len(body) - 4).to_bytes(4) + body + zlib.crc32(body).to_bytes(4)

    rows = b"".join(b"\0" + rgb[at : at + 3 * width] for at in range(0, len(rgb), 3 * width))
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return SIGNATURE + chunk(header) + chunk(b"IDAT" + zlib.compress(rows)) + chunk(b"IEND")


def _pixels(out: Writer, depth: int) -> tuple[int, int, bytes]:
    width, height = out.random.between(1, 4), out.random.between(1, 3)
    return width, height, bytes(out.random.between(0, 255) for _ in range(width * height * depth))


def _some(out: Writer, choices: dict[str, list[int]], one_in: int) -> str:
    picked = (key for key in choices if out.random.one_in(one_in))
    return "".join(f",{key}={out.random.pick(choices[key])}" for key in picked)


def _name(out: Writer) -> str:
    return out.random.pick(["", ",i=1", ",i=1", ",i=2", ",I=7", ",i=1,p=1", ",i=2,p=2"])


def _placement(out: Writer) -> str:
    cells = [1, 2, 3, 5, out.size.rows + 1]
    crop = {"x": [1], "y": [1], "w": [1, 2, 9], "h": [1, 9], "X": [3, 7], "Y": [5, 15]}
    layers = {"z": [-1, 1, -(1 << 31)], "C": [1], "q": [1, 2]}
    return _some(out, {"c": cells, "r": cells}, 2) + _some(out, crop, 8) + _some(out, layers, 4)


def kitty_image(out: Writer) -> None:
    format = out.random.pick([24, 32, 100])
    width, height, data = _pixels(out, 4 if format == 32 else 3)
    keys = f"a={out.random.pick('TTTTtq')},f={format}{_name(out)}{_placement(out)}"
    if format == 100:
        data = png(width, height, data)
    else:
        keys += f",s={width},v={height}"
    if out.random.one_in(3):
        keys, data = keys + ",o=z", zlib.compress(data)
    text = b64encode(data).decode()
    if cut := out.random.pick([0, 0, 4]):
        out.write(f"\x1b_G{keys},m=1;{text[:cut]}\x1b\\")
    out.write(f"\x1b_G{'m=0' if cut else keys};{text[cut:]}\x1b\\")


def kitty_put(out: Writer) -> None:
    out.write(f"\x1b_Ga=p{_name(out)}{_placement(out)}\x1b\\")


def kitty_delete(out: Writer) -> None:
    kind = out.random.pick("aAiInNcCpPqQxXyYzZrR")
    places = _some(out, {"x": [1, 2, 3], "y": [1, 2, 3], "z": [-1, 1]}, 1)
    out.write(f"\x1b_Ga=d,d={kind}{_name(out)}{places}\x1b\\")


def placeholders(out: Writer) -> None:
    marks, id = list(numbers()), out.random.between(1, 2)
    out.write(f"\x1b_Ga=T,U=1,i={id},f=24,s=1,v=1,c=3,r=2;/wAA\x1b\\")
    for row in range(2):
        first = PLACEHOLDER + marks[row] + out.random.pick(["", marks[0], marks[1]])
        out.write(f"\x1b[38;5;{id}m{first}{PLACEHOLDER * 2}\x1b[39m\r\n")


def sixel(out: Writer) -> None:
    parts = [
        "~",
        "~~N",
        "!25~",
        "!12?",
        "$",
        "-",
        "-",
        "----",
        "#1",
        "#2;2;100;0;50",
        "#3;1;120;50;99",
    ]
    size = out.random.pick(["", "", '"1;1;30;45', '"1;1;1;1', '"1;1;99999;9'])
    out.write(f"\x1bP{out.random.pick(['', '0;1'])}q{size}{out.several(parts, 8)}\x1b\\")


def iterm2(out: Writer) -> None:
    text = b64encode(png(*_pixels(out, 3))).decode()
    options = ["width=3", "height=2", "width=50%", "height=45px", "preserveAspectRatio=0"]
    arguments = "inline=1" + out.several([f";{o}" for o in [*options, "doNotMoveCursor=1"]], 3)
    if out.random.one_in(3):
        for part in (f"MultipartFile={arguments}", f"FilePart={text}", "FileEnd"):
            out.osc(f"1337;{part}")
    else:
        out.osc(f"1337;File={arguments}:{text}")


def query(out: Writer) -> None:
    out.write("\x1b" + out.random.pick(_QUERIES))
