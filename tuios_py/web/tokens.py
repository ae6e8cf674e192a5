"""Who may log in, and who has. The file holds hashes only, so reading it lets nobody in.

A token is exchanged for a login, which is two secrets. One is the cookie. Browsers send that to
every port of a host, so the other is a key that the page keeps in storage of its own origin.
"""

import fcntl
import hashlib
import itertools
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from tuios_py.config import paths
from tuios_py.errors import TuiosError, did_you_mean
from tuios_py.saved import durable
from tuios_py.wording import printable

LINK_SECONDS = 3600
_DAY = 24 * 3600
# Since its last visit.
LOGIN_SECONDS = 30 * _DAY
_MOST_LOGINS = 256
_SECRET_BYTES = 24
_LONGEST_NAME = 64


class Login(Struct):
    cookie: str
    key: str
    visited: int


class Token(Struct, kw_only=True):
    name: str
    created: int
    secret: str  # empty once it can log no more browsers in
    expires: int | None
    is_reusable: bool = False
    session: str = ""  # if it has one, it may only watch that
    logins: list[Login] = []


class _File(Struct):
    tokens: list[Token]
    format: int = 1


class Access(NamedTuple):
    """What a logged-in browser may do."""

    login: str  # the hash of its cookie
    name: str
    session: str


class Secrets(NamedTuple):
    cookie: str
    key: str


def folder() -> Path:
    return paths.state_folder() / "web"


def create(
    name: str = "", session: str = "", is_reusable: bool = False, seconds: float | None = None
) -> tuple[str, Token]:
    """The secret, which is never seen again. It lapses after `seconds`; its logins do not."""
    if printable(name) != name or name != name.strip() or len(name) > _LONGEST_NAME:
        raise TuiosError(
            f"{name[:80]!r} cannot name a token.", f"Use at most {_LONGEST_NAME} plain characters."
        )
    secret, now = secrets.token_urlsafe(_SECRET_BYTES), int(time.time())
    with _changing() as tokens:
        taken = {token.name for token in tokens}
        if name in taken:
            raise TuiosError(f"There is a token {name!r} already.", "Revoke it, or choose another.")
        free = (each for n in itertools.count(1) if (each := f"token-{n}") not in taken)
        token = Token(
            name=name or next(free),
            created=now,
            secret=_hash(secret),
            expires=None if seconds is None else now + int(seconds),
            is_reusable=is_reusable,
            session=session,
        )
        tokens.append(token)
    return secret, token


def log_in(secret: str) -> Secrets | None:
    wanted = _hash(secret)
    if not any(token.secret == wanted for token in current()):
        return None  # without a write, which a stranger must not be able to cause
    made = Secrets(secrets.token_urlsafe(_SECRET_BYTES), secrets.token_urlsafe(_SECRET_BYTES))
    with _changing() as tokens:
        for token in tokens:
            if token.secret == wanted:
                token.logins.append(Login(_hash(made.cookie), _hash(made.key), int(time.time())))
                del token.logins[:-_MOST_LOGINS]
                token.secret = token.secret if token.is_reusable else ""
                return made
    return None


def is_for_viewers(secret: str) -> bool:
    wanted = _hash(secret)
    return any(token.secret == wanted and token.session for token in current())


def access_of(given: Secrets) -> Access | None:
    cookie, key = _hash(given.cookie), _hash(given.key)
    for token, login in _logins(current()):
        if (login.cookie, login.key) == (cookie, key):
            return Access(cookie, token.name, token.session)
    return None


def knows_cookie(cookie: str) -> bool:
    return _hash(cookie) in logged_in()


def logged_in() -> set[str]:
    return {login.cookie for _, login in _logins(current())}


def note_visit(access: Access) -> None:
    """At most one write a day."""
    now = int(time.time())
    if any(n.cookie == access.login and n.visited < now - _DAY for _, n in _logins(current())):
        with _changing() as tokens:
            for _, login in _logins(tokens):
                if login.cookie == access.login:
                    login.visited = now


def log_out(access: Access) -> None:
    with _changing() as tokens:
        for token in tokens:
            token.logins = [login for login in token.logins if login.cookie != access.login]


def revoke(name: str | None) -> int:
    """None revokes all. Returns how many went."""
    with _changing(afresh=name is None) as tokens:
        kept = [token for token in tokens if name not in (None, token.name)]
        if name is not None and len(kept) == len(tokens):
            guess = did_you_mean(name, (token.name for token in tokens))
            raise TuiosError(f"There is no token {name!r}.", guess or "See: tuios web token list")
        count, tokens[:] = len(tokens) - len(kept), kept
    return count


def withdraw(secret: str) -> None:
    """Let it log nobody in from now on. Those who have used it stay."""
    with _changing() as tokens:
        for token in tokens:
            if token.secret == _hash(secret):
                token.secret = ""


def current() -> list[Token]:
    """Without what has lapsed."""
    path = folder() / "tokens.json"
    try:
        tokens = msgspec.json.decode(path.read_bytes(), type=_File).tokens
    except FileNotFoundError:
        return []
    except OSError as error:
        raise TuiosError(f"Cannot read {path}: {error.strerror}.", "Check its owner.") from None
    except ValueError:
        raise TuiosError(
            f"{path} is damaged.", "Start afresh with: tuios web token revoke --all"
        ) from None
    now = time.time()
    for token in tokens:
        token.logins = [login for login in token.logins if now < login.visited + LOGIN_SECONDS]
        if token.expires is not None and now >= token.expires:
            token.secret = ""
    return [token for token in tokens if token.secret or token.logins]


def _logins(tokens: list[Token]) -> Iterator[tuple[Token, Login]]:
    return ((token, login) for token in tokens for login in token.logins)


def _hash(secret: str) -> str:
    """Secrets are random and long, so they need no salt, and a comparison's time tells nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@contextmanager
def _changing(afresh: bool = False) -> Iterator[list[Token]]:
    """Locked, since the server and `tuios web token` both write."""
    try:
        folder().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder().mkdir(mode=0o700, exist_ok=True)
        with (folder() / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                tokens = current()
            except TuiosError:
                if not afresh:
                    raise
                tokens = []
            yield tokens
            durable.replace(folder() / "tokens.json", msgspec.json.encode(_File(tokens)))
    except OSError as error:
        raise TuiosError(
            f"Cannot write to {folder()}: {error.strerror}.", "Check the disk and XDG_STATE_HOME."
        ) from None
