"""Keeps the images on the host in step with the desktop, in the best form that the host has."""

from collections.abc import Callable

from tuios_py.images.limits import DEFAULT_CELL
from tuios_py.input import DeviceAttributes, GraphicsReport, HostEvent, Key
from tuios_py.protocol.frames import Cursor, Frame, PicturePart, PicturesDropped
from tuios_py.protocol.messages import HostColors, PartTaken
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.desktop import PaneInSight
from tuios_py.ui.images.channel import Channel, Worker
from tuios_py.ui.images.kitty import KittyOutput
from tuios_py.ui.images.output import Context, Output
from tuios_py.ui.images.probe import Probe
from tuios_py.ui.images.received import Received
from tuios_py.ui.images.visible import visible
from tuios_py.vt.colors import XTERM_PALETTE
from tuios_py.vt.style import COLOR_VALUE, PALETTE, RGB
from tuios_py.wm import Rect

_BEGIN_UPDATE, _END_UPDATE = b"\x1b[?2026h", b"\x1b[?2026l"


class ImageLayer:
    def __init__(self, frontend: Frontend, colors: Callable[[], HostColors | None]) -> None:
        self._frontend = frontend
        self._colors = colors
        self._received = Received()
        self._channel = Channel(frontend.host)
        self._probe = Probe(frontend.host)
        self._output: Output | None = None
        self._form = ""
        self._is_probed = False
        self._arranged: object = None
        self._probing = Worker(self._ask_host)
        self._probing.start()
        frontend.host.parting = self._close_output
        frontend.desktop.images = self

    def from_daemon(self, message: PicturePart | PicturesDropped) -> None:
        if isinstance(message, PicturePart):
            self._received.take(message)
            self._frontend.link.send(PartTaken())
        else:
            self._received.drop(message.keys)
            self._arranged = None
            self._frontend.desktop.paint()

    def from_host(self, event: HostEvent) -> None:
        if isinstance(event, Key):
            self._channel.expect_echo()
        elif isinstance(event, DeviceAttributes | GraphicsReport):
            # At any time, since an answer may come after the wait for it has ended.
            best = self._probe.best()
            self._probe.take(event)
            if self._is_probed and self._probe.best() != best:
                self._frontend.desktop.redraw()

    def frame_shown(self, frame: Frame) -> None:
        focus = self._frontend.state.focus
        if frame.scene or any(update.window == focus for update in frame.panes):
            self._channel.echo_shown()

    def link_restored(self) -> None:
        """The new connection sends each picture again, whole."""
        self._received.forget()

    def arrange(self, panes: list[PaneInSight]) -> list[Rect]:
        frontend, state = self._frontend, self._frontend.state
        host, freed = Rect(0, 0, state.cols, state.rows), []
        chosen = state.config.host.images
        form = self._probe.best() if chosen == "auto" else chosen
        if self._is_probed and form != self._form:
            frontend.host.write(self._close_output())
            self._form, freed = form, [host]
            with frontend.showing_errors():
                self._output = self._make_output(form)
        if not (output := self._output):
            return freed
        cell = frontend.host.cell_size if all(frontend.host.cell_size) else DEFAULT_CELL
        sights = [
            (each.pane.status.images, each.pane.pan, each.area, each.covers) for each in panes
        ]
        rows = [
            [row.packed for row in each.pane.rows]
            for each in panes
            if not output.HAS_LAYERS and any(patch.z < 0 for patch in each.pane.status.images)
        ]
        given = sights, rows, host, cell, form, self._colors(), len(self._received.pictures)
        if given != self._arranged:
            self._arranged = given
            freed += output.arrange(visible(panes, host, not output.HAS_LAYERS), host, cell)
        return freed

    def flush(self, cursor: Cursor) -> None:
        """Text and placements go in one update, so that an image keeps up with its window."""
        display, output = self._frontend.display, self._output
        first = output.before_text() if output else b""
        painter = display.painter
        painter.set_cursor(cursor.x, cursor.y, cursor.visible, cursor.shape)
        data = painter.flush()
        if output and (commands := output.after_text()):
            text = data.removeprefix(_BEGIN_UPDATE).removesuffix(_END_UPDATE)
            data = text + painter.lend_cursor() + commands + painter.flush()
            data = _BEGIN_UPDATE + data + _END_UPDATE if painter.synchronized else data
        self._frontend.host.write(first + data)
        self._channel.wake()

    async def _ask_host(self) -> None:
        await self._probe.run()
        self._is_probed = True
        if not self._probe.has_kitty:  # it may have printed a query that it does not know
            self._frontend.display.painter.invalidate()
        self._frontend.desktop.paint()

    def _make_output(self, form: str) -> Output:
        frontend, probe = self._frontend, self._probe
        context = Context(
            frontend.display.painter,
            self._channel,
            self._received.pictures,
            not frontend.link.is_remote,
            frontend.desktop.paint,
            self._rgb,
        )
        if form == "kitty":
            return KittyOutput(context, probe)
        # Here, since these load Pillow.
        from tuios_py.ui.images.blocks import BlockOutput
        from tuios_py.ui.images.inline import Iterm2Output, SixelOutput

        blocks = BlockOutput(context, frontend.display, frontend.host.abilities)
        if form == "blocks":
            return blocks
        return (SixelOutput if form == "sixel" else Iterm2Output)(context, blocks, probe)

    def _close_output(self) -> bytes:
        output, self._output = self._output, None
        return output.close() if output else b""

    def _rgb(self, color: int) -> int:
        colors = self._colors() or HostColors(0xFFFFFF, 0, [])
        if color & RGB:
            return color & COLOR_VALUE
        palette = [*colors.palette, *XTERM_PALETTE[len(colors.palette) :]]
        return palette[color & 0xFF] if color & PALETTE else colors.background
