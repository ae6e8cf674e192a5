"""What an attach means when it comes from another machine, through `tuios bridge`."""

from msgspec.structs import replace

from tuios_py.protocol.attach import Attach, Bridge
from tuios_py.protocol.verbs.sessions import Origin


def localize(attach: Attach, bridge: Bridge) -> Attach:
    """The other machine's folder, variables and tty mean nothing here, so the bridge's stand in."""
    if bridge.read_only:
        origin = Origin(b"", [])
    else:
        # The other machine may be this one, and the client inside the session that it asks for.
        pane = [entry for entry in attach.origin.environment if entry.startswith(b"TUIOS_PANE_ID=")]
        environment = bridge.origin.environment + pane
        origin = Origin(bridge.origin.cwd, environment, overrides=attach.origin.overrides)
    return replace(attach, origin=origin, session=attach.session or bridge.session)
