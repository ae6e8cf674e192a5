"""The program under observation. It runs alone, as `python -I -S probe.py FOLDER`.

It writes what it started with to FOLDER/start. Then it prints each line of hex digits that comes
through the pipe FOLDER/orders, appends all of its input to FOLDER/input, and its size to
FOLDER/sizes.
"""

import fcntl
import json
import os
import resource
import selectors
import signal
import struct
import sys
import termios
import tty
from pathlib import Path


def size() -> tuple[int, ...]:
    return struct.unpack("4H", fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8)))


def is_open(fd: int) -> bool:
    try:
        os.fstat(fd)
    except OSError:
        return False
    return True


def starting_state() -> dict[str, object]:
    *flags, characters = termios.tcgetattr(0)
    limits = [name for name in dir(resource) if name.startswith("RLIMIT_")]
    return {
        **dict(zip(["iflag", "oflag", "cflag", "lflag", "ispeed", "ospeed"], flags, strict=True)),
        "control characters": repr(characters),
        **{f"${name}": value for name, value in os.environ.items()},
        **{name: resource.getrlimit(getattr(resource, name)) for name in limits},
        "umask": os.umask(0),
        "niceness": os.nice(0),
        "folder": str(Path.cwd()),
        "size": size(),
        "descriptors": [fd for fd in range(256) if is_open(fd)],
        "one terminal": len({os.ttyname(fd) for fd in range(3)}) == 1,
        "blocking": [os.get_blocking(fd) for fd in range(3)],
        "in the foreground": os.tcgetpgrp(0) == os.getpgrp(),
        "leads its session": os.getsid(0) == os.getpid(),
        "blocked signals": sorted(signal.pthread_sigmask(signal.SIG_BLOCK, [])),
        "ignored signals": [n for n in range(1, 32) if signal.getsignal(n) == signal.SIG_IGN],
    }


def append(file: Path, data: bytes) -> None:
    with file.open("ab") as stream:
        stream.write(data)


def main(folder: Path) -> None:
    (folder / "start").write_text(json.dumps(starting_state()))
    tty.setraw(0)
    signal.signal(signal.SIGWINCH, lambda *_: append(folder / "sizes", b"%r\n" % (size(),)))
    orders = os.fdopen(os.open(folder / "orders", os.O_RDWR), "rb", buffering=0)
    selector = selectors.DefaultSelector()
    for source in (0, orders):
        selector.register(source, selectors.EVENT_READ)
    os.write(1, b"ready")
    while True:
        for key, _ in selector.select():
            if key.fd:
                os.write(1, bytes.fromhex(orders.readline().decode()))
            elif data := os.read(0, 1 << 16):
                append(folder / "input", data)
            else:
                return


if __name__ == "__main__":
    main(Path(sys.argv[1]))
