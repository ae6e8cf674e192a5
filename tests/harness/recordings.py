"""Record real programs as a person would, and count how often their tapes fail on busy cores.

Run it as: python tests/harness/recordings.py [PROGRAM...]
"""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tuios_py.harness import Terminal

TUITEST = str(Path(sys.executable).with_name("tuitest"))
FORM = [sys.executable, str(Path(__file__).with_name("form.py"))]
# Each program, what it shows first, and then what a person does and waits to see.
SESSIONS = {
    "less": (
        ["sh", "-c", "seq 500 | less"],
        "1\n2\n",
        [("Down", "\n16\n"), ("Space", "\n31\n"), ("/ 4 2 Enter", "\n43\n"), ("G", "END")],
        "q",
    ),
    "vim": (
        # Vim erases a ruler on its last row if the terminal answers before the first paint.
        ["vim", "--clean", "-n", "--cmd", "set laststatus=2"],
        "~",
        [("i", "INSERT"), ("o n e Enter t w o", "two"), ("Esc", "2,3"), ("Up", "1,3")],
        ": q ! Enter",
    ),
    "fzf": (
        ["sh", "-c", r"printf 'apples\npears\nplums\n' | fzf -m"],
        "3/3",
        [("Up", "> pears"), ("Shift+Tab", "(1)"), ("p l u", "1/3")],
        "Enter",
    ),
    "textual": (
        FORM,
        "Quit",
        [("A n n", "Ann"), ("Tab Down Enter", "Chose pears"), ("@Save", "Stored 1 for Ann")],
        "Ctrl+q",
    ),
}


def record(name, folder, *flags):
    argv, opening, steps, ending = SESSIONS[name]
    command = [TUITEST, "record", "--snapshots", *flags, "--", *argv]
    with Terminal(command, cwd=folder, size=(60, 16), kernel_termios=True, timeout=60) as host:
        host.wait_for_text(opening)
        for keys, shown in [*steps, (ending, None)]:
            host.wait_for_stable(0.3)
            if keys.startswith("@"):
                host.get_by_text(keys[1:]).click()
            else:
                host.press(*keys.split())
            if shown:
                host.wait_for_text(shown)
        assert host.wait_for_exit().code == 0, host


def main():
    failed = False
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        names = sys.argv[1:] or [*SESSIONS]
        for name in names:
            record(name, folder, "-o", f"{name}.tape")
        for _ in range(os.cpu_count()):
            burner = stack.enter_context(subprocess.Popen(["sh", "-c", "while :; do :; done"]))
            stack.callback(burner.kill)
        for name in names:
            print(Path(folder, f"{name}.tape").read_text(), flush=True)
            replay = [TUITEST, "run", "--strict", "--repeat=50", "--jobs=4", f"{name}.tape"]
            failed |= subprocess.run(replay, cwd=folder).returncode != 0
            print(f"load average {os.getloadavg()[0]:.1f}\n", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
