import itertools
import time

from tuios_py.fuzz.shrink import shrink


def test_only_what_matters_is_left():
    assert shrink(range(100), lambda items: {7, 50, 93} <= {*items}, True) == [7, 50, 93]


def test_another_failure_is_not_accepted():
    def run(items):
        return "ours" if {2, 5} <= {*items} else "another"

    assert shrink(range(9), run, "ours") == [2, 5]


def test_items_are_simplified():
    found = shrink([3, 900, 4], lambda items: sum(items) > 99, True, simplify=lambda n: range(n))
    assert found == [100]


def test_repeats_keep_a_race_from_steering_the_search():
    def racy():
        luck = itertools.cycle([True, False])
        return lambda items: 5 in items or next(luck)

    assert shrink(range(8), racy(), True) != [5]
    assert shrink(range(8), racy(), True, repeats=2) == [5]


def test_budget_and_deadline():
    tried = []
    assert shrink(range(64), tried.append, True, budget=5) == [*range(64)]
    assert len(tried) == 5
    assert shrink(range(64), lambda items: True, True, deadline=time.monotonic()) == [*range(64)]
