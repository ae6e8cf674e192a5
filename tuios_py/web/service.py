"""What `tuios web` was asked to serve."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tuios_py.web.site import Site
from tuios_py.web.tokens import Access


@dataclass(frozen=True)
class Service:
    site: Site
    max_connections: int = 32  # for owners, and as many again for viewers. 0 is any number
    default_session: str = ""
    read_only: bool = False
    ephemeral: bool = False
    touch: str = "auto"
    overrides: Mapping[str, object] = field(default_factory=dict)
    flags: Sequence[str] = ()  # the same, for every frontend

    def only_watches(self, access: Access) -> bool:
        return self.read_only or bool(access.session)
