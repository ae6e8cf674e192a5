"""The Program Status Protocol, OSC 7501, with which a program tells its terminal its state."""

import binascii
import re
from collections.abc import Iterable

from msgspec import Struct

from tuios_py.wording import printable

# From the least urgent to the most, each with our name for it.
STATES = {
    "idle": "idle",
    "working": "working",
    "done": "done",
    "error": "errored",
    "blocked": "needs_input",
}
KINDS = ("permission", "question", "auth")
TITLE_BYTES, MESSAGE_BYTES = 192, 2048
_REPORT_BYTES = 4096
_MOST_RECORDS = 256
_PAIR = re.compile(r"([a-z]+)=([A-Za-z0-9_.,+/=-]*)")
_SEGMENT = r"[A-Za-z0-9_.+-]{1,32}"
_ID = re.compile(rf"(?=.{{1,128}}\Z){_SEGMENT}(/{_SEGMENT}){{0,7}}")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Record(Struct, frozen=True):
    state: str
    id: str = ""
    kind: str = ""
    progress: int | None = None
    app: str = ""
    title: str = ""
    message: str = ""

    def pairs(self) -> str:
        """Text is made to fit, since a report that breaks a limit is void."""
        values = {
            "state": self.state,
            "id": self.id,
            "kind": self.kind,
            "progress": "" if self.progress is None else str(self.progress),
            "app": re.sub(r"[^A-Za-z0-9_.+-]", "-", self.app)[:32],
            "title": _encode(self.title, TITLE_BYTES),
            "msg": _encode(self.message, MESSAGE_BYTES),
        }
        return ":".join(f"{key}={value}" for key, value in values.items() if value)

    def sequence(self) -> bytes:
        return f"\x1b]7501;{self.pairs()}\x1b\\".encode()


def is_id(text: str) -> bool:
    return bool(_ID.fullmatch(text))


def parse(report: str) -> Record | None:
    """None for a report that is void."""
    if len(report) > _REPORT_BYTES:
        return None
    values = dict(pair.partition("=")[::2] for pair in report.split(":") if _PAIR.fullmatch(pair))
    # Were a bad id skipped like any malformed pair, the report would replace the root's.
    ids = [pair[3:] for pair in report.split(":") if pair.startswith("id=")]
    state, app = values.get("state", ""), values.get("app", "")
    title = _decode(values.get("title", ""), TITLE_BYTES)
    message = _decode(values.get("msg", ""), MESSAGE_BYTES)
    if state not in (*STATES, "clear") or title is None or message is None:
        return None
    if len(app) > 32 or (ids and not is_id(ids[-1])):
        return None
    kind, percent = values.get("kind", ""), values.get("progress", "")
    has_progress = state in ("working", "blocked") and percent.isdigit() and int(percent) <= 100
    return Record(
        state,
        ids[-1] if ids else "",
        kind if state == "blocked" and kind in KINDS else "",
        int(percent) if has_progress else None,
        app,
        title,
        message,
    )


class Records:
    """Those of one pane, the stalest first."""

    def __init__(self, records: Iterable[Record] = ()) -> None:
        self.by_id = {record.id: record for record in records}

    def take(self, record: Record) -> None:
        self.by_id.pop(record.id, None)
        if record.state == "clear":
            below = f"{record.id}/" if record.id else ""
            self.by_id = {id: r for id, r in self.by_id.items() if not id.startswith(below)}
            return
        self.by_id[record.id] = record
        if len(self.by_id) > _MOST_RECORDS:
            del self.by_id[next(iter(self.by_id))]

    def end(self, *states: str) -> None:
        self.by_id = {id: r for id, r in self.by_id.items() if r.state not in states}

    def most_urgent(self) -> Record | None:
        """Of two alike, the later."""
        order = list(STATES)
        return max(reversed(self.by_id.values()), key=lambda r: order.index(r.state), default=None)

    def app_of(self, record: Record) -> str:
        """Its own, or that of the nearest record above it."""
        id, app = record.id, record.app
        while id and not app:
            id = id.rpartition("/")[0]
            app = self.by_id[id].app if id in self.by_id else ""
        return app


def _encode(text: str, most: int) -> str:
    fitting = printable(" ".join(text.split()), "").encode()[:most].decode(errors="ignore")
    return binascii.b2a_base64(fitting.encode(), newline=False).decode()


def _decode(digits: str, most: int) -> str | None:
    digits = digits.rstrip("=")
    try:
        data = binascii.a2b_base64(digits + "=" * (-len(digits) % 4), strict_mode=True)
        text = data.decode()
    except ValueError:
        return None
    return None if len(data) > most or _CONTROLS.search(text) else text
