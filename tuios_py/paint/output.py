"""The bytes for the host, and where they leave its cursor."""

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64, u8

from tuios_py.paint.pen import Pen, write_number

LOST: Final = -1


@final
class Output:
    """The host has autowrap off and translates no newlines, so text never changes the row."""

    def __init__(self) -> None:
        self.data = BytesWriter()
        self.pen = Pen(self.data)
        self.x: i64 = LOST
        self.y: i64 = LOST
        # A host such as GNU screen may measure otherwise than the terminal that it runs in. It
        # turns our moves into relative ones, so only a CR brings the two together again.
        self.may_drift = False
        # The x, y and length of each run of reserved cells that was erased.
        self.erased: list[tuple[int, int, int]] = []

    def take(self) -> bytes:
        data = self.data.getvalue()
        self.data.truncate(0)
        return data

    def command(self, count: i64, final: str) -> None:
        """A control sequence whose one parameter defaults to 1."""
        self.data.write(b"\x1b[")
        if count != 1:
            write_number(self.data, count)
        self.data.append(u8(ord(final[0])))

    def clear(self, keeps_images: bool) -> None:
        """ED 2 has a host with kitty graphics forget the images that it was sent."""
        self.pen.reset()
        self.data.write(b"\x1b[r\x1b[H\x1b[J" if keeps_images else b"\x1b[r\x1b[H\x1b[2J")
        self.x = self.y = 0

    def move_to(self, x: i64, y: i64) -> None:
        if self.x == LOST and self.may_drift:
            self._move_to_column(0)
            self.x = 0
        if y != self.y:
            down = y - self.y
            row_size = down if 0 < down < 4 else _command_size(abs(down))
            direct_size = _command_size(y + 1) if x == 0 else 4 + _digits(y + 1) + _digits(x + 1)
            if self.y == LOST or direct_size <= row_size + self._column_size(x):
                self._address(x, y)
            elif 0 < down < 4:
                self.data.write(b"\n" * down)
            else:
                self.command(abs(down), "B" if down > 0 else "A")
            self.y = y
        if x != self.x:
            self._move_to_column(x)
            self.x = x

    def scroll(self, top: i64, stop: i64, distance: i64) -> None:
        """Move these rows up by `distance`, or down if that is negative."""
        # Hosts differ on the background of the new rows unless the pen has none.
        self.pen.set_link(None)
        self.pen.set_style(0)
        self._pair(top + 1, stop, "r")
        self.x = self.y = 0
        self.move_to(0, top)
        # Unlike SU and SD, DL and IL are known everywhere; unlike LF, they feed no history.
        self.command(abs(distance), "M" if distance > 0 else "L")
        self.data.write(b"\x1b[r")
        self.x = self.y = 0

    def _address(self, x: i64, y: i64) -> None:
        if x == 0:
            self.command(y + 1, "H")
        else:
            self._pair(y + 1, x + 1, "H")
        self.x = x

    def _pair(self, first: i64, second: i64, final: str) -> None:
        self.data.write(b"\x1b[")
        write_number(self.data, first)
        self.data.append(u8(ord(";")))
        write_number(self.data, second)
        self.data.append(u8(ord(final[0])))

    def _column_size(self, x: i64) -> i64:
        """The bytes that `_move_to_column` would write."""
        if x == self.x:
            return 0
        if x == 0:
            return 1
        if self.x == LOST:
            return _command_size(x + 1)
        if 0 < self.x - x < 4:
            return self.x - x
        return _command_size(min(x + 1, abs(x - self.x)))

    def _move_to_column(self, x: i64) -> None:
        right = x - self.x
        if x == 0:
            self.data.write(b"\r")
        elif self.x != LOST and -4 < right < 0:
            self.data.write(b"\b" * -right)
        elif self.x == LOST or x + 1 < abs(right):
            self.command(x + 1, "G")
        else:
            self.command(abs(right), "C" if right > 0 else "D")


def _digits(number: i64) -> i64:
    return 1 if number < 10 else 1 + _digits(number // 10)


def _command_size(count: i64) -> i64:
    return 3 if count == 1 else 3 + _digits(count)
