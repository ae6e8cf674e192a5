from contextlib import closing

import pytest

from tuios_py.fuzz.vt import campaign
from tuios_py.fuzz.vt.campaign import Plan, Tally
from tuios_py.fuzz.vt.case import Case, Size, cut, example
from tuios_py.fuzz.vt.differential import REFERENCES, Differential
from tuios_py.fuzz.vt.dump import dump_terminal
from tuios_py.fuzz.vt.verdict import Outcome, differing, minimize

pytest.importorskip("pyghostty")

SEEDS = {"ghostty": 1000, "pyte": 100, "tmux": 40}


@pytest.fixture(scope="module")
def ghostty():
    with closing(Differential("ghostty")) as oracle:
        yield oracle


@pytest.fixture(params=REFERENCES)
def reference(request, program):
    if request.param == "tmux":
        program("tmux")
    return request.param


@pytest.fixture
def oracle(reference):
    with closing(Differential(reference)) as oracle:
        yield oracle


def differs(oracle, case):
    return bool(differing(*oracle.both(case, [len(case.steps)])[0]))


def test_generated_cases_agree(reference):
    tally = Tally()
    for result in campaign.run(Plan(reference), range(SEEDS[reference])):
        assert result.verdict.outcome is not Outcome.FAILED, result.seed
        tally.add(result)
    assert tally.count(Outcome.CLEAN) > 0.95 * tally.count()


def test_each_known_difference_still_differs(oracle):
    """If this fails, one side has changed: remove the entry, or undo the change."""
    for difference in oracle.profile.differences:
        assert oracle(difference.example)[:2] == (Outcome.EXPLAINED, difference.name)


def test_all_that_a_profile_leaves_out_would_differ(oracle):
    for pattern, text in oracle.profile.lacks.items():
        assert differs(oracle, example(text)), pattern
        assert oracle.adapt(example(text)).steps == []
    for gap in oracle.profile.gaps:
        assert differs(oracle, gap.example), gap.name


def test_a_wrong_attribute_is_noticed(oracle, monkeypatch):
    dumper = oracle.profile.dumper

    def without_bold(terminal, replies):
        return {name: text.replace("bold", "") for name, text in dumper(terminal, replies).items()}

    case = example("a\r\n", "\x1b[1m", "b", "\x1b[H", "c")
    assert oracle(case).outcome is Outcome.CLEAN
    monkeypatch.setattr(oracle.profile, "dumper", without_bold)
    assert oracle(case).outcome is Outcome.FAILED
    assert b"".join(minimize(case, oracle).steps) in (b"\x1b[1m", b"\x1b[1")


def test_a_difference_that_healed_excuses_no_other(ghostty, monkeypatch):
    case = example("\x7f", "\x1bc", "\x1b(0界")
    monkeypatch.setattr(ghostty.profile, "differences", ghostty.profile.differences[:1])
    assert ghostty(case)[:2] == (Outcome.FAILED, "row differs after text")


def test_a_crash_of_the_reference_costs_one_case(ghostty):
    crash = example("\x1b[?69h\x1b[;3s\x1b[6;4Hक्\u200dष", size=Size(4, 6))._replace(history=0)
    assert ghostty(crash)[:2] == (Outcome.ABORTED, "it ended with SIGSEGV")
    assert ghostty(example("x")).outcome is Outcome.CLEAN


def test_an_exception_of_ours_is_a_failure(ghostty, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(ghostty.profile, "dumper", lambda terminal, replies: 1 / 0)
        assert ghostty(example("x")).signature.startswith("crash: ZeroDivisionError")
    assert ghostty(example("y")).outcome is Outcome.CLEAN


def test_the_public_corpus_agrees(ghostty, public_data):
    files = sorted((public_data / "vtcorpus").glob("*.vt"))
    assert len(files) > 80
    others = {}
    for file in files:
        case = Case.decode(file.read_bytes())
        bytewise = case.with_steps(cut(case.steps, 1))
        assert dump_terminal(bytewise.replay()) == dump_terminal(case.replay())
        if signature := ghostty(case).signature:
            others[file.stem] = signature
    # Ghostty has no DECSTR, and prints DEL.
    assert others == {"decstr": "outside the profile", "nul_and_del": "delete is not text"}
