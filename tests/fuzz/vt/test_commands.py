import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tools.mutants import MUTANTS, SOURCE
from tuios_py.cli.vt import vt
from tuios_py.fuzz.vt import selfcheck
from tuios_py.fuzz.vt.case import Case
from tuios_py.fuzz.vt.verdict import Outcome, Verdict


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(vt, line.split(), catch_exceptions=False)


def test_dump(run):
    Path("a.vt").write_text("\x1b[1mabc界")
    lines = run("dump --size 4x2 a.vt").output.splitlines()
    assert {"size: 4x2", "main row 0: {bold}abc$", "main flags 0: wrapped"} <= set(lines)


@pytest.mark.parametrize("size", ["80", "0x5", "1000x1", "axb"])
def test_a_wrong_size_is_refused(run, size):
    result = run(f"fuzz --size {size}")
    assert result.exit_code != 0
    assert "as in 80x24" in result.output


def test_a_finding_is_saved_checked_and_minimised(run, monkeypatch):
    def dislikes_tabs(case):
        if any(b"\t" in step for step in case.steps if isinstance(step, bytes)):
            return Verdict(Outcome.FAILED, "a tab", {"row 0": "ours"}, {"row 0": "theirs"})
        return Verdict()

    with monkeypatch.context() as patch:
        patch.setattr(selfcheck, "check", dislikes_tabs)
        assert run("fuzz --cases 30").exit_code == 1
        file = min(Path("vt-findings").glob("*.vt"))
        assert file.with_suffix(".got").read_text() == "row 0: ours\n"
        assert file.with_suffix(".expected").read_text() == "row 0: theirs\n"
        assert run(f"check {file}").exit_code == run(f"min {file}").exit_code == 1
        assert Case.decode(file.with_suffix(".min.vt").read_bytes()).steps == [b"\t"]
        triage = run("triage vt-findings")
        assert triage.exit_code == 1
        assert "got      ours\n    expected theirs" in triage.output
    assert run("triage vt-findings").exit_code == 0


def test_the_names_of_files_and_findings_are_text(run, monkeypatch):
    codes = "\x1b]0;owned\x07"
    monkeypatch.setattr(selfcheck, "check", lambda case: Verdict(Outcome.FAILED, codes))
    printed = [run(f"fuzz --cases 1 --tokens 1 --out {codes}").output]
    (file,) = Path(codes).glob("*.vt")
    printed += [run(line).output for line in (f"check {file}", f"min {file}", f"triage {codes}")]
    for output in printed:
        assert r"\x1b]0;owned\x07" in output and "\x1b" not in output


def test_jobs_share_the_seeds(tmp_path):
    tuios = Path(sys.executable).with_name("tuios")
    command = [
        tuios,
        "vt",
        "diff",
        "--against",
        "pyte",
        "--cases",
        "21",
        "--size",
        "5x3",
        "--jobs",
        "2",
    ]
    assert "21 cases at 1 size" in subprocess.check_output(command, cwd=tmp_path, text=True)


def test_every_mutant_can_still_be_planted():
    for mutant in MUTANTS:
        assert (SOURCE / mutant.file).read_text().count(mutant.right) == 1, mutant.name
