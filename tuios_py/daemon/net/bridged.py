"""What an attach means when it comes from another machine, through `tuios bridge`."""

from msgspec.structs import replace

from tuios_py.commands.verbs.sessions import Origin
from tuios_py.protocol.attach import Attach, Bridge, not_for_viewers


def localize(attach: Attach, bridge: Bridge) -> Attach:
    """The other machine's folder, variables, umask and tty mean nothing here.

    The bridge's stand in.
    """
    session = attach.session or bridge.session
    if bridge.shared is not None:
        if session not in bridge.shared:
            raise not_for_viewers(session)
        session = bridge.shared[session]
    if bridge.read_only:
        origin = Origin(b"", [])
    else:
        # The other machine may be this one, and the client inside the session that it asks for.
        pane = [entry for entry in attach.origin.environment if entry.startswith(b"TUIOS_PANE_ID=")]
        origin = replace(
            bridge.origin,
            environment=bridge.origin.environment + pane,
            overrides=attach.origin.overrides,
        )
    return replace(attach, origin=origin, session=session)
