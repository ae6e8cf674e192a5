import pytest

from tuios_py.patterns import compile_pattern


def test_a_pattern_built_to_backtrack_is_answered():
    assert compile_pattern("(a+)+$").search("a" * 100_000 + "!") is None


def test_spans_count_characters():
    assert [found.span() for found in compile_pattern(r"\pL+").finditer("界é 1 b")] == [
        (0, 2),
        (5, 6),
    ]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("(", "missing"),
        (r"(a)\1", "invalid escape"),
        ("\udc80", "not valid UTF-8"),
        ("[ab]{1000}" * 20, "too large"),
        (r"\pL{400}", "too large"),
    ],
    ids=range(5),
)
def test_refusals(source, reason):
    with pytest.raises(ValueError, match=reason):
        compile_pattern(source)
