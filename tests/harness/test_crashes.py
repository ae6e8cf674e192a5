"""Real programs in four languages crash, and others only look as if they had."""

import os
import subprocess
import sys
import time

import pytest

from tuios_py.harness import Crash, Mismatch
from tuios_py.harness.crashes import find_crash
from tuios_py.harness.process import is_busy
from tuios_py.harness.tape import Player, parse_tape

SOURCES = {
    "plain.py": "def save(): raise ValueError('no such thing')\ndef key(): save()\nkey()",
    "app.py": (
        "from textual.app import App\n"
        "class Editor(App):\n"
        "    def on_mount(self): self.save_the_document()\n"
        "    def save_the_document(self): raise ValueError('no such thing')\n"
        "Editor().run()"
    ),
    "app.js": "function save() { throw new RangeError('no such thing') }\nsetTimeout(() => save())",
    "app.rs": 'fn main() {\n    panic!("no such thing");\n}',
    "app.go": (
        "package main\ntype Doc struct{}\n"
        'func (d *Doc) save(n int) { panic("no such thing") }\n'
        "func main() { (&Doc{}).save(3) }"
    ),
}
CRASHES = {
    "plain.py": ("python", "ValueError", "save (plain.py:1)", "key (plain.py:2)"),
    "app.py": ("python", "ValueError", "save_the_document (app.py:4)", "on_mount (app.py:3)"),
    "app.js": ("node", "RangeError", "save (app.js:1)", "Timeout._onTimeout (app.js:2)"),
    "app.rs": ("rust", "panic", "app.rs:2"),
    "app.go": ("go", "panic", "main.(*Doc).save (app.go:3)", "main.main (app.go:4)"),
}


@pytest.fixture
def build(tmp_path, program):
    def build(name, source):
        (path := tmp_path / name).write_text(source)
        if path.suffix in (".py", ".js"):
            return [sys.executable if path.suffix == ".py" else program("node"), path]
        compiler = [program("rustc")] if path.suffix == ".rs" else [program("go"), "build"]
        env = {**os.environ, "GOCACHE": str(tmp_path / "cache")}
        subprocess.run([*compiler, "-o", "app", name], cwd=tmp_path, env=env, check=True)
        return [tmp_path / "app"]

    return build


@pytest.fixture
def crash_of(tuitest):
    def run(argv, **options):
        terminal = tuitest.spawn(argv, timeout=60, **options)
        terminal.wait_for_exit()
        return terminal.crash()

    return run


@pytest.mark.parametrize("name", SOURCES)
def test_a_crash_is_the_same_at_any_width_and_status(build, crash_of, name):
    argv, (language, exception, *frames) = build(name, SOURCES[name]), CRASHES[name]
    for cols in (120, 13, 5, 1):
        wrapper = ["sh", "-c", '"$@"; exit 0', "sh"] if cols == 13 else []
        env = {"RUST_BACKTRACE": "full"} if cols == 5 else {}
        crash = crash_of([*wrapper, *argv], size=(cols, 5), env=env)
        assert (crash.language, crash.exception) == (language, exception)
        assert crash.message == "no such thing"
        if (name, cols) != ("app.py", 1):
            assert [*crash.frames[:2]] == frames
            assert crash.signature.startswith(f"{exception} in {frames[0]}")


@pytest.mark.parametrize(
    ("name", "source", "described"),
    [
        ("a.py", "try: 1/0\nexcept Exception: {}['k']", "KeyError: 'k', in <module> (a.py:2)"),
        ("a.py", "assert False", "AssertionError, in <module> (a.py:1)"),
        ("a.py", "x = = 1", "SyntaxError: invalid syntax, in a.py:1"),
        (
            "a.py",
            "try: [][0]\nexcept Exception as e: raise ExceptionGroup('g', [e]) from None",
            "IndexError: list index out of range, in <module> (a.py:1)",
        ),
        (
            "a.py",
            "import rich.traceback as t; t.install(); raise OSError('a\\nb')",
            "OSError: a, in <module> (a.py:1)",
        ),
        ("a.js", "throw 'up'", "throw: up, in a.js:1"),
        ("a.js", "require('fs').readFileSync('/no')", "Error: ENOENT: no such file"),
        ("a.go", "package main\nfunc main() { select {} }", "fatal error: all goroutines are"),
    ],
)
def test_other_shapes(build, crash_of, name, source, described):
    assert str(crash_of(build(name, source))).startswith(described)


SHOW = "import traceback\ntry: 1/0\nexcept Exception: traceback.print_exc()\n"


