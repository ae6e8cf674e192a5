import pytest

from tuios_py.ui.overlays import fuzzy
from tuios_py.ui.overlays.listing import Item, Listing, ranked

# A query, the label that it should find first, and a rival that matches too.
CONTESTS = [
    ("vi", "vi", "vim"),
    ("vim", "vimdiff", "nvim"),
    ("sw", "Select window", "Answer"),
    ("window new", "New window", "Rename the workspace window"),
    ("theme", "Choose a theme", "Take the moment"),
]


@pytest.mark.parametrize(("query", "winner", "rival"), CONTESTS)
def test_ranking(query, winner, rival):
    found = ranked([Item(0, label) for label in (rival, "zzz", winner)], query)
    assert [item.label for item in found] == [winner, rival]


def test_keywords_match_only_as_typed_and_after_labels():
    items = [
        Item(0, "Quit", keywords="exit"),
        Item(0, "Next item"),
        Item(0, "Q", keywords="e x it"),
    ]
    assert [item.label for item in ranked(items, "exit")] == ["Next item", "Quit"]


def test_hits_keep_their_places_where_lower_case_is_longer():
    assert fuzzy.match("bul", "İstanbul").positions == {5, 6, 7}


@pytest.mark.parametrize("height", [1, 2, 5, 40])
def test_the_choice_is_always_in_view(height):
    listing = Listing()
    listing.fill(Item(n, str(n), group=f"group {n // 4}") for n in range(20))
    for step in [1] * 25 + [-1] * 25 + [7] * 5:
        listing.step(step, wrap=True)
        assert listing.index in listing.in_view(height)
