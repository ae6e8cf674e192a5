"""ssh://[USER@]HOST[:PORT][/SESSION]"""

from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from tuios_py.errors import TuiosError


@dataclass(frozen=True)
class Address:
    """What is left out comes from ~/.ssh/config."""

    host: str
    port: int | None = None
    user: str = ""
    session: str = ""

    @classmethod
    def parse(cls, url: str) -> "Address":
        # Split by hand, since ? and # are ordinary in a session's name.
        login, _, session = url.strip().partition("://")[2].partition("/")
        try:
            parts = urlsplit(f"//{login}")
            # Not `hostname`, which is in lower case: a Host pattern need not be.
            place = login.rpartition("@")[2]
            host = place[1:].partition("]")[0] if place[:1] == "[" else place.partition(":")[0]
            user = unquote(parts.username or "")
            if parts.netloc != login or parts.port == 0 or parts.password is not None:
                raise ValueError
            if not _is_plain(host) or (user and not _is_plain(user)):
                raise ValueError
            return cls(host, parts.port, user, unquote(session.removesuffix("/")))
        except ValueError:
            raise TuiosError(
                "That is not the address of a session.",
                "Write it as ssh://[USER@]HOST[:PORT][/SESSION], without a password.",
            ) from None


def _is_plain(word: str) -> bool:
    """A ProxyCommand or a Match exec may put it into a command line."""
    return word[:1] not in ("", "-") and all(char.isalnum() or char in "._-:@%+" for char in word)
