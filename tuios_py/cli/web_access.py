"""`tuios web token` and `tuios web cert`, and the link that logs a browser in."""

import io
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tuios_py.cli.decorators import stacked
from tuios_py.commands.tables import columns
from tuios_py.config import paths
from tuios_py.durations import parse_duration
from tuios_py.errors import TuiosError, failing_as
from tuios_py.wording import counted

if TYPE_CHECKING:
    from tuios_py.web.tokens import Token

_cert_dir = click.option(
    "--cert-dir",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: paths.state_folder() / "web",
    show_default=False,
    help="Where the self-signed certificate is kept.",
)
_force = click.option("-f", "--force", is_flag=True, help="Do not ask.")


cert_options = stacked(
    _cert_dir,
    click.option("--cert-host", multiple=True, metavar="NAME", help="A name for it."),
    click.option(
        "--cert-days", default=365, type=click.IntRange(1, 3650), help="How long a new one lasts."
    ),
)


def remember_address(url: str) -> None:
    """For the links of `token new`, which may run while no server does."""
    with suppress(OSError):
        _address_file().write_text(url)


def print_link(secret: str, made: "Token", url: str) -> None:
    import segno

    link, code = f"{url}#token={secret}", io.StringIO()
    segno.make_qr(link).terminal(code, compact=True, border=2)
    # In fixed colours, since a camera needs dark on light whatever the terminal's theme.
    for line in code.getvalue().splitlines():
        click.echo(click.style(line, fg=231, bg=16))
    click.echo(f"{_terms(made)}\n{link}")


@click.group()
def token() -> None:
    """Make, list and revoke what browsers log in with."""


@token.command()
@click.argument("name", default="")
@click.option("--read-only", "session", metavar="SESSION", help="It may only watch this session.")
@click.option("--reusable", is_flag=True, help="Let it log in any number of browsers.")
@click.option("--expires", metavar="TIME", help="Such as 90m. Default: 1h, or never if reusable.")
def new(name: str, session: str | None, reusable: bool, expires: str | None) -> None:
    """Make a token, and show it this once."""
    from tuios_py.web import tokens

    if session is not None and not session.strip():
        raise TuiosError("--read-only is empty.", "Give it a name that tuios ls prints.")
    seconds = None if reusable else float(tokens.LINK_SECONDS)
    try:
        seconds = seconds if expires is None else parse_duration(expires)
    except ValueError as error:
        raise TuiosError(f"--expires: {error}.") from None
    secret, made = tokens.create(name, session or "", reusable, seconds)
    try:
        url = _address_file().read_text()
    except OSError:
        click.echo(f"{_terms(made)} Paste it into the page of tuios web.\n{secret}")
    else:
        print_link(secret, made, url)


@token.command("list")
def list_tokens() -> None:
    """List the tokens that can log in, or have."""
    from tuios_py.web import tokens

    rows = [
        [each.name, _rights(each), _date(each.created), len(each.logins), _use(each)]
        for each in tokens.current()
    ]
    heading = ["NAME", "MAY", "MADE", "BROWSERS", "LOGS IN"]
    click.echo(columns([heading, *rows]) if rows else "No tokens. Make one: tuios web token new")


@token.command()
@click.argument("name", required=False)
@click.option("--all", "every", is_flag=True, help="Every token.")
def revoke(name: str | None, every: bool) -> None:
    """Log out every browser that used a token, and end its connections."""
    from tuios_py.web import tokens

    if every == (name is not None):
        raise TuiosError("Give either a token's name or --all.", "See: tuios web token list")
    click.echo(f"Revoked {counted(tokens.revoke(name), 'token')}.")


@click.group()
def cert() -> None:
    """Look after the certificate of --auto-tls."""


@cert.command()
@_cert_dir
def info(cert_dir: Path) -> None:
    """Show its names, expiry and fingerprint."""
    from tuios_py.web.certificates import Certificate

    kept = Certificate.kept_in(paths.expanded(cert_dir))
    facts = {
        "Names:": " ".join(kept.names()),
        "Expires:": _date(kept.expiry().timestamp()),
        "SHA-256:": kept.fingerprint(),
    }
    click.echo(columns(facts.items()))


@cert.command()
@_cert_dir
@click.option("--key", is_flag=True, help="That of its private key.")
def path(cert_dir: Path, key: bool) -> None:
    """Print the path of its file."""
    from tuios_py.web.certificates import Certificate

    kept = Certificate.kept_in(paths.expanded(cert_dir))
    click.echo(kept.key_path if key else kept.path)


@cert.command("new")
@cert_options
@_force
def new_cert(cert_dir: Path, cert_host: tuple[str, ...], cert_days: int, force: bool) -> None:
    """Make another, for all of this machine's addresses."""
    from tuios_py.web import certificates, site

    names = [site.host_name(name) for name in cert_host]
    names += [name for host in ("0.0.0.0", "::1") for name in site.own_names(host, [host])]
    _delete_certificate(cert_dir, force)
    made = certificates.self_signed(paths.expanded(cert_dir), names, cert_days)
    click.echo(f"Its SHA-256 is {made.fingerprint()}")


@cert.command()
@_cert_dir
@_force
def rm(cert_dir: Path, force: bool) -> None:
    """Delete it. The next --auto-tls makes another."""
    _delete_certificate(cert_dir, force)


def _delete_certificate(folder: Path, force: bool) -> None:
    from tuios_py.web.certificates import Certificate

    kept = Certificate.kept_in(paths.expanded(folder))
    if not force and any(file.exists() for file in kept):
        click.confirm(f"Delete {kept.path} and its key?", abort=True)
    for file in kept:
        with failing_as(f"Cannot delete {file}"):
            file.unlink(missing_ok=True)


def _address_file() -> Path:
    return paths.state_folder() / "web" / "address"


def _terms(made: "Token") -> str:
    return f"{made.name} logs in {_use(made)}, and may {_rights(made)}."


def _rights(each: "Token") -> str:
    return f"only watch {each.session!r}" if each.session else "do anything"


def _use(each: "Token") -> str:
    if not each.secret:
        return "no more"
    how_often = "any number of times" if each.is_reusable else "once"
    return how_often if each.expires is None else f"{how_often} until {_date(each.expires)}"


def _date(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))
