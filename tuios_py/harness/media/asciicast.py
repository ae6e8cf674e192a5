"""A run in version 2 of asciinema's format. Input is left out, as it may hold passwords."""

import codecs
import json
from collections.abc import Sequence

from tuios_py.harness.playback import Interval, events_of
from tuios_py.harness.trace import Trace


def render_asciicast(traces: Sequence[Trace], hidden: Sequence[Interval]) -> str:
    cols, rows = traces[0].first_size
    records: list[object] = [
        {"version": 2, "width": cols, "height": rows, "command": traces[0].command}
    ]
    # A read may end in the middle of a character.
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    for time, change in events_of(traces, hidden):
        if isinstance(change, tuple):
            records.append([time, "r", "{}x{}".format(*change)])
        elif text := decoder.decode(change):
            records.append([time, "o", text])
    return "".join(f"{json.dumps(record)}\n" for record in records)
