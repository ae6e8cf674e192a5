import pytest

from tuios_py.paint import ColorDepth
from tuios_py.ui.host.abilities import Abilities


@pytest.mark.parametrize(
    ("variables", "depth"),
    [
        ("TERM=xterm-256color", ColorDepth.TRUECOLOR),
        ("TERM=screen-256color COLORTERM=truecolor", ColorDepth.INDEXED),
        ("TERM=screen-256color COLORTERM=truecolor TMUX=a", ColorDepth.TRUECOLOR),
        ("TERM=screen-256color COLORTERM=truecolor TMUX=a STY=b", ColorDepth.INDEXED),
        ("TERM=linux COLORTERM=truecolor", ColorDepth.BASIC),
        ("TERM=xterm-256color TERM_PROGRAM=Apple_Terminal", ColorDepth.INDEXED),
        ("TERM=xterm-256color TERM_PROGRAM=Apple_Terminal COLORTERM=24bit", ColorDepth.TRUECOLOR),
    ],
)
def test_the_nearest_terminal_is_believed(variables, depth):
    assert Abilities.of(dict(each.split("=") for each in variables.split())).depth == depth
