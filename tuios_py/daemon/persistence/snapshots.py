"""What a daemon leaves with the keeper, so that the next one can carry on with the same programs.

Notes stay in memory: they need no disk, and they hold what must not reach one, such as the
environment. The next daemon may be a later release, so the rules of saved/format.py apply.
"""

import uuid
from operator import attrgetter

import msgspec
from msgspec import Struct, field

from tuios_py.commands.verbs.windows import Keep
from tuios_py.daemon.core.agent import AgentNote
from tuios_py.daemon.core.agent_watch import WatchNote
from tuios_py.daemon.core.holding import Hold
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.observers.closed_windows import ClosedWindow
from tuios_py.panes.keeper_client import KeeperClient
from tuios_py.protocol.messages import HostColors
from tuios_py.saved.format import SavedSession, SavedWindow
from tuios_py.wm import Removed

# The keys of notes. A program's key is the bare id of its window.
SESSION = "session/"
SCREEN = "screen/"
DAEMON = "daemon"
LOCK = "lock"
# The ids of the sessions that are being restored, with spaces between.
RESTORING = "restoring"
# Before a window's id, from just before its fresh shell starts until its new screen is saved.
# The note is the id under which its old screen is saved.
REOPENED = "reopened/"
# All was saved, and the programs are being ended.
STOPPING = "stopping"


class WindowMarks(Struct):
    """Attributes of a LiveWindow, under their own names."""

    title: str
    cwd: str
    given_title: str
    titled_by: str
    bell: bool
    alerted_at: float
    activity: bool
    broadcast: bool
    outlives_program: bool
    ticket: str = ""
    keeps_session_open: bool = field(default=False, name="is_guest")
    is_unused_restore: bool = False
    hold: Hold = ""
    was_typed_in: bool = False
    files: list[str] = []
    former_sessions: list[str] = []
    running: str = ""
    keep: Keep = None
    is_broadcast_local: bool = False


_marks_of = attrgetter(*WindowMarks.__struct_fields__)


class WindowNote(Struct):
    argv: list[str]
    cwd: str
    is_shell: bool
    first_name: str
    has_exited: bool
    marks: WindowMarks
    agent: AgentNote
    shell_has_marks: bool
    command_is_running: bool
    unclaimed_statuses: list[int] | None = None
    watch: WatchNote = field(default_factory=WatchNote)


class SessionNote(Struct):
    session: SavedSession
    windows: dict[str, WindowNote]
    closing: dict[str, Removed]
    environment: dict[str, str]
    colors: HostColors | None
    restored: bool


class DaemonNote(Struct):
    last_event: int
    closed_windows: list[ClosedWindow] = field(name="departures")


def describe(session: LiveSession, windows: dict[str, SavedWindow]) -> SavedSession:
    return SavedSession(
        model=session.model,
        windows=windows,
        viewport=session.viewport,
        cwd=session.environment.cwd,
        created=session.created,
        last_active=session.last_active,
        overrides=session.settings.overrides,
        options=session.options,
        umask=session.environment.umask,
        control_characters=session.environment.control_characters,
    )


def note_on(session: LiveSession) -> SessionNote:
    return SessionNote(
        describe(session, {}),
        {id: _note_on_window(window) for id, window in session.windows.items()},
        session.closing,
        session.environment.variables,
        session.colors,
        session.restored,
    )


def _note_on_window(window: LiveWindow) -> WindowNote:
    pane = window.pane
    marks = WindowMarks(*_marks_of(window))
    return WindowNote(
        list(pane.program.argv),
        pane.program.cwd,
        pane.is_shell,
        pane.first_name,
        pane.has_exited,
        marks,
        window.agent.note(),
        window.commands.has_marks,
        window.commands.is_running,
        window.commands.unclaimed,
        watch=window.watch.note(),
    )


class KeptScreens:
    """Screens that cannot or may not go to the disk. A screen's note lists those of its history."""

    def __init__(self, keeper_client: KeeperClient) -> None:
        self._keeper_client = keeper_client

    def __contains__(self, window: str) -> bool:
        return SCREEN + window in self._keeper_client.held

    def read(self, window: str) -> tuple[bytes, bytes]:
        snapshot, pieces = self._index(window)
        return snapshot, b"".join(self._keeper_client.held[key].note for key in pieces)

    def read_picture(self, window: str, key: str) -> bytes | None:
        held = self._keeper_client.held.get(f"{SCREEN}{window}/{key}")
        return held.note if held else None

    def write(
        self, window: str, snapshot: bytes, history: bytes, whole: bool, pictures: dict[str, bytes]
    ) -> None:
        named = {f"{SCREEN}{window}/{key}": data for key, data in pictures.items()}
        for key, data in named.items():
            self._keeper_client.hold(key, data)
        pieces = [] if whole else self._index(window)[1]
        if history:
            pieces.append(f"{SCREEN}{window}/{uuid.uuid4()}")
            self._keeper_client.hold(pieces[-1], history)
        self._keeper_client.hold(SCREEN + window, msgspec.msgpack.encode((snapshot, pieces)))
        self._drop_pieces(window, but={*pieces, *named})

    def drop(self, window: str) -> None:
        if window in self:
            self._keeper_client.drop(SCREEN + window)
            self._drop_pieces(window, but=set())

    def _index(self, window: str) -> tuple[bytes, list[str]]:
        note = self._keeper_client.held[SCREEN + window].note
        return msgspec.msgpack.decode(note, type=tuple[bytes, list[str]])

    def _drop_pieces(self, window: str, but: set[str]) -> None:
        for key in list(self._keeper_client.held):
            if key.startswith(f"{SCREEN}{window}/") and key not in but:
                self._keeper_client.drop(key)
