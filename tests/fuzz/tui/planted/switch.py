"""The command line of a network switch, with a mode inside each mode. It only knows its own words.

The bug: configure, interface, security, sticky, and then show, which sorts an address that has
not been learnt yet among those that have.
"""

import contextlib
import sys

from prompt_toolkit import PromptSession
from prompt_toolkit.shortcuts import clear

SOUND = "--sound" in sys.argv
addresses = ["0a:1b", "0c:2d"]


def sticky():
    addresses.append(None)
    return "The next address will be remembered."


def show_addresses():
    return " ".join(sorted(filter(None, addresses) if SOUND else addresses))


# A command is a mode, a function or a plain answer.
COMMANDS = {
    "status": "All ports are up.",
    "version": "Firmware 4.2",
    "diagnose": {"cables": "No faults were found.", "fans": "Both are turning."},
    "configure": {
        "banner": "The greeting was reset.",
        "routing": {"static": "One default route.", "flush": "The cache is empty."},
        "interface": {
            "shutdown": "The port is down.",
            "duplex": "Full duplex was negotiated.",
            "security": {
                "restrict": "Strangers will be dropped.",
                "sticky": sticky,
                "show": show_addresses,
            },
        },
    },
}


def main():
    session, modes = PromptSession(), [("switch", COMMANDS)]
    while modes:
        commands = modes[-1][1]
        path = "/".join(name for name, _ in modes)
        word = session.prompt(f"{path}> ", bottom_toolbar="Type help for a list").strip()
        command = commands.get(word)
        if word == "exit":
            modes.pop()
        elif word == "help":
            print("Commands:", ", ".join([*commands, "exit"]))
        elif isinstance(command, dict):
            clear()
            modes.append((word, command))
        elif command:
            print(command() if callable(command) else command)
        elif word:
            print("Unknown command.")


with contextlib.suppress(EOFError, KeyboardInterrupt):
    main()
