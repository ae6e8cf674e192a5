"""What a pane asks at this moment, and typing an answer to exactly that."""

import asyncio
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tuios_py.agents import rules, screens
from tuios_py.agents.screens import Choice
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.input import Key, key_for

_CONTEXT_LINES = 24
# Agents take an Enter that comes along with text for part of a paste.
_ENTER_SECONDS = 0.25
# A program that has its answer gets this long to take its question off the screen.
_REACTION_SECONDS = 2.0
_ECHO_SECONDS, _POLL_SECONDS = 5.0, 0.05
_ERASE_LINE = "ctrl+u"

_answered: WeakKeyDictionary[LiveWindow, tuple[str, float]] = WeakKeyDictionary()


class Question(NamedTuple):
    text: str
    kind: str
    choices: tuple[Choice, ...]
    takes_text: bool
    line: str
    context: list[str]
    token: str


def question_of(window: LiveWindow) -> Question | None:
    """None if there is nothing to answer. The screen is read anew, as the state lags behind it."""
    agent, watch, pane = window.agent, window.watch, window.pane
    if agent.state not in ("needs_input", "done", "errored"):
        return None
    reading, screen = watch.read_now(), watch.screen()
    context = rules.tail(screen.lines, _CONTEXT_LINES)
    words, is_in_sight = screens.essence(context), reading.state == "needs_input"
    last, until = _answered.get(window, ("", 0))
    if last == words and asyncio.get_running_loop().time() < until:
        return None
    if watch.reading.state == "needs_input" and not is_in_sight:
        return None
    text, choices = reading.question, reading.choices
    if not is_in_sight and agent.state == "needs_input":
        text, choices = screens.dialog(screen.lines)
    if watch.is_touched:  # Enter would take whichever row the user has moved to
        choices = tuple(choice for choice in choices if not choice.keys.startswith("enter"))
    # In a menu, letters are shortcuts and Enter says yes. A shell would run the text.
    is_listening = bool(pane.running()) or window.commands.is_running
    takes_text = bool(reading.line) or (is_listening and not (is_in_sight or choices))
    identity = window.id, pane.foreground_group, watch.inputs, agent.since, is_in_sight, words
    said = "" if is_in_sight else agent.message
    import hashlib  # which loads OpenSSL

    digest = hashlib.sha256(repr((identity, said, choices, takes_text)).encode()).hexdigest()
    return Question(
        (text if is_in_sight else said) or agent.message or text,
        reading.kind or agent.shown.kind,
        choices,
        takes_text,
        reading.line,
        context,
        f"{window.id[:8]}-{digest[:16]}",
    )


async def answer(window: LiveWindow, question: Question, keys: list[Key], text: str | None) -> None:
    """The first key goes out before anything is awaited, so the question still stands."""
    pane, loop = window.pane, asyncio.get_running_loop()
    _answered[window] = (screens.essence(question.context), loop.time() + _REACTION_SECONDS)
    for key in keys:
        pane.press(key)
    if text is None:
        return
    if question.line and window.watch.is_touched:
        pane.press(key_for(_ERASE_LINE))
    group, reads_keys = pane.foreground_group, not pane.reads_lines
    # A line editor echoes for itself, so with the kernel's echo the program takes single keys.
    takes_one_key = reads_keys and pane.echoes and len(text) == 1
    pane.write(text.encode())
    if takes_one_key:
        return
    if text and reads_keys:
        if question.line and question.kind != "auth" and not await _is_echoed(window, question):
            return
        await asyncio.sleep(_ENTER_SECONDS)
        # A prompt for a single key has gone on by now, and Enter would answer the next one.
        if window.has_ended or pane.foreground_group != group:
            return
        if window.watch.read_now().line != question.line:
            return
    pane.press(key_for("enter"))


async def _is_echoed(window: LiveWindow, question: Question) -> bool:
    """Only then has a slow program surely read the text."""
    for _ in range(int(_ECHO_SECONDS / _POLL_SECONDS)):
        await asyncio.sleep(_POLL_SECONDS)
        if window.has_ended or window.watch.screen(whole=False).prompt.strip() != question.line:
            return True
    return False
