"""Finding the processes that a test has started, while they change under our eyes."""

import os
import subprocess
import sys

import psutil

from tuios_py.harness.process import find_processes, has_variable

DAEMONIZE = """
import os
print(flush=True)
input()
if not os.fork():
    print(os.getpid(), flush=True)
    os.read(0, 1)
"""


def test_a_program_that_becomes_a_daemon_during_the_search_is_found(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", DAEMONIZE],
        env={**os.environ, "MARK": str(tmp_path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
    ) as starter:
        starter.stdout.readline()

        def marked(process):
            if process.pid == starter.pid:
                starter.stdin.write(b"\n")
                starter.wait()
            return has_variable(process, "MARK", str(tmp_path))

        assert [each.pid for each in find_processes(marked)] == [int(starter.stdout.readline())]


class InExec(psutil.Process):
    """What Linux shows until a new program is loaded. A real exec cannot be held still there."""

    looks = 0

    def is_loaded(self):
        self.looks += 1
        return self.looks > 5

    def environ(self):
        return {"MARK": "ours"} if self.is_loaded() else {}

    def cmdline(self):
        return ["program"] if self.is_loaded() else []


def test_a_marker_is_found_in_the_middle_of_an_exec():
    assert has_variable(InExec(), "MARK", "ours")
