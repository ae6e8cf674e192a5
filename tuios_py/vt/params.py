"""The numeric parameters of a control sequence."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

MAX_PARAMS: Final = 32
MAX_VALUE: Final = 65535


@final
class Params:
    def __init__(self) -> None:
        # One more than is kept: parameters past the limit are written there and forgotten.
        self.values = vec[i64]([0] * (MAX_PARAMS + 1))
        self.count: i64 = 0
        # Bit n is set if a colon follows parameter n.
        self.colons: i64 = 0

    def get(self, index: i64, default: i64 = 0) -> i64:
        """A parameter, or the default if it is zero or left out."""
        if index < self.count and self.values[index] != 0:
            return self.values[index]
        return default

    def amount(self) -> i64:
        """How many times to move, insert or delete."""
        return self.get(0, 1)

    def all(self) -> list[int]:
        return [self.values[index] for index in range(self.count)]
