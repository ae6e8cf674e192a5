"""Every command and result as a class. Type checkers read verbs.pyi, which is generated."""

import sys

from msgspec import Struct

from tuios_py.commands.verb import Ok
from tuios_py.commands.verbs import declared

_classes = {"Ok": Ok} | {
    name: value
    for module in {verb.__module__ for verb in declared()}
    for name, value in vars(sys.modules[module]).items()
    if isinstance(value, type) and issubclass(value, Struct) and value.__module__ == module
}
globals().update(_classes)
__all__ = sorted(_classes)
