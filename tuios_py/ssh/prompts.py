"""Questions to the user while logging in, before the frontend has taken the terminal."""

import asyncio
import os
import sys
import termios
import tty

_IN = 0
_LONGEST_LINE = 4096


async def ask(question: str, secret: bool = False) -> str:
    """Not `input` or `getpass`, which Ctrl+C cannot end while an event loop runs."""
    loop = asyncio.get_running_loop()
    before, during = termios.tcgetattr(_IN), termios.tcgetattr(_IN)
    if secret:
        during[tty.LFLAG] = during[tty.LFLAG] & ~termios.ECHO | termios.ECHONL
    # What was typed before the question is not its answer.
    termios.tcsetattr(_IN, termios.TCSAFLUSH, during)
    print(f"{question} ", end="", file=sys.stderr, flush=True)
    typed = asyncio.Event()
    loop.add_reader(_IN, typed.set)
    try:
        await typed.wait()
        return os.fsdecode(os.read(_IN, _LONGEST_LINE)).removesuffix("\n")
    finally:
        loop.remove_reader(_IN)
        termios.tcsetattr(_IN, termios.TCSANOW, before)
