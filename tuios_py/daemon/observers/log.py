"""The daemon's log. It always tells of start, stop and faults, and of traffic by its level."""

import logging
import logging.handlers
import os

import msgspec

from tuios_py.commands.events import EventType
from tuios_py.config import paths
from tuios_py.config.options import OPTIONS
from tuios_py.config.settings import load_settings
from tuios_py.daemon.core.events import Events

_LOG_BYTES = 1024 * 1024
_LEVELS = list(OPTIONS["daemon.log_level"].choices)
_BASIC_EVENTS = {
    EventType.SESSION_CREATED,
    EventType.SESSION_CLOSED,
    EventType.CLIENT_ATTACHED,
    EventType.CLIENT_DETACHED,
    EventType.WINDOW_CREATED,
    EventType.WINDOW_EXIT,
    EventType.WINDOW_CLOSED,
}

_traffic = logging.getLogger("tuios_py.traffic")


def start_log() -> logging.Handler:
    file = logging.handlers.RotatingFileHandler(
        paths.log_path(), maxBytes=_LOG_BYTES, backupCount=1, errors="backslashreplace"
    )
    logging.basicConfig(
        level=logging.INFO, handlers=[file], format="%(asctime)s %(levelname)s %(message)s"
    )
    level = os.environ.get("TUIOS_LOG_LEVEL", "").lower()
    if level not in _LEVELS:
        if level:
            logging.warning("TUIOS_LOG_LEVEL is none of %s", ", ".join(_LEVELS))
        level = load_settings().config.daemon.log_level
    for name in _LEVELS:
        logging.addLevelName(_number(name), name.upper())
    _traffic.setLevel(_number(level))
    return file


def note(level: str, text: str, *values: object) -> None:
    _traffic.log(_number(level), text, *values)


def note_events(events: Events) -> None:
    levels = dict.fromkeys(EventType, "verbose") | {EventType.OUTPUT: "trace"}
    levels |= dict.fromkeys(_BASIC_EVENTS, "basic")
    types = [type for type in levels if _traffic.isEnabledFor(_number(levels[type]))]
    events.listen(types, lambda e: note(levels[e.type], "%s", msgspec.json.encode(e).decode()))


def _number(level: str) -> int:
    """Below those of the logging module, whose names stay as they are."""
    return len(_LEVELS) - _LEVELS.index(level)
