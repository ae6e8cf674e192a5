"""Every action, by name."""

from tuios_py.commands.actions import ACTIONS, Command
from tuios_py.config.keymap import Table
from tuios_py.protocol.messages import Act
from tuios_py.ui.core.frontend import Frontend, action
from tuios_py.ui.drawing.state import State
from tuios_py.ui.overlays.listing import Item
from tuios_py.ui.overlays.picker import Picker

_MOST_RECENT = 5
_recent: list[Command] = []


@action("command_palette")
def command_palette(frontend: Frontend, act: Act) -> None:
    frontend.open(Palette(frontend))


def _through_window_mode(state: State, command: Command) -> str:
    way_in = state.keys_for(Command("enter_window_mode"))
    keys = state.keymap.keys_for(command, Table.WINDOW)
    return f"{way_in} {keys[0]}" if way_in and keys and state.mode is Table.TERMINAL else ""


class Palette(Picker[Command]):
    VERB = "run"

    def __init__(self, frontend: Frontend) -> None:
        state = frontend.state

        def item(command: Command, group: str) -> Item[Command]:
            keys = state.look.spelled(
                state.keys_for(command) or _through_window_mode(state, command)
            )
            keywords = f"{command.action} {ACTIONS[command.action].group}"
            return Item(command, command.summary, aside=keys, group=group, keywords=keywords)

        items = [item(command, "Recent") for command in _recent]
        # The families would bury everything else.
        items += [
            item(command, "By number" if each.count else each.group)
            for each in sorted(ACTIONS.values(), key=lambda each: bool(each.count))
            for command in each.commands
            if command not in _recent and each.name != "command_palette"
        ]
        super().__init__(frontend, "Commands", items, "What do you want to do?")

    def choose(self, item: Item[Command]) -> None:
        _recent[:] = list(dict.fromkeys([item.value, *_recent]))[:_MOST_RECENT]
        self.frontend.run(item.value)
