"""A client or a daemon whose files are deleted or replaced while it runs."""

import shutil
import sys
from pathlib import Path

import pytest
import rich
import textual
from tuios_py.e2e.cases._steps import assert_restored, configure, enter, leader, start

import tuios_py

FROM_A_COPY = """
import sys
sys.path.insert(0, sys.argv.pop(1))
from tuios_py.cli.main import main
main()
"""


@pytest.fixture
def installed(box):
    for package in (tuios_py, textual, rich):
        shutil.copytree(Path(package.__file__).parent, box.root / "site" / package.__name__)
    for compiled in Path(tuios_py.__file__).parents[1].glob("*__mypyc*.so"):
        shutil.copy(compiled, box.root / "site")
    return box.root / "site"


def delete(site):
    shutil.rmtree(site)


def reinstall(site):
    """With the files' old times, as from an installer's cache."""
    shutil.copytree(site.rename(site.with_name("old")), site)


def edit(site):
    (site / "tuios_py/ui/overlays/help.py").write_text("1 / 0")


def test_an_old_daemon_refuses_its_first_image_and_keeps_the_text(box, installed):
    box.run("new", "-d", "main", env={"PYTHONPATH": str(installed)})
    client = box.client("attach")
    client.wait_for_text("$ ")
    reinstall(installed)
    enter(client, r"printf '\033Pq#1;2;100;0;0~~~\033\\\nafter%s\n' $?")
    client.wait_for(lambda t: "after0" in t.text and "restart-server" in t.text)
    assert not client.images


def test_an_old_daemon_says_so_when_a_client_first_needs_an_image(box, installed):
    box.run("new", "-d", "main", env={"PYTHONPATH": str(installed)})
    box.call("send-text", text="printf '\\033Pq#1;2;100;0;0~~~\\033\\\\\\nafter%s\\n' $?\n")
    box.wait_until(lambda: "after0" in box.call("capture-pane")["content"])
    reinstall(installed)
    client = box.client("attach")
    client.wait_for(lambda t: "after0" in t.text and "restart-server" in t.text)
    assert not client.images


@pytest.mark.parametrize("change", [delete, reinstall, edit])
def test_the_client_goes_on_and_says_what_to_do(box, installed, change):
    configure(box, "[appearance]\nascii_only = true\n")  # so no table of widths is needed yet
    box.run("new", "-d", "main")
    client = box.spawn([sys.executable, "-c", FROM_A_COPY, str(installed), "attach"])
    client.wait_for_text("|$ ")
    change(installed)
    leader(client, "?")
    client.wait_for_text("deleted or replaced")
    configure(box, "[appearance]\nshow_ram = true\n")
    enter(client, r"clear; printf '\n\n\n\n\n\n\n\033[4:3;38;5;99m界😀\033]2;界😀\a-%s\n' $?; cat")
    client.wait_for_text("界😀-0")
    client.resize(100, 30)
    client.click(50, 20, button="Right")
    client.wait_for_text("Close")
    client.press("Esc")
    client.wait_for(lambda t: "Close" not in t.text)
    box.run("restart-server")
    client.wait_for_text("Reconnected")
    leader(client, "x")
    client.wait_for_text("cat is still running")
    box.run("kill-session", "main")
    client.wait_for_exit()
    assert client.text == "[session main was killed]"
    assert_restored(client)


def test_an_import_that_fails_while_drawing_says_what_to_do(box):
    start(box)
    script = "from tuios_py.ui.drawing.widgets.dock import Dock\n"
    script += "Dock.draw = lambda *_: __import__('deleted')\n" + FROM_A_COPY
    client = box.spawn([sys.executable, "-c", script, "", "attach"], size=(250, 9))
    assert client.wait_for_exit().code == 1
    assert client.text.endswith("Reinstall tuios if it is gone, and run: tuios attach")
    assert_restored(client)
