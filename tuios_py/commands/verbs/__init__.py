"""Every command, declared once.

Its handler is in the module of the same name in daemon/commands/verbs. Those about tapes are in
daemon/tapes, those about a connection in daemon/net, and a client's own in ui/commands.
"""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from tuios_py.commands.groups import MODULES
from tuios_py.commands.verb import VERBS, Verb


def declared() -> Iterator[type[Verb[Any]]]:
    for module in MODULES:
        name = import_module(f"{__name__}.{module}").__name__
        yield from [verb for verb in VERBS.values() if verb.__module__ == name]