@pytest.mark.parametrize(
    "source",
    [
        "print('Error: none'); raise SystemExit(3)",
        "raise KeyboardInterrupt",
        SHOW + "print(*range(20), sep='\\n')",
        "print('\\x1b[?1049h', flush=True)\n" + SHOW + "print('\\x1b[?1049l')",
        "class A:\n def __del__(self): 1/0\na = A()",
        "import rich.panel; rich.print(rich.panel.Panel('hi'), 'Done: all')",
    ],
)
def test_what_is_no_crash(build, crash_of, source):
    assert crash_of(build("a.py", source)) is None


@pytest.mark.parametrize("reads", [True, False])
def test_a_program_that_reads_on_after_a_traceback_has_survived_it(tuitest, build, tmp_path, reads):
    ending = "input()" if reads else "import os\nwhile not os.path.exists('go'): pass"
    terminal = tuitest.spawn(build("a.py", SHOW + ending), cwd=tmp_path, timeout=20)
    terminal.wait_for_text("division by zero")
    assert terminal.crash() is None
    terminal.type("\r" if reads else "half a line")
    (tmp_path / "go").touch()
    terminal.wait_for_exit()
    assert (terminal.crash() is None) == reads
    terminal.close()
    assert (terminal.crash() is None) == reads


def test_expect_no_crash_names_the_exception_of_an_app_that_exits_with_0(build):
    python, app = build("app.py", SOURCES["app.py"])
    tape = parse_tape(f"Set Size 1 9\nSpawn {python} {app}\nExpectExit 0 @60s\nExpectNoCrash")
    with (
        Player() as player,
        pytest.raises(Mismatch, match="crashed with ValueError: no such"),
    ):
        player.play(tape)


def test_only_the_top_frames_tell_crashes_apart():
    def signature(message, *frames):
        return Crash("python", "E", message, frames).signature

    assert signature("x", "a", "b", "c", "d") == signature("y", "a", "b", "c", "e")
    assert signature("x", "a", "b") != signature("x", "a", "c")


@pytest.mark.parametrize(
    "unit", ['  File "', '  File "a\n', "╭", "╭\n│", "thread '", "panic: ", "    at ", "a:1\n", "a"]
)
def test_a_flood_that_looks_like_crashes_is_read_to_its_end(unit):
    assert find_crash(unit.encode() * 300_000, failed=True) is None


KEY_APP = (
    "from textual.app import App\n"
    "from textual.widgets import Label\n"
    "class Editor(App):\n"
    "    def compose(self): yield Label('ready')\n"
    "    def key_x(self): raise ValueError('no such thing')\n"
    "Editor().run()"
)


@pytest.mark.parametrize("check", ["ExpectNoCrash", "ExpectResponsive"])
def test_a_check_waits_for_an_app_that_is_shutting_down(build, check):
    python, app = build("app.py", KEY_APP)
    tape = parse_tape(f'Spawn {python} {app}\nWait "ready" @60s\nKey x\n{check} @60s')
    with Player() as player, pytest.raises(Mismatch, match="crashed with ValueError: no such"):
        player.play(tape)


LEAVING_APP = r"""
import os, pathlib, time, tty
tty.setraw(0)
os.write(1, b"\x1b[?1049h\x1b[?2004hready")
os.read(0, 1)
while not pathlib.Path(__file__ + ".go").exists():
    pass
os.write(1, b"\x1b[?2004l")
time.sleep(0.5)
raise ValueError("no such thing")
"""


def test_a_check_sees_a_shutdown_that_begins_while_it_looks_at_the_processes(tmp_path, monkeypatch):
    (app := tmp_path / "app.py").write_text(LEAVING_APP)

    def slow_look(pid):
        monkeypatch.undo()
        app.with_suffix(".py.go").touch()
        deadline = time.monotonic() + 5
        while (busy := is_busy(pid)) and time.monotonic() < deadline:
            pass
        return busy

    monkeypatch.setattr("tuios_py.harness.waits.is_busy", slow_look)
    tape = f'Spawn {sys.executable} {app}\nWait "ready" @60s\nKey x\nExpectNoCrash @60s'
    with Player() as player, pytest.raises(Mismatch, match="ValueError: no such"):
        player.play(parse_tape(tape))


def test_a_crash_fails_a_test_that_it_would_let_pass(build, tmp_path):
    _, app = build("app.py", KEY_APP)
    (tmp_path / "test_it.py").write_text(
        "import sys\n"
        "from tuios_py.harness import expect\n"
        "def test_it(tuitest):\n"
        f"    app = tuitest.spawn([sys.executable, {str(app)!r}], timeout=60)\n"
        "    app.wait_for_text('ready')\n"
        "    app.press('x')\n"
        "    expect(app.get_by_regex('^ready')).to_be_hidden()\n"
    )
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, b"crashed with ValueError: no such" in done.stdout) == (1, True)
