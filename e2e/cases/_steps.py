"""Steps that many cases share."""

import shlex

LEADER = "Ctrl+b"


def start(box, *args, **options):
    """A client whose first pane is at its prompt."""
    client = box.client(*args, **options)
    client.wait_for_regex(r"(?m)^\S?\$ ")
    return client


def configure(box, text):
    return box.write(box.root / "config" / "tuios" / "config.toml", text)


def leader(client, *keys):
    client.press(LEADER, *keys)


def window_mode(client):
    """Waits, since an Esc with a key right behind it is that key with Alt."""
    leader(client, "Esc")
    client.wait_for_text("WINDOW")


def enter(client, command):
    client.type(f"{command}\r")


def wait_for_prompts(client, count):
    """Until the screen shows that many panes whose first row is an empty prompt."""
    client.wait_for(lambda t: t.text.count("│$ ") >= count)


def split(client, key="|"):
    prompts = client.text.count("│$ ")
    leader(client, key)
    wait_for_prompts(client, prompts + 1)


def wait_until_gone(client, text):
    client.wait_for(lambda t: text not in t.text)


def wait_for_cursor(client, x, y):
    client.wait_for(lambda t: (t.cursor.x, t.cursor.y, t.cursor.visible) == (x, y, True))


def emit(box, client, data, then="exec cat >/dev/null"):
    """Have the focused pane print exact bytes on a cleared screen, and nothing after them."""
    file = box.write(f"emit-{len(list(box.cwd.iterdir()))}", data)
    enter(client, f"stty raw -echo; printf '\\033[H\\033[2J'; cat {shlex.quote(str(file))}; {then}")


class Recorder:
    """Turns the focused pane into a program that sets some modes and records all its input."""

    def __init__(self, box, client, setup="", name="input"):
        self._box, self._file, self._seen = box, box.write(name, ""), 0
        emit(box, client, f"{setup}[{name}]", f"exec cat >>{shlex.quote(str(self._file))}")
        client.wait_for_text(f"[{name}]")

    def expect(self, data):
        """These bytes, and no others, are the next that it gets."""
        end = self._seen + len(data)
        self._box.wait_until(lambda: self._file.stat().st_size >= end, f"the input {data[:80]!r}")
        got = self._file.read_bytes()[self._seen :]
        assert got == data, f"the pane got {got[:200]!r}, not {data[:200]!r}"
        self._seen = end


def windows(box, **params):
    return box.call("list-windows", **params)["windows"]


def capture(box, **params):
    return box.call("capture-pane", **params)["content"]


def assert_restored(client):
    assert client.dirty_modes() == []
    assert client.dirty_termios() == []
