"""What an attach means when it comes from another machine, through `tuios bridge`."""

from msgspec.structs import replace

from tuios_py.commands.verbs.sessions import Origin
from tuios_py.protocol.attach import Attach, Bridge, not_for_viewers


def localize(attach: Attach, bridge: Bridge) -> Attach:
    """The other machine's folder, variables, umask and tty mean nothing here.

    The bridge's stand in.
    """
    session = attach.session or bridge.session
    if bridge.shared is not None and session not in bridge.shared:
        raise not_for_viewers(session)
    if bridge.read_only:
        origin = Origin(b"", [])
    else:
        origin = replace(
            bridge.origin,
            overrides=attach.origin.overrides,
            control_characters=attach.origin.control_characters,
            unit_id=attach.origin.unit_id,  # the other machine may be this one
        )
    return replace(attach, origin=origin, session=session)
