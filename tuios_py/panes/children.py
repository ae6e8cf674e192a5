"""Starting programs on new PTYs, adopting those of an earlier daemon, and learning of their end."""

import asyncio
import os
import shlex
import termios
import tty
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct, field

from tuios_py.errors import TuiosError
from tuios_py.panes.keeper_client import KeeperClient
from tuios_py.tty_settings import WindowSize, set_control_characters
from tuios_py.wording import printable

# The termios module has this name only from Python 3.13 on.
_IUTF8 = getattr(termios, "IUTF8", 0x4000)

# Gets the exit code, or minus the number of the signal, or None if a keeper's death lost it.
OnExit = Callable[[int | None], None]


class Program(Struct, frozen=True):
    argv: Sequence[str]
    cwd: str
    environment: Mapping[str, str]
    umask: int | None = None
    control_characters: Mapping[str, int] = field(default_factory=dict)


class Child(Struct, frozen=True):
    pid: int
    master: int
    tty: str


class Children:
    """The programs that the keeper holds, by the ids of their windows."""

    def __init__(self, keeper_client: KeeperClient) -> None:
        self._keeper_client = keeper_client
        self._waiting: dict[str, OnExit] = {}
        self._pidfds: dict[str, int] = {}
        self._loop = asyncio.get_running_loop()
        keeper_client.on_exit = self._exited_if_ended
        keeper_client.on_new_keeper.append(self._watch_all)

    def __contains__(self, id: str) -> bool:
        return id in self._keeper_client.held

    def ids(self) -> list[str]:
        return [id for id, held in self._keeper_client.held.items() if held.pid]

    def start(self, id: str, program: Program, size: WindowSize, on_exit: OnExit) -> Child:
        """Start the program, unless an earlier daemon did."""
        if id not in self:
            self._spawn(id, program, size)
        self._waiting[id] = on_exit
        self._watch(id)
        held = self._keeper_client.held[id]
        return Child(held.pid, held.fds[0], held.note.decode())

    def release(self, id: str) -> None:
        """Have the keeper let go of the master. It still reaps the program, whenever that ends."""
        self._stop_waiting(id)
        self._keeper_client.drop(id)

    def discard(self, id: str) -> None:
        """Hang up on a program that no pane has adopted."""
        master = self._keeper_client.held[id].fds[0]
        self.release(id)
        os.close(master)

    def status(self, id: str) -> int | None:
        return self._keeper_client.held[id].status

    def has_ended(self, id: str) -> bool:
        held = self._keeper_client.held[id]
        if held.is_child or held.status is not None:
            return held.status is not None
        # Not by its pid, which may be another's by now: a terminal ends with its first program.
        return foreground_group(held.fds[0]) is None

    def hung_up(self, id: str) -> None:
        """Nobody has this terminal open. Without a pidfd, that is all we learn of an orphan."""
        if id in self._waiting and id not in self._pidfds and self.has_ended(id):
            self._loop.call_soon(self._exited_if_ended, id)

    def _spawn(self, id: str, program: Program, size: WindowSize) -> None:
        request = (
            [os.fsencode(word) for word in program.argv],
            os.fsencode(program.cwd),
            {os.fsencode(name): os.fsencode(value) for name, value in program.environment.items()},
            program.umask,
        )
        try:
            master, slave = os.openpty()
        except OSError as error:
            raise TuiosError(f"No PTY is free: {error.strerror}.", "Close some windows.") from None
        try:
            _prepare(slave, size)
            set_control_characters(slave, program.control_characters)
            self._keeper_client.spawn(id, os.ttyname(slave).encode(), request, (master, slave))
        except BaseException:
            os.close(master)
            raise
        finally:
            os.close(slave)

    def _watch_all(self) -> None:
        for id in self._waiting:
            self._watch(id)

    def _watch(self, id: str) -> None:
        """A keeper tells only of its own children, not of those that an earlier keeper left."""
        held = self._keeper_client.held[id]
        if self.has_ended(id):
            self._loop.call_soon(self._exited_if_ended, id)
        elif not held.is_child and id not in self._pidfds and hasattr(os, "pidfd_open"):
            try:
                self._pidfds[id] = os.pidfd_open(held.pid)
            except OSError:
                self.hung_up(id)
            else:
                self._loop.add_reader(self._pidfds[id], self._exited, id)

    def _exited_if_ended(self, id: str) -> None:
        """Since the news came, another program may have been started under that id."""
        if id in self and self.has_ended(id):
            self._exited(id)

    def _exited(self, id: str) -> None:
        if on_exit := self._stop_waiting(id):
            on_exit(self.status(id))

    def _stop_waiting(self, id: str) -> OnExit | None:
        if id in self._pidfds:
            self._loop.remove_reader(self._pidfds[id])
            os.close(self._pidfds.pop(id))
        return self._waiting.pop(id, None)


def cannot_start(program: str, cause: Exception | str) -> TuiosError:
    reason = cause.strerror if isinstance(cause, OSError) else cause
    advice = "Check its name and PATH."
    if " " in program:
        advice = f"No shell reads a command. For one: -- sh -c {printable(shlex.quote(program))}"
    return TuiosError(f"Cannot start {program!r}: {reason}.", advice)


def foreground_group(master: int) -> int | None:
    try:
        return os.tcgetpgrp(master) or None
    except OSError:
        return None


def _prepare(slave: int, size: WindowSize) -> None:
    attributes = termios.tcgetattr(slave)
    attributes[tty.IFLAG] |= _IUTF8  # so that Backspace in cooked mode erases a whole character
    termios.tcsetattr(slave, termios.TCSANOW, attributes)
    size.apply(slave)
