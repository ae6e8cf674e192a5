import sys

import pytest

# It draws each screen that a test writes to its FIFO, and logs what is typed.
_FAKE = """\
import os, select, sys, tty
tty.setcbreak(0)
screens = os.open(os.environ["TUIOS_PANE_ID"], os.O_RDWR)
while True:
    for ready in select.select([0, screens], [], [])[0]:
        data = os.read(ready, 65536)
        if ready:
            os.write(1, data)
        else:
            with open("typed", "ab") as log:
                log.write(data)
"""
RULE = "─" * 40
IDLE = f"{RULE}\n❯ \n{RULE}\n  ? for shortcuts"
WORKING = f"✻ Pondering… (3s)\n{IDLE}"


class Pane:
    """The first pane of a detached session, in which a stand-in for Claude Code can run."""

    idle, working = IDLE, WORKING

    def __init__(self, box, session):
        self.box, self.session = box, session
        box.call("new-session", session=session)
        self.id = self.call("get-agent-state")["window_id"]
        self.shows("$")

    def call(self, verb, **params):
        return self.box.call(verb, session=self.session, **params)

    def type(self, text):
        self.call("send-text", text=text)

    def text(self):
        return self.call("capture-pane")["content"]

    def shows(self, text):
        self.box.wait_until(lambda: text in self.text(), repr(text))

    def status(self, *fields):
        status = self.call("get-agent-state")
        return tuple(status[name] for name in ("state", *fields))

    def reach(self, state, source=None):
        def is_there():
            now = self.status("source")
            return now == (state, source or now[1])

        self.box.wait_until(is_there, f"{state} from {source}")

    def rest(self):
        """For longer than any reading takes to be believed."""
        self.call("wait-for", condition="window-idle", idle=1300)

    def start(self, arguments="", screen=IDLE):
        self.box.write("bin/claude", f"#!{sys.executable} -S\n{_FAKE}").chmod(0o755)
        self.type(f"mkfifo {self.id}; {self.box.cwd}/bin/claude {arguments}\n")
        self.box.wait_until((self.box.cwd / self.id).is_fifo)
        self.draw(screen)
        self.box.wait_until(lambda: self.status("harness_id")[1] == "claude-code")

    def emit(self, text):
        (self.box.cwd / self.id).write_text(text)

    def draw(self, screen):
        self.emit(f"\x1b[H\x1b[2J{screen}")
        self.shows(screen.splitlines()[0].strip())

    def ask(self, command):
        options = " ❯ 1. Yes\n   2. Yes, always\n   3. No"
        self.draw(f" {command}\n Do you want to proceed?\n{options}\n Esc to cancel")

    def item(self):
        (item,) = self.box.wait_until(lambda: self.call("list-inbox")["items"], "an item")
        return item

    def typed(self):
        log = self.box.cwd / "typed"
        return log.read_text() if log.exists() else ""


@pytest.fixture
def open_pane(box):
    box.run("start-server", env={"PWD": str(box.cwd)})
    box.write(box.home / ".bashrc", (box.home / ".bashrc").read_text() + f"cd {box.cwd}\n")
    return lambda session: Pane(box, session)


@pytest.fixture
def pane(open_pane):
    return open_pane("main")
