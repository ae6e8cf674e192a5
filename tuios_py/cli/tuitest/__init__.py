"""The `tuitest` command."""

import time

# `fuzz --duration` counts from here, before the slow imports.
STARTED = time.monotonic()
