"""A signal ends tuitest and its programs, however awkward the moment at which it comes."""

import signal
import sys

import pytest

from tuios_py.harness import ExitStatus
from tuios_py.harness.process import find_processes, has_variable

LAUNCHER = """
import os, signal, sys, threading
from tuios_py.cli.tuitest.main import main
{}
main()
"""
# A signal that another thread takes interrupts no wait, like one that comes just before it.
UNINTERRUPTED = """
threading.Thread(target=threading.Event().wait, daemon=True).start()
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
"""
# Python drops an exception that is raised here.
IN_A_FORK_HOOK = "os.register_at_fork(after_in_parent=lambda: signal.raise_signal(signal.SIGTERM))"
IN_A_LOCK = """
def terminate(frame, event, argument):
    if (frame.f_code.co_qualname, event) == {!r}:
        sys.setprofile(None)
        # The handler must see the frame that is interrupted, rather than this one.
        handler = signal.signal(signal.SIGTERM, lambda *_: None)
        signal.raise_signal(signal.SIGTERM)
        handler(signal.SIGTERM, frame)
sys.setprofile(terminate)
"""


@pytest.fixture
def start(tuitest, tmp_path):
    def start(mischief, *args, last_line="Wait /never/ @99s"):
        (tmp_path / "t.tape").write_text(f"Spawn nohup sleep 99\n{last_line}")
        argv = [sys.executable, "-c", LAUNCHER.format(mischief), *args]
        return tuitest.spawn(argv, cwd=tmp_path, env={"HOME": str(tmp_path)}, timeout=20)

    return start


def assert_interrupted(runner, home):
    assert runner.wait_for_exit() == ExitStatus(code=130)
    assert find_processes(lambda each: has_variable(each, "HOME", str(home))) == []


@pytest.mark.parametrize(
    ("last_line", "jobs", "number"),
    [
        ("Wait /never/ @99s", "1", signal.SIGTERM),
        ("Wait /never/ @99s", "2", signal.SIGINT),
        ("Sleep 99s", "1", signal.SIGHUP),
        ("Sleep 99s", "2", signal.SIGTERM),
    ],
)
def test_a_signal_that_interrupts_no_wait(start, tmp_path, last_line, jobs, number):
    flags = ["-v", "--repeat", "9", "--jobs", jobs]
    runner = start(UNINTERRUPTED, "run", *flags, "t.tape", last_line=last_line)
    runner.wait_for_text(f"> {last_line}")
    runner.wait_for_idle()
    runner.signal(number)
    assert_interrupted(runner, tmp_path)


@pytest.mark.parametrize(
    "args",
    [
        ["run", "t.tape"],
        ["replay", "--step", "t.tape"],
        ["record", "-o", "new.tape", "--", "nohup", "sleep", "99"],
    ],
    ids=lambda args: args[0],
)
def test_a_signal_while_the_program_is_started(start, tmp_path, args):
    runner = start(IN_A_FORK_HOOK, *args)
    if "--step" in args:
        runner.wait_for_text("1: Spawn")
        runner.press("Enter")
    assert_interrupted(runner, tmp_path)


@pytest.mark.parametrize(
    "moment", [("Condition._acquire_restore", "call"), ("Condition._release_save", "return")]
)
def test_a_signal_while_a_lock_changes_hands(start, tmp_path, moment):
    runner = start(IN_A_LOCK.format(moment), "run", "t.tape")
    assert_interrupted(runner, tmp_path)
    assert runner.text.strip() == ""


def test_a_signal_while_the_user_is_asked(start, tmp_path):
    runner = start("", "replay", "--step", "t.tape")
    runner.wait_for_text("1: Spawn")
    runner.wait_for_idle()
    runner.signal(signal.SIGINT)
    assert_interrupted(runner, tmp_path)


def test_a_signal_while_repeats_are_queued(start, tmp_path):
    runner = start(UNINTERRUPTED, "run", "-v", "--repeat", "1000000", "--jobs", "2", "t.tape")
    runner.wait_for_text("> Wait")
    runner.signal(signal.SIGTERM)
    assert_interrupted(runner, tmp_path)
