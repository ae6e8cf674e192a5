"""Take real agents through a question, a turn and a reboot: make real-agents

Each runs with an empty environment and a scratch home, in a network namespace that has only
loopback. The folder that is named holds their commands.
"""

import argparse
import json
import os
import socket
import sys
import threading
from pathlib import Path

from tuios_py.e2e.sandbox import Sandbox

from tools.real_agents import model
from tools.real_agents.setups import setups
from tuios_py.harness import WaitTimeout

EXPECTED = ["working", "needs_input", "working", "done", "idle", "working", "done"]


class Trial:
    def __init__(self, box, name, url, screens):
        self.box, self.name, self.screens = box, name, screens
        self.setup = setups(url, box.cwd)[name]
        box.env |= self.setup.variables
        for path, text in self.setup.files.items():
            box.write(box.root / path, text)

    def text(self):
        return self.box.call("capture-pane")["content"]

    def shows(self, text):
        """However it is wrapped."""
        wanted = "".join(text.split())
        self.box.wait_until(lambda: wanted in "".join(self.text().split()), repr(text))

    def reach(self, state, label=""):
        self.box.wait_until(lambda: self.box.call("get-agent-state")["state"] == state, state)
        if label and self.screens:
            title = self.box.call("explain-agent-screen")["title"]
            screen = {"harness": self.setup.harness, "title": title, "text": self.text()}
            (self.screens / f"{self.name}.{label}.json").write_text(json.dumps(screen))

    def enter(self, text):
        self.box.call("send-text", text=text)
        self.shows(text[-12:])
        self.box.call("wait-for", condition="window-idle", idle=300)
        self.box.call("send-keys", window="0", keys="enter")

    def start(self, cols):
        self.box.run("new", "-d", "main")
        self.box.call("set-layout", tiling=False)
        self.box.call("resize", width=cols + 2, height=23)
        self.enter(self.setup.command)
        self.shows(self.setup.ready)
        self.reach("idle", "start")

    def converse(self):
        """Returns the states that it went through."""
        with socket.socket(socket.AF_UNIX) as events:
            events.connect(str(self.box.socket))
            events.sendall(b'{"verb":"subscribe","params":{"types":["agent-state"]}}\n')
            self.enter("please-act")
            self.reach("working", "working")
            self.reach("needs_input", "asking")
            (item,) = self.box.wait_until(self.answerable, "a question with choices")
            print(f"  asks {item['message']!r}: {item['choices']}")
            self.box.call("answer-agent", token=item["token"], choice=1)
            self.box.wait_until((self.box.cwd / "made.txt").exists, "the file")
            self.reach("done", "finished")
            self.enter("please-prose")
            self.shows("y/N")
            self.reach("done", "prose")
            print(f"  ends by {self.box.call('get-agent-state')['source']}")
            lines = events.recv(1 << 20).splitlines()[1:]
        states = [json.loads(line)["state"] for line in lines]
        return [state for at, state in enumerate(states) if states[at - 1 : at] != [state]]

    def answerable(self):
        return [item for item in self.box.call("list-inbox")["items"] if item["choices"]]

    def reboot(self):
        last = self.box.call("get-conversation")
        saved = self.box.saved.glob
        self.box.wait_until(
            lambda: any(last["conversation_id"] in f.read_text() for f in saved("*/session.json"))
        )
        self.box.cut_power()
        self.box.run("start-server")
        self.shows("tuios resume-agent")
        self.enter("clear; cd /; tuios resume-agent")
        print(f"  resumes by {' '.join(last['command'][-6:])}")
        self.box.wait_until(lambda: "[restored]" not in self.text())
        self.shows(self.setup.resumed if last["conversation_id"] else self.setup.resumed_without_id)


def run(name, url, options):
    print(name, "with hooks" if options.hooks else "with no setup", flush=True)
    with Sandbox(timeout=150) as box:
        trial = Trial(box, name, url, options.screens)
        try:
            if options.hooks:
                box.run("integration", "install", trial.setup.harness)
                trial.setup = trial.setup._replace(
                    command=trial.setup.command + trial.setup.trusting
                )
            trial.start(options.cols)
            states = trial.converse()
            print(f"  {' '.join(states)}")
            trial.reboot()
        except WaitTimeout as error:
            print(f"  FAILED: {error}\n{box.run('explain-agent-screen').stdout}")
            return False
    # aider writes the file at once, with no more work to show.
    return states in (EXPECTED, EXPECTED[:2] + EXPECTED[3:])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=list(setups("", "")))
    parser.add_argument("--hooks", action="store_true", help="install each one's integration")
    parser.add_argument("--cols", type=int, default=78, help="the width of its pane")
    parser.add_argument("--screens", type=Path, help="keep the screens in this folder")
    options = parser.parse_args()
    if "IN_NAMESPACE" not in os.environ:
        path = f"PATH={options.folder.absolute()}:/usr/bin:/bin"
        again = [
            "env",
            "-i",
            "IN_NAMESPACE=1",
            path,
            sys.executable,
            "-m",
            __package__,
            *sys.argv[1:],
        ]
        script = 'PATH=$PATH:/usr/sbin; ip link set lo up && exec "$@"'
        os.execvp("unshare", ["unshare", "-rn", "sh", "-c", script, "sh", *again])
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    server = model.server()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    failed = [name for name in options.names if not run(name, url, options)]
    sys.exit(f"Failed: {' '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
