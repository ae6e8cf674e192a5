"""Where the server listens, and the names and origins by which a browser may reach it."""

import errno
import ipaddress
import re
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

import psutil
from yarl import URL

from tuios_py.errors import TuiosError

_HOST_HEADER = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+))(?::\d{1,5})?")
_PLAIN_PATH = re.compile(r"(/[\w~][\w.~-]*)*/?", re.ASCII)


@dataclass(frozen=True)
class Site:
    url: URL  # of the list of sessions, as browsers see it. It ends in a slash
    names: Sequence[str]  # which may start with *., as in a certificate
    is_loopback: bool
    is_proxied: bool

    def has_host(self, header: str) -> bool:
        """A stranger's name that resolves to us would make the stranger's page our origin."""
        if not (found := _HOST_HEADER.fullmatch(header.lower())):
            return False
        host = found[1] or found[2]
        if host == "localhost" or any(fnmatchcase(host, name) for name in self.names):
            return True
        address = _as_address(host)
        return address is not None and (address.is_loopback or not self.is_loopback)

    def has_origin(self, origin: str, host: str) -> bool:
        """Behind a proxy only its own counts, so that nobody logs in past it, without TLS."""
        if self.is_proxied:
            return origin == str(self.url.origin())
        return origin == f"{self.url.scheme}://{host.lower()}"


def proxy_url(text: str) -> URL:
    try:
        url = URL(text.strip())
    except ValueError:
        url = URL()
    is_plain = _PLAIN_PATH.fullmatch(url.path) and not (url.user or url.query or url.fragment)
    if url.scheme != "https" or not url.host or not is_plain:
        raise TuiosError(
            f"--behind-proxy takes the https address at which the proxy serves, not {text[:80]!r}.",
            "For example: --behind-proxy https://example.com/tuios",
        )
    return url.origin().with_path(url.path.rstrip("/") + "/")


def host_name(text: str) -> str:
    """As a Host header has it."""
    try:
        name = URL.build(scheme="https", host=text.strip().strip("[]")).raw_host
    except ValueError:
        name = None
    if not name or "*" in name:
        raise TuiosError(f"{text[:80]!r} is no host's name.", "Leave out any scheme and port.")
    return name


def resolve(host: str) -> list[str]:
    if not host.strip():
        raise TuiosError("--host is empty.", "To listen on every IPv4 address, give 0.0.0.0.")
    try:
        found = socket.getaddrinfo(host.strip().strip("[]"), 0, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise TuiosError(f"Cannot find the address of {host!r}.", "Check --host.") from None
    return list(dict.fromkeys(str(each[4][0]) for each in found))


def are_loopback(addresses: Sequence[str]) -> bool:
    return all(ipaddress.ip_address(each).is_loopback for each in addresses)


def own_names(host: str, addresses: Sequence[str]) -> list[str]:
    """The best one for a link comes first."""
    if are_loopback(addresses):
        return [host_name(host), "localhost", "127.0.0.1", "::1"]
    names = [host_name(host)]
    if any(ipaddress.ip_address(each).is_unspecified for each in addresses):
        cards = psutil.net_if_addrs().values()
        names = [each.address for card in cards for each in card if each.family == socket.AF_INET]
        names.sort(key=lambda name: ipaddress.ip_address(name).is_loopback)
    return [*names, host_name(socket.gethostname()), "localhost"]


def listen(addresses: Sequence[str], port: int) -> list[socket.socket]:
    """All on one port, even if that is left to the system."""
    sockets: list[socket.socket] = []
    for address in addresses:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        try:
            sockets.append(socket.create_server((address, port), family=family))
            port = sockets[0].getsockname()[1]
        except OSError as error:
            # localhost has an IPv6 address even where that is switched off.
            is_absent = error.errno in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT)
            if not is_absent or (address == addresses[-1] and not sockets):
                reason = str(error.strerror).partition(" (")[0]
                raise TuiosError(
                    f"Cannot listen on {address}, port {port}: {reason}.",
                    "Choose another --host or --port.",
                ) from None
    return sockets


def _as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
