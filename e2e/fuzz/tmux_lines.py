"""Random command lines for the tmux shim, from its tables of commands, options and formats."""

import re
import shlex
from random import Random

from tuios_py.tmux import options, variables
from tuios_py.tmux.call import SUPPORTED
from tuios_py.tmux.syntax import SIGNATURES

# These would end an iteration.
_LEFT_OUT = {"kill-server", "kill-session", "detach-client"}
# Without these flags they would start a shell, or wait for ever.
_GUARDS = {"run-shell": "-C", "if-shell": "-F", "wait-for": "-S"}
# With a delay, `run-shell` would act during a later gesture.
_FLAGS_LEFT_OUT = {"run-shell": "d"}
_OFTEN = ["split-window", "select-pane", "resize-pane", "swap-pane", "send-keys", "set-option"]
_OFTEN += ["select-layout", "new-window", "join-pane", "display-message", "display-popup"]
_NAMES = [*sorted(SUPPORTED.keys() - _LEFT_OUT), *_OFTEN * 3]

_NUMBERS = ["0", "1", "2", "5", "12", "40", "-3", "30%", "100%", "x", ""]
_TEXTS = ["one", "two", "[b]漢字", "a b", "#S", ""]
_TARGETS = [".0", ".1", ".2", ".+", ".-", ":", ":1", ":2", ":+", ":$", "!", "{left}", "{marked}"]
_TARGETS += ["%3", "%4", "@1", "agents:", "session-0:1.1", "one", ":99", ""]
_FORMATS = ["#{%s}", "#{=3:%s}", "#{?%s,a,#P}", "#{P:#{%s} }", "#{e|/:7,#{%s}}", "#{t:%s}", "#{%s"]
_FORMATS += ["#{s/./漢/:%s}", "#{p-9:%s}", "#{m/r:[,#{%s}}", "#{W:#{E:%s}}"]
_KEYS = ["hello", "漢字", "Enter", "F5", "F6", "C-F5", "M-F6", "C-c", "Up", "41", "page-up"]
_COMMANDS = ["split-window -h", "select-pane -t .+", "resize-pane -Z", "next-layout", "'", "no"]
_OPTIONS = [*options.OURS, *options.OBEYED] * 3 + [*options.FIXED, "status-style", "@own", "no"]
_SETTINGS = ["on", "off"] * 3 + ["top", "failed", "pane", "30x9", "#W 漢字", *_NUMBERS[:7]]
_LAYOUTS = ["tiled", "even-horizontal", "even-vertical", "main-vertical", "main-horizontal", "8,"]
# No key that the other gestures or the closing oracles rely on.
_FREE_KEYS = ["F3", "F4", "M-F2"]
_PROGRAM = [["pane"], ["one"]]
SCRIPT = "tmux.conf"

# What each argument may be, by a pattern for the command's name. Any other is text.
_ARGUMENTS = {
    "(split|new|respawn)-.*|display-popup|pipe-pane": _PROGRAM,
    "send-keys": [_KEYS] * 3,
    "resize-.*": [_NUMBERS],
    "select-layout": [_LAYOUTS],
    "(set|show)-(window-)?options?": [_OPTIONS, _SETTINGS],
    "(set|show)-environment": [["NAME"], _TEXTS],
    "(un)?bind-key": [_FREE_KEYS, _COMMANDS],
    "(load|save)-buffer": [["buffer.txt", "-", "no/such"]],
    "source-file": [[SCRIPT, "no-such"]],
    "run-shell": [_COMMANDS],
    "if-shell": [["0", "1"], _COMMANDS, _COMMANDS],
}


def random_line(random: Random) -> str:
    words = _command(random)
    while random.random() < 0.3:
        words += [";", *_command(random)]
    return shlex.join(words)


def _command(random: Random) -> list[str]:
    name = random.choice(_NAMES)
    _, template, least, most = SIGNATURES[name]
    words = [name, *_GUARDS.get(name, "").split()]
    flags = re.findall(r"(\w)(:?)", template)
    for flag, takes_value in flags:
        is_drawn = random.random() < (0.4 if flag in "ts" else min(0.3, 1.2 / len(flags)))
        if is_drawn and flag not in _FLAGS_LEFT_OUT.get(name, ""):
            words += [f"-{flag}", _value(random, flag)] if takes_value else [f"-{flag}"]
    pools = next(
        (each for pattern, each in _ARGUMENTS.items() if re.fullmatch(pattern, name)),
        [[*_TEXTS, *(_format(random) for _ in _TEXTS)]],
    )[: None if most == "*" else int(most)]
    count = len(pools) if random.random() < 0.7 else int(least)
    arguments = [random.choice(pool) for pool in pools[:count]]
    return [*words, *["--"] * bool(arguments), *arguments]


def _value(random: Random, flag: str) -> str:
    if flag in "Ff":
        return _format(random)
    if flag == "e":
        return f"NAME={random.choice(_TEXTS)}"
    return random.choice(_TARGETS if flag in "ts" else _TEXTS if flag in "bcnT" else _NUMBERS)


def _format(random: Random) -> str:
    return random.choice(_FORMATS) % random.choice(variables.NAMES)
