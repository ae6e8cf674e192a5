"""A run as an animated GIF."""

from collections.abc import Iterator, Sequence
from io import BytesIO

from PIL import Image

from tuios_py.harness.interrupts import raise_if_interrupted
from tuios_py.harness.media.raster import Rasterizer
from tuios_py.harness.playback import Interval, Playback, events_of
from tuios_py.harness.screen import Screen
from tuios_py.harness.trace import Trace

_FRAME = 0.05
# Pillow holds every frame in memory, so a long run gets fewer frames a second.
_MOST_FRAMES = 600
_LAST_FRAME = 2.0
# A GIF counts hundredths of a second in 16 bits.
_LONGEST_FRAME = 600.0


def render_gif(traces: Sequence[Trace], hidden: Sequence[Interval]) -> bytes:
    frames = list(_frames(traces, hidden))
    # The blank screen before the first drawing would be the preview of the picture.
    while len(frames) > 1 and _is_blank(frames[0][1]):
        del frames[0]
    # Nor should it end on the one that a full-screen program leaves.
    while len(frames) > 1 and _is_blank(frames[-1][1]):
        del frames[-1]
        frames[-1] = max(frames[-1][0], _LAST_FRAME), frames[-1][1]
    size = (
        max(len(screen.cells[0]) for _, screen in frames),
        max(len(screen.cells) for _, screen in frames),
    )
    rasterizer = Rasterizer()
    first, *rest = (
        rasterizer.draw(screen, size).quantize(method=Image.Quantize.MAXCOVERAGE)
        for _, screen in frames
    )
    durations = [round(min(seconds, _LONGEST_FRAME) * 100) * 10 for seconds, _ in frames]
    first.save(
        file := BytesIO(), "GIF", save_all=True, append_images=rest, duration=durations, loop=0
    )
    return file.getvalue()


def _is_blank(screen: Screen) -> bool:
    return not (screen.images or any(cell.text.strip() for row in screen.cells for cell in row))


def _frames(traces: Sequence[Trace], hidden: Sequence[Interval]) -> Iterator[tuple[float, Screen]]:
    """Each screen that differs from the one before, with the seconds for which it stands."""
    events, playback = list(events_of(traces, hidden)), Playback(traces[0])
    shortest = max(_FRAME, events[-1].time / _MOST_FRAMES)
    shown, shown_at = playback.screen(), 0.0
    # Changes that follow each other closely are one frame, timed by the first of them.
    pending_since = None
    for event, following in zip(events, [*events[1:], None], strict=True):
        raise_if_interrupted()
        playback.apply(event.change)
        pending_since = event.time if pending_since is None else pending_since
        if following and following.time - pending_since < shortest:
            continue
        mid_frame = following and playback.emulator.mode(2026)
        if not mid_frame and (screen := playback.screen()) != shown:
            if pending_since > shown_at:
                yield pending_since - shown_at, shown
            shown, shown_at = screen, pending_since
        pending_since = None
    yield max(events[-1].time - shown_at, _LAST_FRAME), shown
