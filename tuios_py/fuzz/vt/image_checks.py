"""What the self-checks ask of a terminal's images."""

from tuios_py.fuzz.vt.verdict import Outcome, Verdict, differing, field
from tuios_py.images.geometry import Patch
from tuios_py.images.graphics import graphics_of, view_of
from tuios_py.images.picture import Picture
from tuios_py.images.rendering import render
from tuios_py.ui.images import kitty_commands as commands
from tuios_py.vt import Terminal


def dump_images(terminal: Terminal) -> object:
    """Not from what is saved, so that it can tell if saving loses something."""
    graphics, vt = graphics_of(terminal), terminal.state
    store = graphics.store
    images = [(i.picture.header, i.is_alternate, i.id, i.number) for i in store.images]
    placements = [
        (p.serial, p.image.picture.key, p.fit, p.id, p.z, p.is_text, p.is_virtual)
        for p in store.placements.values()
    ]
    unfinished = graphics.kitty_protocol.upload, graphics.iterm2_protocol.file
    if not store.last_serial:
        return images, unfinished
    rows = vt.main.history.unpacked() + vt.main.rows + (vt.alternate.rows if vt.alternate else [])
    return images, unfinished, placements, [row.slices for row in rows]


def check_images(terminal: Terminal) -> Verdict:
    """Freeing what is out of reach changes no view, and a kitty host can be made to show each."""
    if not graphics_of(terminal).store.placements:
        return Verdict()
    tops = range(terminal.screen_line, terminal.first_line - terminal.rows, -terminal.rows)
    views = [view_of(terminal, top) for top in tops]
    graphics_of(terminal).collect(terminal.state)
    if views != [view_of(terminal, top) for top in tops]:
        return Verdict(Outcome.FAILED, "images: one that was in view has been freed")
    for view in views[:2]:
        for patch in view.patches:
            shown, wanted = _on_a_host(terminal, patch, view.pictures[patch.picture])
            if names := differing(shown, wanted):
                fault = f"round trip: an image's {field(names[0])} differ"
                return Verdict(Outcome.FAILED, fault, shown, wanted)
    return Verdict()


def _on_a_host(
    terminal: Terminal, patch: Patch, picture: Picture
) -> tuple[dict[str, str], dict[str, str]]:
    """Pixels are compared unless the host scales them, which no two do alike."""
    cell = patch.fit.cell
    source = commands.source_of(patch, cell)
    keys = commands.placement_keys(patch, source, cell)
    host = Terminal(terminal.cols, terminal.rows, 0)
    host.set_cell_size(*cell)
    graphics_of(host)
    if keys:
        host.feed(b"".join(commands.transmit(1, commands.prepare(picture, source))))
        host.feed(b"\x1b[%d;%dH" % (patch.y + 1, patch.x + 1) + commands.place(1, 1, keys))
    view = view_of(host)
    shown, wanted = {"cells": str([each.cells for each in view.patches])}, {"cells": "[]"}
    if keys or render(picture, patch, cell).convert("RGBA").getbbox():
        wanted["cells"] = str([patch.cells])
    if view.patches and b",c=" not in keys and not source.fit:
        there = view.pictures[view.patches[0].picture], view.patches[0]
        for dump, (pixels, part) in ((shown, there), (wanted, (picture, patch))):
            dump["pixels"] = render(pixels, part, cell).convert("RGBA").tobytes().hex()
    return shown, wanted
