"""`tuios --skill`: a guide for a coding agent that finds itself in a pane."""

from tuios_py.cli import remote

_GUIDE = """\
---
name: tuios
description: Open, drive and read panes of the tuios terminal window manager. \
Use it when TUIOS_ENV is 1.
---

# Driving tuios

Inside a pane, commands are about that pane and its session. Name others with `-w` and `-s`.
Add `--json` for a result to parse. Status 1 is a failure, and 3 means that no daemon runs.

Run a command where the user can watch it, and get its output and status:

    tuios run --timeout 5m -- make test

Start something that keeps running, and wait for it instead of sleeping:

    tuios new-window --no-focus server -- python3 -m http.server
    tuios wait-for window-output -w server --pattern 'Serving HTTP'
    tuios capture-pane -w server --lines 20
    tuios send-keys -w server ctrl+c

Each attached terminal is a client, with its own workspace and focus. A command acts on the one
used last, or on `--client ID` from `tuios list-clients`. Leave the user's focus where it is,
and tell them things in the dock:

    tuios show-message 'The server is up.'

Find text in every pane, or list the commands that a shell has run:

    tuios search 'error|FAILED'
    tuios list-commands -w 0

Say what you are doing. The user sees it in the title, and is alerted when you need them:

    tuios set-agent-state working
    tuios set-agent-state needs_input -m 'May I push?'
    tuios set-agent-state done

`tuios list-inbox` shows which other agents wait, and `tuios mcp` serves these commands as tools.

From Python, `tuios_py.client.Client()` has the same commands as methods, such as `new_window`.

# Commands

Each has `--help`.
"""


def guide() -> str:
    summaries = (f"- `tuios {name}`: {verb.summary()}" for name, verb in remote.commands())
    return "\n".join([_GUIDE, *summaries])
