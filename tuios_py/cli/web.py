"""`tuios web`, which serves sessions to browsers."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tuios_py.cli.overrides import as_flags, override_options
from tuios_py.cli.web_access import cert, cert_options, print_link, remember_address, token
from tuios_py.config.paths import expanded
from tuios_py.errors import TuiosError

if TYPE_CHECKING:
    from tuios_py.protocol.client import DaemonSocket
    from tuios_py.protocol.page import Start
    from tuios_py.ui.link.link import Dial

_FILE = click.Path(dir_okay=False, path_type=Path)
_WAYS_OUT = (
    "Add --auto-tls, or --cert and --key, or --behind-proxy URL. "
    "Or leave --host out, and reach it with: ssh -L 7681:localhost:7681 HOST"
)


@click.group(invoke_without_command=True, context_settings={"show_default": True})
@click.option("--host", default="localhost", help="The address to listen on.")
@click.option("--port", default=7681, type=click.IntRange(0, 65535), help="0 takes a free one.")
@click.option("--cert", "cert_path", type=_FILE, help="A certificate for TLS, as PEM.")
@click.option("--key", "key_path", type=_FILE, help="Its private key.")
@click.option("--auto-tls", is_flag=True, help="Make and keep a self-signed certificate.")
@cert_options
@click.option("--behind-proxy", metavar="URL", help="Where a proxy that ends TLS serves this.")
@click.option("--allow-host", multiple=True, metavar="NAME", help="Another name of this server.")
@click.option("--default-session", metavar="NAME", help="The one that a login leads to.")
@click.option("--ephemeral", is_flag=True, help="Give each tab a session that ends with it.")
@click.option("--read-only", is_flag=True, help="Let every browser only watch.")
@click.option(
    "--max-connections", default=32, type=click.IntRange(0), help="Open tabs. 0 is any number."
)
@click.option(
    "--touch", default="auto", type=click.Choice(["auto", "on", "off"]), help="Show the key bar."
)
@click.option("--insecure", is_flag=True, hidden=True)
@override_options
@click.pass_context
def web(
    context: click.Context,
    /,
    host: str,
    port: int,
    cert_path: Path | None,
    key_path: Path | None,
    auto_tls: bool,
    cert_dir: Path,
    cert_host: tuple[str, ...],
    cert_days: int,
    behind_proxy: str | None,
    allow_host: tuple[str, ...],
    insecure: bool,
    overrides: dict[str, Any],
    **options: Any,
) -> None:
    """Serve sessions to browsers and phones, and print a link that logs in."""
    if context.invoked_subcommand:
        return
    from yarl import URL

    from tuios_py.web import certificates, site
    from tuios_py.web.service import Service

    if insecure:
        raise TuiosError("There is no --insecure: a login is a shell.", _WAYS_OUT)
    if bool(cert_path) != bool(key_path):
        raise TuiosError("--cert and --key go together.", "Give both, or use --auto-tls.")
    if options["ephemeral"] and (options["read_only"] or options["default_session"]):
        raise TuiosError(
            "With --ephemeral there is no session to share.",
            "Leave out --read-only and --default-session.",
        )
    proxy = None if behind_proxy is None else site.proxy_url(behind_proxy)
    addresses = site.resolve(host)
    is_loopback = site.are_loopback(addresses)
    if not (is_loopback or cert_path or auto_tls or proxy):
        raise TuiosError(f"{host} is beyond loopback, where a login needs TLS.", _WAYS_OUT)

    given = [site.host_name(name) for name in (*allow_host, *cert_host)]
    own, certificate = site.own_names(host, addresses), None
    if cert_path and key_path:
        certificate = certificates.Certificate(expanded(cert_path), expanded(key_path))
        given += certificate.names()
    elif auto_tls:
        certificate = certificates.self_signed(expanded(cert_dir), given + own, cert_days)
    tls = certificate.context() if certificate else None

    listeners = site.listen(addresses, port)
    port = listeners[0].getsockname()[1]
    names = [*given, *own, *([proxy.raw_host or ""] if proxy else [])]
    best = next(name for name in names if "*" not in name)
    url = proxy or URL.build(scheme="https" if tls else "http", host=best, port=port, path="/")
    overrides = context.obj | overrides
    options["default_session"] = options["default_session"] or ""
    here = site.Site(url, names, is_loopback, is_proxied=proxy is not None)
    service = Service(here, overrides=overrides, flags=as_flags(overrides), **options)

    import asyncio
    import logging

    from tuios_py.web import server, tokens

    def announce() -> None:
        click.echo(f"Listening on {host}, port {port}. Stopping this ends no session.")
        if certificate:
            click.echo(f"The certificate's SHA-256 is {certificate.fingerprint()}")
        print_link(secret, made, str(url))

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("tuios_py.web").setLevel(logging.INFO)
    secret, made = tokens.create(seconds=tokens.LINK_SECONDS)
    try:
        remember_address(str(url))
        asyncio.run(server.serve(service, listeners, tls, announce))
    finally:
        tokens.withdraw(secret)


@web.command(hidden=True)
@click.pass_obj
def frontend(overrides: dict[str, Any]) -> None:
    """Serve one tab on standard input and output. The server starts this."""
    from msgspec.structs import replace

    from tuios_py.client.defaults import origin_here
    from tuios_py.ui.browser.run import serve_page

    serve_page(_dial_for, replace(origin_here(overrides), tty="browser"))


def _dial_for(start: "Start") -> "Dial":
    from tuios_py.cli.attach import launch_private_daemon
    from tuios_py.protocol.launch import Launch
    from tuios_py.ui.link.local import LocalDial, dial_running

    if start.read_only:
        return lambda: dial_running(lambda: _connect_as_viewer(start.hello.session))
    return LocalDial(launch_private_daemon() if start.is_private else Launch(), start.is_private)


def _connect_as_viewer(session: str) -> "DaemonSocket":
    """From here on the daemon refuses this connection all but watching that session."""
    from tuios_py.commands.verbs.sessions import Origin
    from tuios_py.protocol.attach import Bridge
    from tuios_py.protocol.launch import connect

    client = connect()
    client.call(Bridge(origin=Origin(b"", []), read_only=True, shared=[session]))
    return client


web.add_command(token)
web.add_command(cert)
