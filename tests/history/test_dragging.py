import pytest
from tuios_py.e2e.cases._steps import enter, start


@pytest.mark.parametrize("before", ["seq 100", r"printf '\033[?1049h'"])
def test_typing_ends_a_drag_whose_release_was_lost(box, before):
    client = start(box)
    client.mouse("Press", "Left", 5, 5)
    enter(client, f"{before}; echo end$?")
    client.wait_for_text("end0")
