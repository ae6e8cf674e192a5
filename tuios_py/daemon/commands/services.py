"""The parts of a running daemon that commands work with."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from tuios_py.commands.verb import Verb
from tuios_py.commands.verbs.server import Restarted
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.observers.closed_windows import ClosedWindows
from tuios_py.daemon.observers.warnings import Warnings
from tuios_py.daemon.persistence.saver import Saver

T = TypeVar("T")
# Told of a command that is about to run. What it returns is called if that works.
Witness = Callable[[LiveSession, Verb[Any]], Callable[[], None] | None]


@dataclass
class Services:
    sessions: Sessions
    saver: Saver
    warnings: Warnings
    closed_windows: ClosedWindows
    restart: Callable[[str], Awaitable[Restarted]]
    stop_requested: asyncio.Event = field(default_factory=asyncio.Event)
    witness: Witness = lambda session, verb: None
    _features: dict[object, object] = field(default_factory=dict)

    def feature(self, kind: Callable[["Services"], T]) -> T:
        """The state of a feature that lives in a higher layer. It is made on first use."""
        if kind not in self._features:
            self._features[kind] = kind(self)
        return cast(T, self._features[kind])
