"""The commands that type into a pane, or read it."""

import re
from collections.abc import Iterator
from itertools import groupby

from tuios_py.commands.verbs.panes import CapturePane, PipePane, SendKeys, SendText
from tuios_py.tmux.call import Call, handles
from tuios_py.tmux.errors import TmuxError, Unsupported
from tuios_py.tmux.keys import chord_of
from tuios_py.tmux.model import Pane
from tuios_py.tmux.syntax import Command, integer, number

_FARTHEST = 1 << 31
_KEYS_A_CALL = 100


@handles("send-keys", "send-prefix", but="KMR2")
def send_keys(call: Call, command: Command) -> None:
    pane = call.pane(command)
    times = number(call.expand(command.get("N") or "1", pane), "repeat count", 1, 100_000)
    if "X" in command or "copy" in pane.state.modes:
        _send_to_copy_mode(call, command, pane, times)
        return
    words = [_read(call, command, word, pane) for word in command.arguments] * times
    if command.name == "send-prefix":
        words = [(True, pane.session.state.leader)]
    is_broadcast = "broadcast" in pane.state.modes and not pane.window.state.zoomed
    peers = [each for each in pane.window.panes if is_broadcast and "broadcast" in each.state.modes]
    for each in peers or [pane]:
        for verb in [] if each.is_dead else _verbs(each, words):
            call.do(verb)


def _read(call: Call, command: Command, word: str, pane: Pane) -> tuple[bool, str]:
    """Whether it is a chord, and that chord or else the text."""
    if "H" in command:
        is_byte = re.fullmatch("(0x)?[0-9a-fA-F]{1,2}", word)
        return False, bytes([int(word, 16)] if is_byte else []).decode(errors="surrogateescape")
    word = call.expand(word, pane) if "F" in command else word
    chord = None if "l" in command else chord_of(word)
    if chord is None or len(chord) == 1:
        return False, chord or word
    return True, chord


def _verbs(pane: Pane, words: list[tuple[bool, str]]) -> Iterator[SendKeys | SendText]:
    for is_chord, group in groupby(words, lambda word: word[0]):
        run = [text for _, text in group]
        if is_chord:
            chords = [re.sub(r"\+,\Z", "+comma", chord) for chord in run]
            for start in range(0, len(chords), _KEYS_A_CALL):
                yield SendKeys(**pane.address, keys=" ".join(chords[start : start + _KEYS_A_CALL]))
        else:
            try:
                text = "".join(run).encode(errors="surrogateescape").decode()
            except UnicodeError:
                raise Unsupported("typing bytes that are not UTF-8") from None
            yield SendText(**pane.address, text=text)


def _send_to_copy_mode(call: Call, command: Command, pane: Pane, times: int) -> None:
    from tuios_py.commands.verbs.copying import CopyKeys
    from tuios_py.tmux.copy_mode import copy_keys

    if "copy" not in pane.state.modes:
        raise TmuxError("not in a mode")
    if "X" in command:
        action, text, *_ = [*command.arguments, None, None]
        if text and "pipe" in (action or ""):
            raise Unsupported(f"{action} with a command")
        keys = copy_keys(action, text) if action else []
    else:
        words = [_read(call, command, word, pane) for word in command.arguments]
        keys = [key for is_chord, text in words for key in ([text] if is_chord else text)]
    if keys:
        call.do(CopyKeys(**pane.address, keys=[*(str(times) if times > 1 else ""), *keys]))


@handles("copy-mode", but="dMsS")
def copy_mode(call: Call, command: Command) -> None:
    from tuios_py.commands.verbs.copying import CopyKeys, EnterCopyMode

    pane = call.pane(command)
    if "q" not in command:
        call.do(EnterCopyMode(**pane.address))
        if "u" in command:
            call.do(CopyKeys(**pane.address, keys=["pgup"]))
    elif "copy" in pane.state.modes:
        # The first ends a search that is being typed, if there is one.
        call.do(CopyKeys(**pane.address, keys=["ctrl+c", "ctrl+c"]))


@handles("capture-pane", but="aCMNP")
def capture_pane(call: Call, command: Command) -> None:
    pane = call.pane(command)

    def row(flag: str, dash: int | None) -> int | None:
        given = call.expand(command.get(flag) or "", pane)
        found = dash if given == "-" else integer(given)
        return found if found is None or abs(found) <= _FARTHEST else None

    verb = CapturePane(
        **pane.address,
        from_row=row("S", -_FARTHEST),
        to_row=row("E", None),
        styled="e" in command,
        join="J" in command,
    )
    text = call.do(verb).content
    if "p" in command:
        call.print(text)
    else:
        from tuios_py.tmux.commands.buffers import store

        store(call, text + "\n", command.get("b"))


@handles("clear-history")
def clear_history(call: Call, command: Command) -> None:
    from tuios_py.commands.verbs.history import ClearHistory

    call.do(ClearHistory(**call.pane(command).address))


@handles("pipe-pane", but="I")
def pipe_pane(call: Call, command: Command) -> None:
    pane = call.pane(command)
    if pane.is_dead:
        raise TmuxError("target pane has exited")
    script = call.expand("".join(command.arguments), pane, True)
    argv = ["/bin/sh", "-c", script] if script else []
    call.do(PipePane(**pane.address, command=argv, toggle="o" in command))
