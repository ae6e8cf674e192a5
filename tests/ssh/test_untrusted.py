"""The frontend against a stand-in for `tuios bridge` that says what no daemon of ours would."""

import msgspec
import pytest
from msgspec.structs import replace
from tuios_py.e2e.cases._steps import assert_restored, configure

from tuios_py.commands.verbs.clients import DetachClient
from tuios_py.commands.verbs.server import Hello
from tuios_py.input import Key, Mod
from tuios_py.protocol import frames
from tuios_py.protocol.framing import pack
from tuios_py.ssh.bridge import READY
from tuios_py.wm import Rect

# A sequence that the frontend never writes, in its 7-bit and 8-bit form.
RAW = "\x07\x1b\\\x1b[?666h\x9b?666h"


@pytest.fixture
def real(box, peer):
    """What a real daemon says first: the handshake, and a frame."""
    box.run("new", "-d", "work")
    client = peer()
    handshake = client.ask(Hello().to_line()) + client.attach("work")
    return handshake, next(each for each in client if isinstance(each, frames.Frame))


@pytest.fixture
def hear(box, machine, laptop):
    """Attaches to a host that says these bytes, and keeps what it is told in `told`."""
    port = machine.start_sshd(f"ForceCommand cd {box.cwd}; cat said; cat >told")
    configure(laptop.box, f'[clipboard]\ncommand = "touch {box.cwd}/ran"\n')

    def attach(*parts):
        box.write("said", b"".join(p if isinstance(p, bytes) else pack(p) for p in parts))
        return laptop.attach(port, size=(200, 24))

    return attach


def assert_unharmed(client):
    client.wait_for_exit()
    assert_restored(client)
    assert b"\x1b[?666h" not in client.output
    assert "\x9b".encode() not in client.output


def with_raw_text(label):
    texts = [f.name for f in msgspec.structs.fields(label) if f.type is str and f.name != "id"]
    return replace(label, **dict.fromkeys(texts, f"named{RAW}"))


def test_text_stays_text_and_nothing_runs(box, laptop, real, hear):
    handshake, frame = real
    scene = replace(
        with_raw_text(frame.scene),
        windows=list(map(with_raw_text, frame.scene.windows)),
        workspaces=list(map(with_raw_text, frame.scene.workspaces)),
    )
    config = laptop.box.root / "config" / "tuios" / "config.toml"
    before = config.read_bytes()
    options = {"clipboard.command": f"touch {box.cwd}/ran", "appearance.border_style": "double"}
    client = hear(
        READY + handshake,
        replace(frame, scene=scene),
        frames.SessionOptions(options),
        frames.Press([Key(ord("b"), Mod.CTRL), Key(ord("d"), text="d")]),
        frames.Press([], DetachClient().to_line()),
        frames.Copy(RAW.encode()),
        frames.Copy(RAW.encode(), source=RAW),
        frames.Notify(RAW, RAW),
        frames.Notice(f"noticed{RAW}", "error", RAW),
    )
    client.wait_for(lambda t: "noticed" in t.text and "named" in t.line(22))
    # Long enough for a clipboard command, had it been started.
    client.wait_for_idle()
    assert client.line(0).startswith("╭")
    assert client.output.count(b"\x1b]52;") == 2
    client.signal(15)
    assert_unharmed(client)
    assert b"detach" not in (box.cwd / "told").read_bytes()
    assert not (box.cwd / "ran").exists()
    assert config.read_bytes() == before
    assert laptop.box.daemon_pid is None


def test_nonsense_ends_in_one_clean_line(real, hear):
    handshake, frame = real
    (placement,), (update,) = frame.scene.placements, frame.panes
    vast = replace(placement, content=Rect(0, 0, 80, 10**9))
    start = READY + handshake
    error = msgspec.json.encode({"error": {"code": "internal", "message": f"refused{RAW}"}})
    for said, words in [
        ([start, replace(frame, panes=[replace(update, rows={0: b"\0" + RAW.encode()})])], "row"),
        ([start, replace(frame, scene=replace(frame.scene, placements=[vast]))], "fits no screen"),
        ([start, frames.Goodbye(f"bye{RAW}")], "bye"),
        ([READY + error + b"\n"], "refused"),
    ]:
        client = hear(*said)
        assert_unharmed(client)
        (line,) = client.text.splitlines()
        assert words in line
