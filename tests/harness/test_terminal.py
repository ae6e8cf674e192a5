import hashlib
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tuios_py.harness import (
    Cursor,
    ExitStatus,
    HarnessError,
    ProgramExited,
    Terminal,
    WaitTimeout,
)
from tuios_py.harness.emulators import EMULATORS
from tuios_py.harness.matching import closest_line
from tuios_py.harness.tty import LONGEST_LINE
from tuios_py.patterns import compile_pattern


def sh(script, **options):
    return Terminal(["sh", "-c", script], **{"timeout": 20, **options})


def python(script, **options):
    prelude = "import os, sys, tty, time, termios\n"
    return Terminal([sys.executable, "-Sc", prelude + script], **{"timeout": 20, **options})


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("kernel", [False, True])
def test_termios_is_set_before_the_program_starts(kernel):
    with sh("stty -a", size=(200, 24), kernel_termios=kernel) as terminal:
        terminal.wait_for_exit()
        flags = set(terminal.text.split())
    assert {"icanon", "icrnl", "opost"} <= flags
    assert {"-" * (not kernel) + name for name in ["isig", "iexten", "echo", "ixon"]} <= flags


def test_early_input_neither_kills_nor_stops_nor_echoes():
    with sh("read line; echo got ${#line}") as terminal:
        terminal.press("Ctrl+c", "Ctrl+s", "Ctrl+z", "Enter")
        assert terminal.wait_for_exit() == ExitStatus(code=0)
        assert terminal.text == "got 3"


@pytest.mark.parametrize("emulator", EMULATORS)
def test_a_program_that_draws_nothing_until_it_is_answered(emulator):
    script = "tty.setraw(0); os.write(1, b'\\x1b[2;3H\\x1b[6n'); print(os.read(0, 99))"
    with python(script, emulator=emulator) as terminal:
        # Nobody waits on this terminal, and it is served all the same.
        with sh(f"while kill -0 {terminal.pid}; do sleep 0.01; done") as watcher:
            watcher.wait_for_exit()
        terminal.wait_for_text(r"b'\x1b[2;3R'")


def test_exit_status_tells_a_signal_from_a_code():
    with sh("exit 9") as coded, sh("kill -9 $$") as killed:
        assert coded.wait_for_exit() == ExitStatus(code=9)
        assert killed.wait_for_exit() == ExitStatus(signal=9)
        assert "was killed by SIGKILL" in str(killed)


def test_all_output_is_on_the_screen_at_exit():
    with sh("seq 3000") as terminal:
        terminal.wait_for_exit()
        assert terminal.line(-2) == "3000"
        assert terminal.output.count(b"\r\n") == 3000


def test_failed_waits_show_the_screen_and_the_closest_line():
    with sh("echo other; echo '界 Hello, wurld'; read x") as terminal:
        terminal.wait_for_text("wurld")
        with pytest.raises(WaitTimeout, match=r"row 1, which first differs at column 11") as caught:
            terminal.wait_for_text("Hello, world", timeout=0.01)
        assert "│other " in str(caught.value)
        terminal.press("Enter")
        with pytest.raises(ProgramExited, match="exited with code 0"):
            terminal.wait_for_regex("never")


def test_waits_return_what_they_found():
    with sh(r"printf 'id 42\n界\033[5 q$ '; read x") as terminal:
        terminal.wait_for_text("$ ")
        assert terminal.wait_for_regex(r"\d+") == "42"
        assert terminal.wait_for(lambda t: t.find("$")) == (2, 1)
        assert terminal.cursor == Cursor(4, 1, True, 5)


def test_a_wait_does_not_see_half_a_synchronized_update():
    with sh(r"printf '\033[?2026hhalf'; sleep 0.2; printf ' whole\033[?2026l'; read x") as terminal:
        assert terminal.wait_for(lambda t: t.text) == "half whole"


def test_a_long_wait_does_not_see_half_an_update_either(monkeypatch):
    now = time.perf_counter
    script = r"echo up; read x; printf '\033[?2026hhalf'; sleep 0.2; printf ' whole\033[?2026l'"
    with sh(script) as terminal:

        def age_the_wait(_):
            if terminal.text == "up":
                monkeypatch.setattr(time, "perf_counter", lambda: now() + 5)
                terminal.press("Enter")
            return terminal.line(1)

        assert terminal.wait_for(age_the_wait) == "half whole"


def test_an_update_that_never_ends_hides_nothing():
    with sh(r"printf '\033[?2026hopen'; read x") as terminal:
        terminal.wait_for_text("open")


@pytest.mark.parametrize(
    ("wanted", "note"),
    [
        (compile_pattern(r"^one\ntwo wards"), "row 1, which first differs at column 5"),
        ("two\xa0words", "   ^ want U+00A0 NO-BREAK SPACE"),
        ("cafe!", "^ got U+0301 COMBINING ACUTE ACCENT"),
        ("caf\xe9", "accents as separate characters"),
    ],
)
def test_the_closest_line_points_at_the_difference(wanted, note):
    assert note in closest_line(wanted, ["one", "two words", "cafe\u0301"])


def test_a_failure_shows_what_is_invisible_in_the_arguments():
    with Terminal(["true", "a\xa0b", "\x1b[2J", "c d"]) as terminal:
        assert str(terminal).startswith(r"true 'a\xa0b' '\x1b[2J' 'c d' ")


