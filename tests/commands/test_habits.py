import pytest

from tuios_py.commands.line import parse
from tuios_py.errors import TuiosError


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("kill-pane", "Did you mean close-window?"),
        ("kill-sever", "Did you mean kill-server?"),
        ("kill-everything", "To start a program"),
    ],
)
def test_no_guess_ends_programs(typed, advice):
    with pytest.raises(TuiosError) as error:
        parse(typed)
    assert advice in str(error.value)
