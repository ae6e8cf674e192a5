import resource
import subprocess
from contextlib import suppress

import psutil
import pytest
from tuios_py.e2e.cases._steps import capture, windows

from tuios_py.saved.store import Store


class World:
    """A sandbox with one detached session, `main`."""

    def __init__(self, box):
        self.box = box
        self.store = Store(box.saved)

    def type(self, text, **target):
        self.box.call("send-text", text=f"{text}\n", **{"session": "main"} | target)

    def text(self, **target):
        return capture(self.box, scrollback=True, **{"session": "main"} | target)

    def wait_for(self, text, **target):
        self.box.wait_until(lambda: text in self.text(**target), repr(text))

    def say(self, word, **target):
        """Have a shell print `word`, which its command line does not show."""
        self.type(f"echo {word[0]}''{word[1:]}", **target)
        self.wait_for(f"{word}\n$", **target)

    def open(self, *command, **params):
        params = {"session": "main", "command": list(command)} | params
        return self.box.call("new-window", **params)["window_id"]

    def pids(self):
        return {row["window_id"]: row["pid"] for row in windows(self.box, session="main")}

    def names(self):
        return [row["name"] for row in self.box.call("list-sessions")["sessions"]]

    def describe(self):
        verbs = ("list-windows", "list-workspaces", "session-info")
        return [self.box.call(verb, session="main") for verb in verbs]

    def process(self, pid):
        """Only within the sandbox, whatever pid the daemon has reported."""
        (process,) = (each for each in self.box.processes() if each.pid == pid)
        return process

    def wait_until_ended(self, pid):
        def ended():
            try:
                return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        self.box.wait_until(ended, f"process {pid} to end")

    def start_with_file_limit(self, tuios, limit):
        if resource.getrlimit(resource.RLIMIT_NOFILE)[1] in range(2048):
            pytest.skip("the hard limit on descriptors is too low")
        command = ["sh", "-c", f'ulimit -Sn {limit}; exec "$0" start-server', tuios]
        subprocess.run(command, env=self.box.env, check=True)

    def file_limit(self):
        """That of a new pane."""
        window = self.open("sh", "-c", "ulimit -n; cat")
        limit = self.box.wait_until(lambda: self.text(window=window).strip())
        self.box.call("close-window", session="main", window=window)
        return int(limit)

    def open_many(self, count):
        self.box.timeout = 90
        for number in range(count):
            if number % 20 == 0:
                session = self.box.call("new-session")["session"]
            else:
                self.open("cat", session=session, workspace=number % 9 + 1, focus=False)

    def programs(self):
        """Of every session. Each has to be alive."""
        pids = [row["pid"] for name in self.names() for row in windows(self.box, session=name)]
        assert all(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE for pid in pids)
        return pids

    def files(self):
        contents = {}
        for path in self.box.saved.glob("*/*"):
            with suppress(FileNotFoundError, IsADirectoryError):  # a draft may be renamed meanwhile
                contents[path] = path.read_bytes()
        return contents


@pytest.fixture
def world(box):
    box.run("new", "-d", "main")
    return World(box)
