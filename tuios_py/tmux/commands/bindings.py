"""Keys that are bound while sessions run. They last as long as those sessions do."""

import tomlkit

from tuios_py.commands.verbs.options import SetOption
from tuios_py.tmux.call import Call, handles
from tuios_py.tmux.errors import Unsupported
from tuios_py.tmux.importing.bindings import Translator, key_of
from tuios_py.tmux.importing.reader import BUILT_IN, LeftOut
from tuios_py.tmux.syntax import Command


@handles("bind-key", "unbind-key", but="a")
def bind_key(call: Call, command: Command) -> None:
    for session in call.state.sessions:
        try:
            table, key = key_of(command)
            binding = Translator(session.state.leader, call.environment).binding(command)
        except LeftOut as reason:
            if str(reason) == BUILT_IN:
                continue
            raise Unsupported(f"that binding ({reason})") from None
        settings = tomlkit.inline_table()
        settings.update(binding if isinstance(binding, dict) else {"run": binding})
        value = settings.as_string() if binding else "false"
        call.do(SetOption(session=session.name, key=".".join([*table, key]), value=value))
