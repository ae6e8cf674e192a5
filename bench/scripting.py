"""What one command costs a script."""

import resource
import statistics
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from tuios_py.e2e.sandbox import Sandbox

import tuios_py
from bench.subjects import Subject, Tmux, Tuios
from bench.timing import Readings

_RUNS = 25
# What pip writes for a command.
SCRIPT = "import re, sys; from tuios_py.cli.start import main; sys.exit(main())"


def send_text(subject: Subject) -> Readings:
    if not isinstance(subject, Tmux | Tuios):
        return
    with subject.attached() as run:
        box = run.box
        python = plain_python(box)
        command = [python, "-c", SCRIPT, "send-text", " "]
        if isinstance(subject, Tmux):
            command = ["tmux", "-S", f"{box.root}/tmux", "send-keys", "-l", " "]
        pairs = [
            (_cpu_ms(box, command), _cpu_ms(box, [python, "-c", "pass"])) for _ in range(_RUNS)
        ]
        as_tmux = [python, "-c", SCRIPT, "tmux", "send-keys", "-l", " "]
        shimmed = [_cpu_ms(box, as_tmux) for _ in range(_RUNS * isinstance(subject, Tuios))]
    sending, starting = map(statistics.median, zip(*pairs, strict=True))
    yield "send text, CPU ms", sending
    yield "send text, times `python -c pass`", sending / starting
    if shimmed:
        yield "send text through the tmux shim, CPU ms", statistics.median(shimmed)


def plain_python(box: Sandbox) -> str:
    """An editable install doubles the time of `python -c pass`, which would flatter us."""
    folder = box.root / "venv"
    venv.create(folder, symlinks=True)
    packages = folder / "lib" / "python{}.{}".format(*sys.version_info) / "site-packages"
    ours = Path(tuios_py.__file__).parents[1]
    (packages / "tuios.pth").write_text(f"{ours}\n{sysconfig.get_path('purelib')}\n")
    return str(folder / "bin" / "python")


def _cpu_ms(box: Sandbox, command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, env=box.env, cwd=box.cwd, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000
