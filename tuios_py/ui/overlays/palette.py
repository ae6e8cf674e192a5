"""Every action and every command, by name."""

from collections.abc import Iterator

from tuios_py.commands.actions import ACTIONS, Action
from tuios_py.commands.groups import Group
from tuios_py.commands.syntax import syntax_of
from tuios_py.commands.verb import Trait
from tuios_py.commands.verbs import declared
from tuios_py.config.keymap import Table
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.state import State
from tuios_py.ui.overlays.listing import Item
from tuios_py.ui.overlays.picker import Picker

_MOST_RECENT = 5
_recent: list[Action] = []


def _through_window_mode(state: State, action: Action) -> str:
    way_in = state.keys_for(ACTIONS["enter_window_mode"])
    keys = state.keymap.keys_for(action, Table.WINDOW)
    return f"{way_in} {keys[0]}" if way_in and keys and state.mode is Table.TERMINAL else ""


def _commands() -> Iterator[tuple[Action, str]]:
    """Each with its summary. One that may want arguments opens the prompt."""
    for verb in declared():
        if verb.cli:
            syntax = syntax_of(verb)
            if Trait.QUERY in verb.traits:
                is_whole = not any(each.required for each in syntax.parameters.values())
            else:
                is_whole = (
                    syntax.parameters.keys() <= {"session", "client"} and not syntax.arguments
                )
            line = syntax.name if is_whole else f"open-overlay prompt '{syntax.name} '"
            yield Action(f"command {syntax.name}", syntax.name, line), verb.summary()


class Palette(Picker[Action]):
    VERB = "run"

    def __init__(self, frontend: Frontend) -> None:
        state, commands = frontend.state, dict(_commands())

        def item(action: Action, group: str) -> Item[Action]:
            if action in commands:
                return Item(action, action.title, commands[action], group=group, rank=1)
            keys = state.look.spelled(state.keys_for(action) or _through_window_mode(state, action))
            return Item(
                action,
                action.title,
                aside=keys,
                group=group,
                keywords=f"{action.name} {action.group}",
            )

        # A binding may have left the config since.
        _recent[:] = [each for each in _recent if each in commands or each in state.keymap.actions]
        items = [item(action, "Recent") for action in _recent]
        # The families would bury everything else.
        items += [
            item(action, "By number" if action.family else action.group)
            for action in sorted(state.keymap.actions, key=lambda each: bool(each.family))
            if action not in _recent
            and action.name != "command_palette"
            and action.group != Group.SIDEBAR
        ]
        items += [item(each, "Command line") for each in commands if each not in _recent]
        super().__init__(frontend, "Commands", items, "What do you want to do?")

    def choose(self, item: Item[Action]) -> None:
        _recent[:] = list(dict.fromkeys([item.value, *_recent]))[:_MOST_RECENT]
        self.frontend.run(item.value)
