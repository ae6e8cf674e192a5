"""`tuios doctor`: what could keep tuios from working well here, and what to do about it."""

import curses
import locale
import os
import platform
import shlex
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

import click

from tuios_py import __version__
from tuios_py.cli.remote import print_json
from tuios_py.client import Client
from tuios_py.commands.tables import columns
from tuios_py.commands.verbs.server import Hello
from tuios_py.config import paths
from tuios_py.config.settings import load_settings, require_shell
from tuios_py.errors import TuiosError
from tuios_py.protocol import discovery
from tuios_py.vt import COMPILED
from tuios_py.wording import counted


class Finding(NamedTuple):
    status: Literal["ok", "warn", "fail"]
    detail: str


def _core() -> Finding:
    versions = f"tuios {__version__}, Python {platform.python_version()}"
    if COMPILED:
        return Finding("ok", f"{versions}, compiled")
    return Finding("warn", f"{versions}, interpreted and slow. Reinstall with a C compiler.")


def _config() -> Finding:
    if problems := load_settings().problems:
        more = f" ({len(problems) - 1} more)" * (len(problems) > 1)
        return Finding("warn", f"{problems[0]}{more}")
    if not (path := paths.config_path()).exists():
        return Finding("ok", f"{path} does not exist yet. To start one: tuios config edit")
    return Finding("ok", str(path))


def _shell() -> Finding:
    preferred = load_settings().config.appearance.preferred_shell
    shell = preferred or os.environ.get("SHELL") or "/bin/sh"
    with suppress(TuiosError):
        return Finding("ok", shlex.join(require_shell(shell, os.get_exec_path())))
    setting = "appearance.preferred_shell" if preferred else "SHELL"
    return Finding("fail", f"{shell!r} cannot be run. Point {setting} at a shell.")


def _terminal() -> Finding:
    term = os.environ.get("TERM", "")
    if term in ("", "dumb"):
        return Finding("warn", "TERM names no terminal to draw on. Scripts work regardless.")
    true_color = os.environ.get("COLORTERM") in ("truecolor", "24bit")
    return Finding("ok", repr(term)[1:-1] + ", true colour" * true_color)


def _terminfo() -> Finding:
    with Path(os.devnull).open() as nowhere:
        try:
            curses.setupterm("xterm-256color", nowhere.fileno())
        except curses.error:
            return Finding("fail", "Panes need the entry xterm-256color. Install ncurses' own.")
    return Finding("ok", "xterm-256color")


def _locale() -> Finding:
    if (encoding := locale.getencoding()).lower() == "utf-8":
        return Finding("ok", encoding)
    return Finding("warn", f"The encoding is {encoding}. Set LANG or LC_ALL to a UTF-8 locale.")


def _daemon() -> Finding:
    if discovery.running_pid() is None:
        return Finding("ok", f"None runs. It would listen on {paths.socket_path()}")
    hello = Client().call(Hello())
    found = f"pid {hello.pid}, {counted(hello.sessions, 'session')}, on {paths.socket_path()}"
    if hello.daemon_version == __version__:
        return Finding("ok", found)
    advice = "Run: tuios restart-server"
    return Finding("warn", f"{found}, is still version {hello.daemon_version}. {advice}")


def _log() -> Finding:
    path = paths.log_path()
    if faults := path.exists() and path.read_bytes().count(b"Traceback (most recent call last)"):
        return Finding("warn", f"It tells of {counted(faults, 'fault')}. See: tuios logs --all")
    return Finding("ok", str(path))


def _finding(check: Callable[[], Finding]) -> Finding:
    try:
        return check()
    except TuiosError as error:
        return Finding("fail", str(error))


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
def doctor(as_json: bool) -> int:
    """Check the installation, the config, the terminal and the daemon."""
    checks = (_core, _config, _shell, _terminal, _terminfo, _locale, _daemon, _log)
    findings = {check.__name__.lstrip("_"): _finding(check) for check in checks}
    failed = any(finding.status == "fail" for finding in findings.values())
    if as_json:
        rows = [{"name": name, **finding._asdict()} for name, finding in findings.items()]
        print_json({"success": not failed, "checks": rows})
    else:
        click.echo(columns([each.status, name, each.detail] for name, each in findings.items()))
    return int(failed)
