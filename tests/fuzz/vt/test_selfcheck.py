import pytest

from tuios_py.fuzz.vt import campaign
from tuios_py.fuzz.vt.campaign import Plan
from tuios_py.fuzz.vt.case import Case, joined
from tuios_py.fuzz.vt.generator import generate
from tuios_py.fuzz.vt.splitmix import SplitMix
from tuios_py.fuzz.vt.verdict import Outcome


@pytest.mark.parametrize("first", range(0, 10_000, 500))
def test_every_property_holds(first):
    for seed, _, verdict in campaign.run(Plan(), range(first, first + 500)):
        again = f"tuios vt fuzz --seed {seed} --cases 1"
        assert verdict.outcome is Outcome.CLEAN, f"{again}\n{verdict.first_differences()}"


def test_splitmix_gives_the_published_numbers():
    random = SplitMix(0)
    assert [random.next(), random.next()] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


def test_a_case_comes_back_from_its_file():
    for case in map(generate, range(200)):
        read = Case.decode(case.encode())
        assert read.with_steps(joined(read.steps)) == case.with_steps(
            joined(filter(None, case.steps))
        )
