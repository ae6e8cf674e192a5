"""The two servers. Ids differ between them, so the campaign numbers them in order of appearance."""

import io
import os
import re
import subprocess
from contextlib import closing, contextmanager
from itertools import count
from typing import NamedTuple

from tuios_py.e2e.sandbox import Sandbox

from tuios_py.commands.verbs.buffers import DeleteBuffer
from tuios_py.config import paths
from tuios_py.errors import TuiosError
from tuios_py.protocol.launch import connect
from tuios_py.tmux.call import Streams
from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.main import run
from tuios_py.tmux.server import Server

# No pane ever runs a shell. What is typed is echoed by the kernel, in a sure order.
PROGRAM = ("sleep", "600")
# With one line between tiles, as tmux has, every size can be compared.
_OUR_CONFIG = "[appearance]\nshared_borders = true\n"
_THEIR_CONFIG = """
set -g base-index 1
set -g update-environment ''
set -g automatic-rename-format sleep
set -g history-limit 10000
"""
_FIELDS = {
    "session": "session_id",
    "session_name": "session_name",
    "window": "window_id",
    "index": "window_index",
    "name": "window_name",
    "is_current": "window_active",
    "was_current": "window_last_flag",
    "zoomed": "window_zoomed_flag",
    "id": "pane_id",
    "number": "pane_index",
    "is_active": "pane_active",
    "was_active": "pane_last",
    "marked": "pane_marked",
    "title": "pane_title",
    "left": "pane_left",
    "top": "pane_top",
    "width": "pane_width",
    "height": "pane_height",
}
Row = NamedTuple("Row", [(name, str) for name in _FIELDS])
_LISTING = ["list-panes", "-a", "-F", "␞" + "␟".join(f"#{{{each}}}" for each in _FIELDS.values())]
_ID = re.compile(r"[%@$]\d+|(?<=buffer)\d+")
# Times, the memory that history takes, and ids without their mark.
_UNCOMPARABLE = re.compile(r" \(created [^)]*\)|, \d+ bytes(?=\])|\[layout \S*\]|on /\S+")


class Step(NamedTuple):
    words: tuple[str, ...]
    inside: str = ""
    """The pane that calls, if any."""


class Reply(NamedTuple):
    status: int
    output: str
    errors: str


class Subject:
    def begin(self):
        self._real, self._ours, self._counts = {}, {}, {mark: count() for mark in "%@$0"}

    def step(self, step):
        """Returns the reply, and every pane afterwards."""
        reply, listing = self.call_and_list([*map(self.real, step.words)], self.real(step.inside))
        rows = self._read(listing)
        self._learn(re.findall(r"(?<=buffer)\d+", reply.output))
        text = (self.numbered(_UNCOMPARABLE.sub("", each)) for each in reply[1:])
        return Reply(reply.status, *text), rows

    def call_and_list(self, words, inside):
        return self.call(words, inside), self.call(_LISTING).output

    def ask(self, *words):
        return self.call([*map(self.real, words)]).output

    def rows_after(self, words):
        return self._read(self.ask(*words, *_LISTING))

    def _read(self, listing):
        self._learn(re.findall(r"(?<=[␞␟])[%@$]\d+", listing))
        return [Row(*line[1:].split("␟")) for line in self.numbered(listing).splitlines()]

    def real(self, word):
        """One that was never given out becomes one that neither server has."""
        return _ID.sub(lambda it: self._real.get(it[0], it[0] + "9999999"), word)

    def numbered(self, text):
        def replace(found):
            unknown = (
                found[0].removesuffix("9999999") if "9999999" in found[0] else found[0][0] + "?"
            )
            return self._ours.get(found[0], unknown)

        return _ID.sub(replace, text)

    def _learn(self, ids):
        for id in sorted(set(ids) - self._ours.keys(), key=lambda id: int(id.lstrip("%@$"))):
            mark = id.rstrip("0123456789")
            self._ours[id] = f"{mark}{next(self._counts[mark or '0'])}"
            self._real[self._ours[id]] = id


class Tuios(Subject):
    """The translation runs in this process, which saves starting Python for each command."""

    def begin(self):
        super().begin()
        self.call(["start-server", ";", "kill-server"])
        with connect() as daemon:
            daemon.call(DeleteBuffer(all=True))

    def recent_panes(self, window):
        """Starting with the active one."""
        with closing(Server(connect())) as server:
            panes = server.state.windows[self.real(window)].recent
        return [self.numbered(pane.id) for pane in panes]

    def call(self, words, inside=""):
        streams = Streams(io.BytesIO(), io.BytesIO(), io.BytesIO())
        try:
            status, _ = run(words, {**os.environ, "TMUX_PANE": inside}, streams)
        except (TmuxError, TuiosError) as error:
            return Reply(1, "", f"{error}\n")
        return Reply(status, *(each.getvalue().decode() for each in streams[1:]))


class Tmux(Subject):
    """A server for each sequence, since nothing else makes it forget everything."""

    def __init__(self, program, box):
        self._program, self._box, self._servers = program, box, count()
        self._config = box.write("tmux.conf", _THEIR_CONFIG)
        self._socket = None

    def begin(self):
        super().begin()
        if self._socket:
            self.call(["kill-server"])
            self._socket.unlink(missing_ok=True)
        self._socket = self._box.root / f"tmux-{next(self._servers)}"

    def call_and_list(self, words, inside):
        """In one call where that is sure to change nothing, since each costs a process."""
        if any(word.startswith("kill") for word in words) or words[-1].startswith("-"):
            return super().call_and_list(words, inside)
        reply = self.call([*words, ";", *_LISTING], inside)
        output, mark, listing = reply.output.partition("␞")
        return reply._replace(output=output), mark + listing or self.call(_LISTING).output

    def call(self, words, inside=""):
        done = subprocess.run(
            [self._program, "-u", "-f", self._config, "-S", self._socket, *words],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, "TMUX_PANE": inside},
            timeout=60,
        )
        return Reply(done.returncode, done.stdout, done.stderr)


@contextmanager
def both(tmux):
    """In a sandbox, whose variables and folder this process has meanwhile."""
    before, folder = dict(os.environ), os.getcwd()  # noqa: PTH109
    with Sandbox() as box:
        # A private daemon saves nothing, which would take most of the time.
        box.env |= {paths.PRIVATE_RUNTIME: str(box.socket.parent), "SHELL": "/bin/false"}
        box.write(box.root / "config" / "tuios" / "config.toml", _OUR_CONFIG)
        os.environ.clear()
        os.environ.update(box.env)
        os.chdir(box.cwd)
        try:
            yield Tuios(), Tmux(tmux, box)
        finally:
            os.chdir(folder)
            os.environ.clear()
            os.environ.update(before)
