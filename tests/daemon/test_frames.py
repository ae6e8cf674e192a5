"""When a client gets its frames."""

import time

from tuios_py.protocol.frames import Frame
from tuios_py.protocol.messages import Shown


def test_a_busy_pane_is_held_to_max_fps(wire, peer):
    """Only a least time is asked for, which a slow machine cannot miss."""
    wire.call("set-option", key="max_fps", value="10")
    client = peer()
    client.attach("main")
    started = time.monotonic()
    wire.call("send-text", text="while :; do echo $((n += 1)); done\n")
    updates = 0
    for message in client:
        if isinstance(message, Frame):
            client.send(Shown())
            updates += not message.scene
            if updates == 20:
                break
    # Typing, and a pane that was quiet, get a few at once.
    assert updates == 20 and time.monotonic() - started > 1.2
