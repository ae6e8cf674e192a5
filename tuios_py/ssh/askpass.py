"""Answers ssh's questions: from the user the first time, and from memory when reconnecting.

ssh runs a script as its SSH_ASKPASS, which brings the question here through a socket in a private
folder. So no answer is ever in a file, a variable or an argument.
"""

import asyncio
import os
import re
import shlex
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

from tuios_py.config import paths
from tuios_py.errors import TuiosError
from tuios_py.ssh.prompts import ask
from tuios_py.ssh.transport import Transport
from tuios_py.ssh.wording import plain
from tuios_py.wording import printable

_HELPER = r"""
import os, socket, sys
tuios = socket.socket(socket.AF_UNIX)
tuios.connect(sys.argv[1])
kind = os.environ.get("SSH_ASKPASS_PROMPT", "")
tuios.sendall(os.fsencode(f"{os.getppid()}\n{kind}\n{sys.argv[2]}"))
tuios.shutdown(socket.SHUT_WR)
answer = tuios.makefile("rb").read()
sys.stdout.buffer.write(answer)
sys.exit(not answer)
"""
# With our folder and the socket's name added, a longer path would not fit into sockaddr_un.
_LONGEST_FOLDER = 70

_PASSPHRASE = re.compile(r"Enter passphrase for key ")
# Not a one-time code, which is spent, nor a PIN: a wrong one, repeated, would lock the device.
_PASSWORD = re.compile(r"(^|'s |\) )password( for \S+)?:$", re.IGNORECASE)
_YES_OR_NO = re.compile(r"\(yes/no\S*\)[?:]$|^Please type 'yes'")


class Askpass:
    def __init__(self) -> None:
        self.failure: TuiosError | None = None  # why we ended the latest login
        self._remembered: dict[tuple[str, int], str] = {}
        # Which ssh processes have asked each question in this login. A jump host has its own.
        self._askers: dict[str, list[str]] = {}

    @asynccontextmanager
    async def serving(
        self, ssh: Transport, deadline: asyncio.Timeout | None
    ) -> AsyncIterator[dict[str, str]]:
        """Yields ssh's variables. The user is asked only if there is a `deadline` to stop."""
        self.failure = None
        self._askers.clear()
        wants_own = os.environ.get("SSH_ASKPASS_REQUIRE") in ("prefer", "force")
        if wants_own and os.environ.get("SSH_ASKPASS"):
            yield {}
            return
        questions: asyncio.Queue[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = (
            asyncio.Queue()
        )

        async def answer_each() -> None:
            while True:
                reader, writer = await questions.get()
                with closing(writer), suppress(OSError, ValueError):
                    asker, kind, question = os.fsdecode(await reader.read()).split("\n", 2)
                    ssh.show_messages()
                    answer = await self._answer(asker, kind, question.strip(), deadline)
                    if self.failure:
                        ssh.close()  # or it would go on to try an empty password
                    else:
                        writer.write(os.fsencode(answer) + b"\n")

        # Rather than /tmp, where a hardened system lets no program run.
        runtime = paths.runtime_folder()
        parent = runtime if len(bytes(runtime)) <= _LONGEST_FOLDER else "/tmp"
        with tempfile.TemporaryDirectory(prefix="tuios-", dir=parent) as folder:
            script, address = Path(folder, "askpass"), f"{folder}/socket"
            helper = shlex.join([sys.executable, "-I", "-S", "-c", _HELPER, address])
            script.write_bytes(os.fsencode(f'#!/bin/sh\nexec {helper} "$1"\n'))
            script.chmod(0o700)
            server = await asyncio.start_unix_server(
                lambda *ends: questions.put_nowait(ends), address
            )
            answering = asyncio.create_task(answer_each())
            try:
                yield {"SSH_ASKPASS": str(script), "SSH_ASKPASS_REQUIRE": "force"}
            finally:
                server.close()
                answering.cancel()
                # A question that is still open puts the terminal back first.
                await asyncio.wait([answering])

    async def _answer(
        self, asker: str, kind: str, question: str, deadline: asyncio.Timeout | None
    ) -> str:
        askers = self._askers.setdefault(question, [])
        if not (is_repeated := asker in askers):
            askers.append(asker)
        is_passphrase = _PASSPHRASE.match(question)
        # A passphrase stays on this machine, but one host must not get another's password.
        key = (question, 0 if is_passphrase else askers.index(asker))
        if key in self._remembered and not is_repeated:
            return self._remembered[key]
        if deadline:
            answer = await _ask_user(kind, question, deadline)
            if is_passphrase or _PASSWORD.search(question):
                self._remembered[key] = answer
            return answer
        if kind != "none" and not is_passphrase:
            unanswered = f"To reconnect, ssh needs an answer to: {plain(question)}"
            problem = "The password was refused." if is_repeated else unanswered
            self.failure = TuiosError(problem, "Attach again.")
        return ""  # as a passphrase, this makes ssh go on to the next key


async def _ask_user(kind: str, question: str, deadline: asyncio.Timeout) -> str:
    shown = "\n".join(printable(line, "") for line in question.splitlines())
    if kind == "none":  # such as "touch your key"
        print(shown, file=sys.stderr)
        return ""
    clock = asyncio.get_running_loop().time
    seconds_left = (deadline.when() or 0) - clock()
    deadline.reschedule(None)
    if kind == "confirm" or _YES_OR_NO.search(question):
        answer = (await ask(f"{shown} (yes/no)" if kind else shown)).strip()
        answer = {"y": "yes", "n": "no", "": "no"}.get(answer.lower(), answer)
    else:
        answer = await ask(shown, secret=True)
    deadline.reschedule(clock() + seconds_left)
    return answer
