"""`tuios popup`: its verb's own command, which also passes on input and gives output exactly."""

import os
import stat
import subprocess
import sys
from contextlib import suppress
from typing import Any

import click

from tuios_py.cli import remote
from tuios_py.commands.verbs.floating import INPUT_PIPE, OpenPopup
from tuios_py.config import paths
from tuios_py.errors import failing_as

# Opening a named pipe waits for its reader. From then on it needs no name.
_FEED = ["/bin/sh", "-c", 'exec >"$0"; rm -f -- "$0"; exec cat']


def _run(as_json: bool, **given: Any) -> int:
    verb = OpenPopup(**{name: value for name, value in given.items() if value not in (None, ())})
    if verb.stdin or not verb.command or not _has_input():
        return _call(verb, as_json)
    pipe = paths.runtime_folder() / f"{INPUT_PIPE}{os.getpid()}"
    with failing_as("Cannot pass on the input"):
        pipe.unlink(missing_ok=True)
        os.mkfifo(pipe, 0o600)
        # A process, so that the input goes on flowing if we do not wait.
        feeder = subprocess.Popen(
            [*_FEED, pipe], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
    verb.stdin, is_needed = str(pipe), False
    try:
        status = _call(verb, as_json)
        is_needed = verb.seconds_to_wait() == 0
        return status
    finally:
        if not is_needed:
            feeder.kill()
            feeder.wait()
            pipe.unlink(missing_ok=True)


def _call(verb: OpenPopup, as_json: bool) -> int:
    if as_json or not verb.capture_stdout:
        return remote.call_and_print(verb, as_json)
    result = remote.call(verb)
    sys.stdout.buffer.write(result.stdout_bytes or (result.stdout or "").encode())
    if remark := result.remark():
        click.echo(remark, err=True)
    return result.status()


def _has_input() -> bool:
    """Neither a terminal nor /dev/null is meant for the popup."""
    with suppress(OSError):
        return not stat.S_ISCHR(os.fstat(0).st_mode)
    return False


popup = remote.command_for("popup", OpenPopup)
popup.callback = _run
