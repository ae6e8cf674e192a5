import re
import subprocess
import sys
from pathlib import Path

import pytest

from tools import fuzz_parsers
from tools.parser_targets import TARGETS, Target


def test_damaged_input_gives_a_result_or_a_clean_error():
    argv = [sys.executable, "-m", "tools.fuzz_parsers", "--seed", "1", "--inputs", "150"]
    run = subprocess.run(argv, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert re.findall(r"(\S+): [1-9]\d* read", run.stdout) == [*TARGETS]


@pytest.mark.parametrize(
    ("parse", "fault"),
    [(bytes.decode, "UnicodeDecodeError"), (re.compile(rb"(.+)+\0\0\0").match, "over 0.05 s")],
)
def test_a_careless_parser_is_caught(monkeypatch, parse, fault):
    monkeypatch.setattr(fuzz_parsers, "CPU_SECONDS", 0.05)
    results = fuzz_parsers.campaign(Target(lambda: [b"a b c"], parse), 1, 500, 60)
    assert any(said.startswith(fault) for said, _ in results)
