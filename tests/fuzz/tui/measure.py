"""Measure the installed tuitest against notepad.py: `make measure-fuzzer`. Exits 1 on a miss.

Arguments pick parts: bugs, sound, burst, duration.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tuios_py.harness.tape import format_tape, load_tape
from tuios_py.harness.tape.setup import Spawn

TUITEST = Path(sys.executable).with_name("tuitest")
NOTEPAD = sys.executable, "-IS", str(Path(__file__).absolute().with_name("notepad.py"))
SEEDS = range(1, 6)
KINDS = {
    "key": "crash",
    "narrow": "crash",
    "hang": "hang",
    "dirty": "dirty-terminal",
    "utf8": "replacement-char",
}


def tuitest(*args):
    return subprocess.run([TUITEST, *map(str, args)], capture_output=True, text=True)


def fuzz(flags, *bugs):
    return tuitest("fuzz", "-q", "-detect-replacement-chars", *flags.split(), "--", *NOTEPAD, *bugs)


def bugs():
    """Each bug is found and shrunk, and its tape fails with the bug and passes without."""
    for bug, kind in KINDS.items():
        for seed in SEEDS:
            corpus = Path(f"{bug}-{seed}")
            said = fuzz(f"-seed {seed} -iterations 200 -stop-on-first -corpus {corpus}", bug).stdout
            if not (path := next(corpus.glob(f"{kind}-*.tape"), None)):
                yield False, f"{bug}, seed {seed}: {said}"
                continue
            tape = load_tape(path)
            mended = [Spawn(NOTEPAD) if isinstance(each, Spawn) else each for each in tape]
            Path("mended.tape").write_text(format_tape(mended), encoding="utf-8")
            codes = [tuitest("run", each).returncode for each in (path, "mended.tape")]
            facts = ", ".join(re.findall(r"(?:FLAKY: )?reproduced \d+ of \d+|\d+ iterations", said))
            yield (
                len(tape) <= 5 and codes == [1, 0] and "FLAKY" not in said,
                f"{bug}, seed {seed}: {len(tape)} commands, {facts}, run exits {codes}",
            )


def sound():
    result = fuzz("-seed 1 -iterations 300 -max-memory-growth 2")
    yield result.returncode == 0, f"sound: {result.stdout.strip()}"


def burst():
    """Ctrl+C reaches the PTY before the program has gone raw, with every core busy."""
    tape = f"{Spawn(NOTEPAD)}\nKey {'Ctrl+c ' * 20}\nExpectExit 0\n"
    Path("burst.tape").write_text(tape, encoding="utf-8")
    spin = [sys.executable, "-c", "while True: pass"]
    spinners = [subprocess.Popen(spin) for _ in range(os.cpu_count())]
    try:
        ours = tuitest("run", "-repeat", 44, "burst.tape")
        control = tuitest("run", "-repeat", 44, "-kernel-termios", "burst.tape")
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
    yield ours.returncode == 0, f"burst: {ours.stdout.splitlines()[-1]}"
    yield control.returncode == 1, f"burst, -kernel-termios: {control.stdout.splitlines()[-1]}"


def duration():
    """The time runs out among iterations, inside a long wait, and while shrinking."""
    for bugs, flags in [([], ""), (["hang"], "-hang-after 1m"), (["hang"], "-hang-after 500ms")]:
        started = time.monotonic()
        result = fuzz(f"-seed 1 -iterations 0 -duration 5s -settle 500ms {flags}", *bugs)
        seconds = time.monotonic() - started
        yield (
            result.returncode in (0, 1) and seconds <= 5.5,
            f"duration {' '.join([*bugs, flags])}: {seconds:.2f} s",
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (bugs, sound, burst, duration)}
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in sys.argv[1:] or parts:
            for held, figure in parts[name]():
                print("ok  " if held else "MISS", figure, flush=True)
                missed |= not held
    sys.exit(missed)
