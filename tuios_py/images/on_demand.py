"""What a session needs of images before it has one. The rest is loaded with the first."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from tuios_py.vt import Terminal
from tuios_py.vt.saving import restore
from tuios_py.vt.state import ImageHandler, State

if TYPE_CHECKING:
    from tuios_py.images.graphics import Graphics


class Standby:
    """The image handler of a terminal until its first image, when `Graphics` takes its place."""

    def __init__(
        self,
        on_loaded: "Callable[[Graphics], None]" = lambda graphics: None,
        on_refused: Callable[[], None] = lambda: None,
    ) -> None:
        """An image is refused if an upgrade has replaced the files that are yet to be loaded."""
        self._on_loaded, self._on_refused = on_loaded, on_refused

    def kitty(self, vt: State, string: bytearray) -> None:
        if graphics := self._load(vt):
            graphics.kitty(vt, string)

    def sixel(self, vt: State, string: bytearray) -> None:
        if graphics := self._load(vt):
            graphics.sixel(vt, string)

    def iterm2(self, vt: State, string: bytearray) -> None:
        if graphics := self._load(vt):
            graphics.iterm2(vt, string)

    def report_sixel_limits(self, vt: State, item: int, action: int) -> None:
        if graphics := self._load(vt):
            graphics.report_sixel_limits(vt, item, action)

    def reset(self) -> None:
        pass

    def save(self, vt: State, hidden_too: bool) -> bytes:
        return b""

    def _load(self, vt: State) -> "Graphics | None":
        try:
            from tuios_py.images.graphics import Graphics
        except ImportError:
            self._on_refused()
            return None
        graphics = vt.images = Graphics()
        self._on_loaded(graphics)
        return graphics


def loaded_graphics(terminal: Terminal) -> "Graphics | None":
    handler = terminal.state.images
    return None if isinstance(handler, Standby) else cast("Graphics | None", handler)


def pictures_of(terminal: Terminal, hidden_too: bool) -> dict[str, bytes]:
    """The data, by key, that a snapshot refers to."""
    graphics = loaded_graphics(terminal)
    return graphics.pictures(terminal.state, hidden_too) if graphics else {}


def restore_with_images(
    state: bytes, history: bytes | None, read: Callable[[str], bytes | None]
) -> Terminal:
    """`read` gives a picture's data by its key. A picture that is lost costs only itself."""

    def load(record: bytes) -> ImageHandler:
        if not record:
            return Standby()
        from tuios_py.images.graphics import Graphics

        graphics = Graphics()
        graphics.restore(record, read)
        return graphics

    return restore(state, history, load)
