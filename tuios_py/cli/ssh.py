"""The commands that serve sessions over SSH."""

import os
from pathlib import Path
from typing import Any

import click

from tuios_py.cli.overrides import as_flags, override_options
from tuios_py.config.paths import expanded
from tuios_py.errors import TuiosError

_FILE = click.Path(dir_okay=False, path_type=Path)
_share_option = click.option(
    "--share", "shared", multiple=True, metavar="SESSION", help="One that viewers may watch."
)


@click.command(context_settings={"show_default": True})
@click.option("--host", default="localhost", help="The address to listen on.")
@click.option("--port", default=2222, type=click.IntRange(0, 65535), help="0 takes a free one.")
@click.option(
    "--key-path", type=_FILE, default="~/.ssh/tuios_host_key", help="The host key, made if need be."
)
@click.option(
    "--authorized-keys", type=_FILE, default="~/.ssh/authorized_keys", help="The owner's keys."
)
@click.option("--read-only-keys", type=_FILE, help="The keys of viewers, who may only watch.")
@_share_option
@click.option(
    "--default-session",
    default="",
    show_default=False,
    metavar="NAME",
    help="For those who name none. It is shared too.",
)
@click.option("--ephemeral", is_flag=True, help="Give each login a session that ends with it.")
@override_options
@click.pass_obj
def ssh(
    earlier: dict[str, Any],
    host: str,
    port: int,
    key_path: Path,
    authorized_keys: Path,
    read_only_keys: Path | None,
    shared: tuple[str, ...],
    default_session: str,
    ephemeral: bool,
    overrides: dict[str, Any],
) -> None:
    """Serve sessions to SSH clients: ssh -p 2222 SESSION@HOST."""
    import asyncio
    import logging

    from tuios_py.ssh import keys, server

    if ephemeral and (read_only_keys or shared or default_session):
        raise TuiosError(
            "With --ephemeral there is no session to share.",
            "Leave out --read-only-keys, --share and --default-session.",
        )
    if "" in shared:
        raise TuiosError("--share is empty.", "Give it a name that tuios ls prints.")
    if not host.strip():
        raise TuiosError("--host is empty.", "To listen on every IPv4 address, give 0.0.0.0.")
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("tuios_py.ssh").setLevel(logging.INFO)
    viewers = read_only_keys and expanded(read_only_keys)
    keyring = keys.Keyring(expanded(authorized_keys), viewers)
    host_key = keys.host_key(expanded(key_path))
    flags = as_flags(earlier | overrides)
    if default_session:
        shared += (default_session,)
    if viewers and not shared:
        server.log.warning("Without --share, only a viewer whose key has a command= sees anything.")
    service = server.Service(
        host, port, host_key, keyring, default_session, shared, ephemeral, flags
    )
    asyncio.run(server.serve(service))


@click.command()
@click.option("--read-only", is_flag=True, help="Let the other end only watch.")
@_share_option
@click.option("--default-session", default="", metavar="NAME", help="If it names none.")
def bridge(read_only: bool, shared: tuple[str, ...], default_session: str) -> None:
    """Join standard input and output to the daemon, for attach ssh://..."""
    from tuios_py.client.defaults import origin_here
    from tuios_py.protocol.attach import Bridge
    from tuios_py.protocol.launch import Launch, connect
    from tuios_py.ssh.bridge import join

    if os.isatty(0):
        raise TuiosError("The bridge is for programs.", "Use: tuios attach ssh://HOST")
    if shared and not read_only:
        raise TuiosError("--share cannot confine someone who has a shell.", "Add --read-only.")
    with connect() if read_only else Launch().connect() as client:
        origin, names = origin_here({}), [*shared] or None
        client.call(
            Bridge(origin=origin, session=default_session, read_only=read_only, shared=names)
        )
        join(client.connection)
