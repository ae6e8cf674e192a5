"""Waiting for descriptors without select(), which fails on any past 1023."""

import selectors
import sys
from collections.abc import Iterable

# macOS does not promise poll() for devices. Its kqueue takes both ends of a PTY, but not /dev/tty.
if sys.platform == "darwin":
    Selector = selectors.KqueueSelector
else:
    Selector = selectors.PollSelector


def any_readable(descriptors: Iterable[int], timeout: float) -> bool:
    with Selector() as selector:
        for descriptor in descriptors:
            selector.register(descriptor, selectors.EVENT_READ)
        return bool(selector.select(timeout))
