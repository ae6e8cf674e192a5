"""Samples of `make glass` and `make parity`, and a planted fault for each."""

import pytest

from tools.glass import campaign as glass
from tools.glass.hosts import HOSTS
from tools.parity import campaign as parity
from tools.parity.script import generate
from tools.plant_faults import plant


@pytest.mark.parametrize("host", HOSTS)
def test_every_letter_reaches_the_host(host):
    assert list(glass.failures(host, range(30), patience=15)) == []


def test_a_lost_letter_is_noticed(tmp_path):
    fault = glass.FAULTS["the-host-is-not-measured"]
    plant(fault, tmp_path)
    assert "Devanagari words: row 0 shows" in next(glass.failures(fault.oracle, range(0), tmp_path))


def test_a_program_sees_the_same_in_a_pane():
    assert parity.compare(generate(1, 200)) == []


def test_a_difference_is_noticed(tmp_path):
    plant(parity.FAULTS["no-pixels"], tmp_path)
    assert "size" in [each.subject for each in parity.compare(generate(1, 0), tmp_path)]
