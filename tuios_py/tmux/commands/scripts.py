"""The commands that run shell commands or other tmux commands, and `wait-for`."""

import glob
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tuios_py.commands.envelope import VerbError
from tuios_py.commands.verbs.channels import Channel, ChannelAction
from tuios_py.protocol.launch import connect
from tuios_py.protocol.tmux_link import tmux_variables
from tuios_py.tmux.call import Call, handles
from tuios_py.tmux.environment import listed
from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.model import Pane
from tuios_py.tmux.modifiers import is_true
from tuios_py.tmux.script import CONDITIONALS, Conditions, statements
from tuios_py.tmux.server import Server
from tuios_py.tmux.syntax import Command, read_command

_DEEPEST = 50
_ACTIONS: dict[str, ChannelAction] = {"S": "signal", "L": "lock", "U": "unlock", "": "wait"}


@handles("wait-for")
def wait_for(call: Call, command: Command) -> None:
    (name,) = command.arguments
    call.streams.output.flush()
    try:
        call.do(Channel(action=_ACTIONS[command.first_of("SLU")], name=name))
    except VerbError:
        if "U" not in command:
            raise
        raise TmuxError(f"channel {name} not locked") from None


@handles("run-shell")
def run_shell(call: Call, command: Command) -> None:
    pane, delay = call.nearest_pane(command), command.get("d") or "0"
    try:
        seconds = min(max(0, float(delay)), 2**31)
    except ValueError:
        raise TmuxError(f"invalid delay time: {delay}") from None
    script = call.expand("".join(command.arguments), pane)
    with _in_background(call, "b" in command and (seconds > 0 or "C" not in command)) as is_mine:
        if not is_mine:
            return
        time.sleep(seconds)
        if "C" in command:
            _run_apart(call, script)
        elif script:
            done = _run(call, script, pane, command.get("c"), with_errors="E" in command)
            if done.stdout:
                call.print(os.fsdecode(done.stdout).removesuffix("\n"))
            if status := done.returncode:
                ending = f"returned {status}" if status > 0 else f"terminated by signal {-status}"
                call.print(f"'{script}' {ending}")
                call.status = status if status > 0 else 128 - status


@handles("if-shell")
def if_shell(call: Call, command: Command) -> None:
    pane = call.nearest_pane(command)
    test, then, otherwise, *_ = [*command.arguments, ""]
    test = call.expand(test, pane)
    if "F" in command:
        run_text(call, then if test[:1] not in ("", "0") else otherwise)
        return
    with _in_background(call, "b" in command) as is_mine:
        if is_mine:
            _run_apart(call, otherwise if _run(call, test, pane).returncode else then)


@handles("source-file", but="v")
def source_file(call: Call, command: Command) -> None:
    for pattern in command.arguments:
        if "F" in command:
            pattern = call.expand(pattern, call.nearest_pane(command))
        if pattern == "-":
            run_text(call, os.fsdecode(call.streams.input.read()), "-", "n" in command)
            continue
        files = sorted(glob.glob(pattern))  # noqa: PTH207
        if not files and "q" not in command:
            call.complain(f"{pattern}: No such file or directory")
        for file in files:
            try:
                text = Path(file).read_text("utf-8-sig", "surrogateescape")
            except OSError as error:
                call.complain(f"{file}: {error.strerror}")
            else:
                run_text(call, text, file, "n" in command)


def _run_apart(call: Call, text: str) -> None:
    """Text that cannot be read does not end the chain."""
    try:
        run_text(call, text)
    except TmuxError as error:
        call.complain(str(error))


def run_text(call: Call, text: str, file: str = "", only_check: bool = False) -> None:
    """Nothing runs unless all of it can be read. A command that fails ends only its line."""
    if call.depth >= _DEEPEST:
        raise TmuxError("too many nested files")
    lines: dict[int, list[Command]] = {}
    conditions = Conditions()
    for statement in statements(text, dict(call.environment)):
        try:
            if statement.error:
                raise TmuxError(statement.error)
            name, *rest = statement.words
            if name in CONDITIONALS:
                pane = call.current if call.state.sessions else None
                conditions.take(name, is_true(call.expand("".join(rest), pane)))
            elif conditions.hold:
                words = ["set-environment", "-g", *rest] if name == "%set" else statement.words
                lines.setdefault(statement.line, []).append(read_command(words))
        except TmuxError as error:
            raise TmuxError(f"{file}:{statement.line}: {error}" if file else error) from None
    call.depth += 1
    try:
        for chain in [] if only_check else lines.values():
            call.run(chain)
    finally:
        call.depth -= 1


def _run(
    call: Call, script: str, pane: Pane | None, cwd: str | None = None, with_errors: bool = False
) -> subprocess.CompletedProcess[bytes]:
    """In the session's environment, where `tmux` is us again."""
    session = pane.session if pane else None
    found = listed(call, session, inherited=True)
    variables = {name: text for name, text in found.items() if text is not None}
    variables |= tmux_variables(variables, call.state.pid, session.state.serial if session else 0)
    if pane:
        variables["TUIOS_PANE_ID"] = pane.state.id
    call.streams.output.flush()
    call.server.forget()
    return subprocess.run(
        ["/bin/sh", "-c", script],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if with_errors else subprocess.DEVNULL,
        cwd=cwd if cwd and Path(cwd).is_dir() else None,
        env=variables,
    )


@contextmanager
def _in_background(call: Call, is_wanted: bool) -> Iterator[bool]:
    """Gives whether this process does the work. A child that does so ends with the block."""
    call.streams.output.flush()
    call.streams.errors.flush()
    if not is_wanted or os.fork():
        yield not is_wanted
        return
    try:
        os.setsid()
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in range(3):
            os.dup2(nowhere, descriptor)
        call.server.close()
        call.server = Server(connect())
        yield True
    finally:
        os._exit(0)
