"""A session answers to the name that it is shown with."""

import pytest
from tuios_py.e2e.cases._steps import leader, start


@pytest.fixture
def shop(box):
    box.run("new", "-d", "first")
    box.run("set-session-name", "shop")


def test_commands_take_the_shown_name_and_ls_prints_it(box, shop):
    assert box.run("ls").stdout.startswith("shop: 1 window")
    for name in ("shop", "first"):
        assert box.call("session-info", session=name)["session_name"] == "first"
    client = start(box, "attach", "shop")
    leader(client, "d")
    client.wait_for_text("[detached from shop]")
    box.run("kill-session", "shop")
    assert box.call("list-sessions")["sessions"] == []


def test_no_two_sessions_share_a_name(box, shop):
    assert "already exists" in box.run("new", "-d", "shop", code=1).stderr
    assert "first name of session 'shop'" in box.run("new", "-d", "first", code=1).stderr
    box.run("new", "-d", "other")
    for taken in ("shop", "first"):
        box.run("set-session-name", "-s", "other", taken, code=1)
    box.run("set-session-name", "-s", "other", "session-0")
    assert box.run("new", "-d").stdout == "Created session session-1.\n"


def test_a_saved_session_keeps_its_shown_name_too(box, shop):
    box.run("kill-server")
    assert box.run("ls", code=3).stdout.startswith("shop: 1 window")
    assert "tuios resurrect shop" in box.run("--no-restore", "new", "-d", "shop", code=1).stderr
    box.run("resurrect", "-d", "shop")
    box.run("kill-server")
    box.run("kill-session", "shop")
    assert box.run("ls", code=3).stdout == ""
