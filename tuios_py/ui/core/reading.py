"""The frontend's small part in copy mode and hints, whose keys the daemon interprets.

They get their keys as a pane does, in terminal mode. One that is entered from window mode
borrows terminal mode, and gives it back when the daemon says so.
"""

from collections.abc import Sequence

from tuios_py.commands.verbs.server import Hello
from tuios_py.config.keymap import Table
from tuios_py.protocol.frames import KeysReturned, KeysTaken
from tuios_py.ui.core.frontend import Frontend

_MAY_END_COPY_MODE = {"q", "esc", "i", "enter", "ctrl+c"}


def follow(frontend: Frontend, message: KeysTaken | KeysReturned) -> None:
    state = frontend.state
    state.keys_are_taken = isinstance(message, KeysTaken)
    was_borrowed = state.borrowed_for is not None
    if isinstance(message, KeysReturned):
        if was_borrowed and not message.start_typing:
            frontend.set_mode(Table.WINDOW)
        state.borrowed_for = None
    elif was_borrowed or state.mode is Table.WINDOW:
        frontend.set_mode(Table.TERMINAL)
        state.borrowed_for = message.window


def after_key(frontend: Frontend, chords: Sequence[str]) -> None:
    """If a key may have brought window mode back, those behind it wait to find out."""
    state = frontend.state
    if state.borrowed_for and state.borrowed_for == state.focus:
        reading = state.focused_status.reading
        if not reading or reading.is_hints or _MAY_END_COPY_MODE.intersection(chords):
            frontend.attempt(lambda: _caught_up(frontend))


async def _caught_up(frontend: Frontend) -> None:
    """The daemon answers only after whatever it had to say about earlier messages."""
    await frontend.link.call(Hello())