def test_output_and_stability():
    with sh("echo a; read x; echo b; read x; while :; do echo c; done") as terminal:
        terminal.wait_for_text("a")
        terminal.wait_for_stable(0.05)
        with pytest.raises(WaitTimeout):
            terminal.wait_for_output(timeout=0.05)
        terminal.press("Enter")
        terminal.wait_for_output()
        assert "b" in terminal.text
        terminal.press("Enter")
        with pytest.raises(WaitTimeout):
            terminal.wait_for_stable(1, timeout=1.1)


def test_prompt_marks_count_once_and_even_if_they_beat_the_wait():
    script = r"while printf '\033]133;A\007> '; read c; do printf '\033]133;D;%s\007ok' $c; done"
    with sh(script) as terminal:
        terminal.wait_for_prompt()
        with pytest.raises(WaitTimeout):
            terminal.wait_for_prompt(timeout=0.05)
        terminal.type("7\n")
        terminal.wait_for_regex(r"ok\s*>")
        assert terminal.wait_for_command() == 7
        terminal.wait_for_prompt()


def test_a_large_paste_arrives_whole():
    data = bytes(range(256)) * 4096
    script = (
        "import hashlib; tty.setraw(0); print('\\x1b[?2004hraw')\n"
        f"print(hashlib.md5(sys.stdin.buffer.read({len(data) + 12})[6:-6]).hexdigest())"
    )
    with python(script) as terminal:
        terminal.wait_for_text("raw")
        terminal.paste(data)
        terminal.wait_for_text(hashlib.md5(data).hexdigest())


def test_a_line_that_the_kernel_would_cut_is_an_error():
    with sh("read x; echo ${#x}; read x") as terminal:
        terminal.type("x" * LONGEST_LINE)
        with pytest.raises(HarnessError, match="canonical mode"):
            terminal.type("y")
        terminal.press("Enter")
        terminal.wait_for_text(str(LONGEST_LINE))


def test_input_that_is_never_read_is_an_error():
    with python("tty.setraw(0); print('raw'); time.sleep(99)") as terminal:
        terminal.wait_for_text("raw")
        terminal.timeout = 0.1
        with pytest.raises(WaitTimeout, match="bytes are unsent"):
            terminal.send(b"x" * 1_000_000)


def test_resize_reaches_the_program():
    with sh("trap 'stty size' WINCH; echo up; while :; do sleep 0.01; done") as terminal:
        terminal.wait_for_text("up")
        terminal.resize(33, 7)
        terminal.wait_for_text("7 33")
        assert (len(terminal.lines), len(terminal.row(0))) == (7, 33)


@pytest.mark.parametrize("emulator", EMULATORS)
def test_what_a_program_leaves_dirty(emulator):
    script = r"stty -icanon; printf '\033[?1049h\033[?25l\033[>1u\033[>4;2m\033[6 q'"
    with sh(script, emulator=emulator) as dirty, sh("stty echo", emulator=emulator) as clean:
        dirty.wait_for_exit()
        clean.wait_for_exit()
    assert clean.dirty_modes() == clean.dirty_termios() == []
    assert dirty.dirty_termios() == ["-icanon"]
    assert dirty.dirty_modes() == [
        "alternate screen (mode 1049)",
        "hidden cursor (mode 25)",
        "kitty keyboard flags",
        "modifyOtherKeys",
        "cursor shape",
    ]


def test_a_paused_terminal_reads_nothing():
    with sh("read x; echo hi; read x") as terminal:
        with terminal.paused():
            terminal.press("Enter")
            with pytest.raises(WaitTimeout):
                terminal.wait_for_text("hi", timeout=0.2)
        terminal.wait_for_text("hi")


def test_hanging_up_sends_sighup():
    with sh("echo up; exec sleep 99") as terminal:
        terminal.wait_for_text("up")
        terminal.hang_up()
        assert terminal.wait_for_exit() == ExitStatus(signal=signal.SIGHUP)


FAMILY = """
import signal
signal.signal(signal.SIGHUP, signal.SIG_IGN)
for daemon in (False, True):
    if not os.fork():
        if daemon:
            os.setsid()
        if not os.fork():
            os.write(1, b'%d=%d.\\n' % (daemon, os.getpid()))
            time.sleep(99)
        os._exit(0)
time.sleep(99)
"""


@pytest.mark.parametrize("spare", [False, True])
def test_closing_ends_orphans_and_daemons(spare):
    with python(FAMILY, spare_daemons=spare) as terminal:
        orphan, daemon = (int(terminal.wait_for_regex(rf"{n}=\d+\.")[2:-1]) for n in (0, 1))
    survivors = [pid for pid in (terminal.pid, orphan, daemon) if alive(pid)]
    for pid in survivors:
        psutil.Process(pid).kill()
    assert survivors == [daemon] * spare


def test_a_terminal_that_was_never_closed_ends_with_python():
    script = (
        "from tuios_py.harness import Terminal\n"
        "terminal = Terminal(['sh', '-c', 'trap \"\" HUP; echo up; exec sleep 20'], timeout=20)\n"
        "terminal.wait_for_text('up'); print(terminal.pid)"
    )
    assert not alive(int(subprocess.check_output([sys.executable, "-c", script])))


def test_descriptors_are_given_back():
    before = psutil.Process().num_fds()
    sh("sleep 99").close()
    with pytest.raises(HarnessError, match="cannot start no-such-program: No such file"):
        Terminal(["no-such-program"])
    assert psutil.Process().num_fds() == before
