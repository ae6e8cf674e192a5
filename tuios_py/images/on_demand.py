"""What a session needs of images before it has one. The rest is loaded with the first."""

from collections.abc import Callable
from functools import partialmethod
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

    def _hand_on(self, method: str, vt: State, *arguments: object) -> None:
        try:
            from tuios_py.images.graphics import Graphics
        except ImportError:
            self._on_refused()
            return
        graphics = vt.images = Graphics()
        self._on_loaded(graphics)
        getattr(graphics, method)(vt, *arguments)

    kitty = partialmethod(_hand_on, "kitty")
    sixel = partialmethod(_hand_on, "sixel")
    iterm2 = partialmethod(_hand_on, "iterm2")
    report_sixel_limits = partialmethod(_hand_on, "report_sixel_limits")

    def reset(self) -> None:
        pass

    def save(self, vt: State, hidden_too: bool) -> bytes:
        return b""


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
