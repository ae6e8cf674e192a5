"""What a window's title shows."""

import pytest

from tuios_py.ui.drawing.decorations import with_tilde


@pytest.mark.parametrize(
    ("home", "folder", "shown"),
    [("/a", "/a", "~"), ("/b", "/b/c", "~/c"), ("/d", "/de", "/de"), ("/", "/usr", "~/usr")],
)
def test_the_home_folder_is_a_tilde(monkeypatch, home, folder, shown):
    monkeypatch.setenv("HOME", home)
    assert with_tilde(folder) == shown
