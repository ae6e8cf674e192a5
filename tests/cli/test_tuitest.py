import json
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tuios_py.harness import ExitStatus, Style

TUITEST = str(Path(sys.executable).with_name("tuitest"))
NOTEPAD = [sys.executable, "-IS", str(Path(__file__).parents[1] / "fuzz/tui/notepad.py")]


@pytest.fixture
def cli(tmp_path):
    def run(*args, tape=None):
        if tape is not None:
            (tmp_path / "t.tape").write_text(tape.replace("|", "\n"))
        result = subprocess.run(
            [TUITEST, *args], cwd=tmp_path, capture_output=True, text=True, input=""
        )
        # A quoted screen is the tested program's, which may well have crashed.
        own_lines = [line for line in result.stderr.splitlines() if not line.startswith("│")]
        assert "Traceback" not in "\n".join(own_lines)
        return result

    return run


@pytest.mark.parametrize(
    ("tape", "code", "kind"),
    [
        ("Spawn true|ExpectExit 0", 0, "ok"),
        ("Spawn true|Wait /x/", 1, "assertion"),
        ("Spwan true", 2, "usage"),
        ("Spawn true|Sleep 1s", 3, "harness"),
        ("Spawn cat|Wait /x/ @10ms", 4, "timeout"),
    ],
)
def test_run_reports_in_exit_codes_and_json(cli, tape, code, kind):
    result = cli("run", "-json", "-strict=true", "-update=false", "t.tape", tape=tape)
    report = json.loads(result.stdout)
    assert (result.returncode, report["exitCode"], report["kind"]) == (code, code, kind)
    assert report["status"] == ("fail" if code else "pass")
    assert report.get("error", "").startswith("t.tape:") == bool(code)


def test_a_failure_quotes_what_the_program_said_as_it_crashed(cli):
    result = cli("run", "t.tape", tape=f"Spawn {sys.executable} -c 1/0|ExpectExit 0 @20s")
    assert "│Traceback (most recent call last):" in result.stderr


