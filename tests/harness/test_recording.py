"""What `tuitest record` writes passes again, as a tape and under pytest."""

import subprocess
import sys

import pytest

from tests.harness.recordings import TUITEST, record
from tuios_py.harness import Terminal
from tuios_py.harness.tape.progress import find_progress_check


def test_a_recording_waits_for_text_and_modes(program, tmp_path):
    program("less")
    record("less", tmp_path, "-o", "t.tape", "--cast", "t.cast")
    tape = (tmp_path / "t.tape").read_text()
    assert 'ExpectMode ApplicationCursor On\nKey Down\nWait "16"' in tape
    assert "(END)" in (tmp_path / "t.cast").read_text()
    replay = [TUITEST, "run", "--strict", "--timeout=30s", "--repeat=8", "--jobs=4", "t.tape"]
    assert subprocess.run(replay, cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("name", ["fzf", "vim"])
def test_a_recording_for_pytest(program, tmp_path, name):
    program(name)
    (tmp_path / "tests").mkdir()
    record(name, tmp_path, "--pytest", "-o", "tests/test_it.py")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 passed" in result.stdout, result.stdout
    assert [*(tmp_path / "tests/testdata").iterdir()]


@pytest.mark.parametrize("name", ["t.tape", "test_t.py"])
def test_a_recording_notices_a_later_crash_that_exits_with_0(tuitest, tmp_path, name):
    (tmp_path / "app.py").write_text("")
    flags = ["--pytest"] if name.endswith(".py") else []
    argv = [TUITEST, "record", *flags, "-o", name, "sh", "-c", f"{sys.executable} app.py; true"]
    assert tuitest.spawn(argv, cwd=tmp_path, timeout=60).wait_for_exit().code == 0
    replay = [sys.executable, "-m", "pytest", name] if flags else [TUITEST, "run", name]
    assert subprocess.run(replay, cwd=tmp_path).returncode == 0
    (tmp_path / "app.py").write_text("1 / 0")
    result = subprocess.run(replay, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1
    assert "ZeroDivisionError" in result.stdout + result.stderr


def test_a_click_is_recorded_in_cells_though_the_program_wants_pixels(tuitest, tmp_path):
    script = r"stty raw; printf '\033[?1000h\033[?1016hat 12:34 '; exec cat -v"
    argv = [TUITEST, "record", "--snapshots", "-o", "t.tape", "sh", "-c", script]
    host = tuitest.spawn(argv, cwd=tmp_path, timeout=30)
    host.wait_for_text("at")
    assert host.input_modes.mouse_format == 1006
    host.wait_for_stable(0.3)
    host.mouse("Press", "Left", 2, 1)
    host.wait_for_text("^[[<0;20;24M")
    host.wait_for_stable(0.3)
    host.press("Ctrl+]")
    host.wait_for_exit()
    tape = (tmp_path / "t.tape").read_text()
    assert "Mouse Press Left 2 1\n" in tape
    (tmp_path / "t.tape").write_text(tape.replace("12:34", "23:45"))
    assert "+Mask" in tape
    assert subprocess.run([TUITEST, "run", "t.tape"], cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("before", "after", "check"),
    [
        ("Name", "Name saved at 12:00", "Wait /Name saved at/"),
        ("one\\nbusy", "one", "Wait /busy/ +Not"),
        ("Count: 1", "Count: 2", 'Wait "Count: 2"'),
        ("\\033[7mone\\033[m two", "one \\033[7mtwo", 'ExpectStyle "two" reverse'),
        ("one", "one\\r", "ExpectCursor 0 0"),
        ("at 12:00 pid 4711 took 13 ms 50%%", "at 12:01 pid 4712 took 14 ms 51%%", "None"),
    ],
)
def test_progress_checks(before, after, check):
    def screen(output):
        with Terminal(["printf", output], timeout=20) as terminal:
            terminal.wait_for_exit()
            return terminal.screen()

    assert str(find_progress_check(screen(before), screen(after), is_still=True)) == check