def test_a_tape_is_utf8_in_any_locale(cli, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    tape = "Set Env A=é|Spawn sh -c 'echo $A界'|Wait /^é界$/|Wait /ü/"
    assert cli("run", "t.tape", tape=tape).stderr.startswith("tuitest: t.tape:4: Wait")


def test_repeat_counts_failures(cli):
    tape = "Spawn sh -c 'if ! mkdir a; then mkdir b; fi'|ExpectExit 0"
    result = cli("run", "t.tape", "--repeat", "5", "--jobs=2", tape=tape)
    assert (result.returncode, result.stdout.splitlines()[-1]) == (1, "3 of 5 runs failed")


def test_ctrl_c_that_beats_the_program_to_raw_mode_is_only_input(cli):
    tape = f"Spawn {' '.join(NOTEPAD)}|Key {'Ctrl+c ' * 20}|ExpectExit 0 @20s"
    assert cli("run", "-repeat", "44", "-jobs", "4", "t.tape", tape=tape).returncode == 0
    assert cli("run", "-kernel-termios", "-repeat", "4", "t.tape").returncode == 1


def test_terminating_tuitest_ends_the_program(tuitest, tmp_path):
    (tmp_path / "t.tape").write_text("Spawn nohup sleep 99\nWait /never/ @99s")
    runner = tuitest.spawn([TUITEST, "run", "-v", "t.tape"], cwd=tmp_path, timeout=20)
    runner.wait_for_text("nohup.out")
    (child,) = psutil.Process(runner.pid).children()
    runner.signal(signal.SIGTERM)
    assert runner.wait_for_exit() == ExitStatus(code=130)
    assert not child.is_running() or child.status() == psutil.STATUS_ZOMBIE


def test_snap(cli, tmp_path):
    script = 'echo "$A>"; read x; stty size; echo "$x"; read x'
    flags = ["-size", "30x5", "-env", "A=1", "-type", r"-json\r", "-wait", "json", "-svg=s.svg"]
    assert cli("snap", *flags, "sh", "-c", script).stdout == "1>\n5 30\n-json\n"
    assert ">5 30 " in (tmp_path / "s.svg").read_text()


def test_snap_waits_for_a_slow_start(cli):
    result = cli("snap", "--json", "--", "sh", "-c", r"printf '\033[m'; sleep .4; echo up; read x")
    report = json.loads(result.stdout)
    assert (report["screen"], report["exited"], report["exitCode"]) == ("up", False, None)


def test_a_blank_snap(cli):
    running, ended = cli("snap", "-timeout", "50ms", "cat"), cli("snap", "true")
    assert (running.returncode, ended.returncode) == (5, 5)
    assert "--timeout" in running.stderr
    assert "--wait" in running.stderr
    assert "exited with code 0" in ended.stderr


@pytest.mark.parametrize(
    ("args", "code", "message"),
    [
        ("run nothing.tape", 2, "cannot read nothing.tape"),
        ("snap -size 80 ls", 2, "COLSxROWS"),
        ("snap -wait ( ls", 2, "bad regex"),
        ("snap -size 9999x9999 ls", 3, "at most"),
        ("snap -svg /dev/null/such.svg pwd", 3, "cannot write"),
        ("record cat", 2, "needs a terminal"),
        ("fuzz -iterations 0 true", 2, "cannot both be 0"),
        ("fuzz -exclude ctrl+c true", 2, "did you mean Ctrl?"),
        ("fuzz no-such-program", 3, "cannot start"),
    ],
)
def test_bad_input(cli, args, code, message):
    result = cli(*args.split())
    assert result.returncode == code
    assert message in result.stderr


def test_doctor_version_and_completion(cli):
    report = json.loads(cli("doctor", "-json").stdout)
    assert report["ok"]
    assert {check["name"]: check["status"] for check in report["checks"]}["pty"] == "ok"
    assert cli("version").stdout.startswith("tuitest 0.")
    assert "_TUITEST_COMPLETE" in cli("completion", "fish").stdout


def test_fuzz_prints_the_tape_of_a_finding(cli, tmp_path):
    (tmp_path / "words").write_text("# the menu\nKey F4\nKey F5\n\nType x\n")
    flags = ["-seed", "1", "-actions", "2", "-dictionary", "words", "-stop-on-first", "-q"]
    result = cli("fuzz", *flags, "-no-resize", "--", *NOTEPAD, "key")
    assert result.returncode == 1
    assert "# reproduced 20 of 20 times" in result.stdout
    assert "\nWaitOutput @5s\nKey F5\nExpectNoCrash\n" in result.stdout


def test_a_recording_replays_with_its_goldens(cli, tuitest, tmp_path):
    script = (
        r"stty raw; printf '\033[?1049h\033[c'; dd bs=64 count=1 >/dev/null 2>&1;"
        "printf 'first words'; exec cat -v"
    )
    argv = [TUITEST, "record", "-snapshots", "-o", "t.tape", "sh", "-c", script]
    host = tuitest.spawn(argv, cwd=tmp_path, size=(50, 6), kernel_termios=True, timeout=20)
    host.wait_for_text("first words")
    host.wait_for_stable(0.3)
    host.send(b" hello\x01\x1b[<0;2;3M\xff")
    host.wait_for_text("M-^?")
    host.wait_for_stable(0.3)
    host.press("Ctrl+]")
    assert host.wait_for_exit() == ExitStatus(code=0)
    assert host.dirty_modes() == host.dirty_termios() == []

    tape = (tmp_path / "t.tape").read_text()
    assert "Set Size 50 6\n" in tape
    assert "Wait /first words/\n" in tape
    assert 'Type  hello\nKey Ctrl+a\nMouse Press Left 1 2 +SGR\nRaw "\\xff"\n' in tape
    assert (tmp_path / "testdata/t-02.golden").read_text() == "first words hello^A^[[<0;2;3MM-^?"
    assert cli("run", "-strict", "t.tape").returncode == 0


def test_a_recording_that_fails_gives_the_terminal_back(tuitest, tmp_path):
    (tmp_path / "testdata").touch()
    argv = [TUITEST, "record", "-snapshots", "-o", "t.tape", "printf", r"\033[?25lhi"]
    host = tuitest.spawn(argv, cwd=tmp_path, kernel_termios=True, timeout=20)
    assert host.wait_for_exit() == ExitStatus(code=3)
    assert host.dirty_modes() == host.dirty_termios() == []
    assert "ExpectExit 0" in (tmp_path / "t.tape").read_text()


def test_replay_shows_the_program_and_a_failed_snapshot(cli, tmp_path):
    (tmp_path / "s.golden").write_text("old")
    tape = "Spawn echo new|Sleep 99s|ExpectExit 0|Snapshot s"
    result = cli("replay", "-speed", "1000", "-width", "9", "-golden-dir", ".", "t.tape", tape=tape)
    assert (result.returncode, result.stdout) == (1, "new\n")
    assert "3: ExpectExit 0\n" in result.stderr
    assert "old       | new" in result.stderr
    assert cli("replay", "-step", "t.tape").returncode == 130


def test_replay_keeps_the_size_of_the_tape_on_a_larger_terminal(tuitest, tmp_path):
    picture = r"gone\n\033[1;38;5;9;48;2;1;2;3mabcdef界\n\033[?1002h\033[mlast"
    (tmp_path / "t.tape").write_text(f"Set Size 4 3\nSpawn printf '{picture}'\nExpectExit 0")
    argv = [TUITEST, "replay", "-step", "t.tape"]
    host = tuitest.spawn(argv, cwd=tmp_path, size=(20, 6), kernel_termios=True, timeout=20)
    host.press("Enter", "Enter")
    host.wait_for(lambda t: t.lines == ["abcd", "ef界", "last", "", "", "3: ExpectExit 0"])
    assert host.cell(2, 1).style == Style(fg=9, bg=(1, 2, 3), bold=True)
    host.press("Enter")
    assert host.wait_for_exit() == ExitStatus(code=0)
    assert (host.text, host.cursor[:2]) == ("abcd\nef界\nlast", (0, 3))
    assert host.dirty_modes() == host.dirty_termios() == []
