"""The Python client against a real daemon."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tuios_py.client import (
    Client,
    CommandError,
    ErrorCode,
    Gap,
    NoDaemon,
    TimedOut,
    methods,
    verbs,
)

MANUAL = (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8")
EXTENSION, CALLS, ERRORS = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)


@pytest.fixture
def inside(box, monkeypatch):
    """This process has the sandbox's environment, and so finds no other daemon."""
    for name in [name for name in os.environ if name.startswith("TUIOS_")]:
        monkeypatch.delenv(name)
    for name, value in box.env.items():
        # The sandbox ends every process that carries its mark.
        if value != str(box.root):
            monkeypatch.setenv(name, value)
    monkeypatch.chdir(box.cwd)


@pytest.fixture
def tuios(box, inside):
    box.run("new", "-d", "main")
    return Client("main")


def python(box, text):
    done = subprocess.run(
        [sys.executable, "-c", text], env=box.env, cwd=box.cwd, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def end_command(tuios, window, status):
    tuios.send_text(rf"printf '\033]133;C\a\033]133;D;{status}\a'" + "\n", window=window)


def test_the_manuals_extension(box, tuios):
    assert len(EXTENSION.splitlines()) <= 20
    tuios.new_window("build", focus=False)
    screen = box.client("attach", "main")
    box.wait_until(lambda: tuios.list_clients().clients)
    extension = box.spawn([sys.executable, box.write("extension.py", EXTENSION)])
    extension.wait_for_text("Watching")
    end_command(tuios, "build", 2)
    screen.wait_for_text("A command in build failed with 2.")
    assert tuios.get_window("build").accent == "red"
    end_command(tuios, "build", 0)
    box.wait_until(lambda: tuios.get_window("build").accent == "")
    tuios.kill_server()
    assert extension.wait_for_exit().code == 0
    assert box.daemon_pid is None


def test_the_manuals_other_examples(box):
    assert python(box, CALLS) == f"0 1 True\n1 1 False\n0 {os.uname().sysname}\n\n"
    assert python(box, ERRORS) == "session_not_found work\n"


def test_it_imports_neither_textual_nor_asyncio(box):
    program = (
        "import sys\nfrom tuios_py.client import *\nfrom tuios_py.client import verbs\n"
        "Client().new_session()\nClient().events().close()\nprint(*sys.modules)"
    )
    loaded = set(python(box, program).split())
    assert "tuios_py.client.events" in loaded
    assert not {"asyncio", "textual", "rich", "click"} & loaded


def test_no_command_is_hidden_by_another_attribute():
    assert not dict(methods.commands()).keys() & {*vars(Client), *vars(Client())}


def test_results_are_objects_and_paths_start_here(box, tuios):
    box.write("sub/file", "")
    assert tuios.run(["ls"], cwd=Path("sub")).output == "file\n"
    failed = tuios.run(["sh", "-c", "pwd; exit 3"])
    assert (failed.output, failed.exit_code) == (f"{box.cwd}\n", 3)
    request = verbs.NewWindow(name="made")
    assert isinstance(tuios.call(request), verbs.WindowCreated)
    assert request == verbs.NewWindow(name="made")
    assert tuios.list_windows().windows[1].display_name == "made"


def test_a_call_keeps_to_the_clients_session(box, tuios):
    box.run("new", "-d", "later")
    assert tuios.session_info().session_name == "main"
    assert tuios.session_info(session="later").session_name == "later"


def test_errors(box, tuios):
    with pytest.raises(CommandError, match="Did you mean 'main'") as refused:
        tuios.list_windows(session="mian")
    assert refused.value.code is ErrorCode.SESSION_NOT_FOUND
    with pytest.raises(CommandError) as refused:
        tuios.select_workspace(100)
    assert refused.value.hint.param == "workspace"
    with pytest.raises(CommandError, match="Did you mean 'bell'"):
        tuios.events("bel")
    with pytest.raises(TimedOut):
        tuios.wait_for("window-exit", timeout=1)
    with pytest.raises(TypeError, match=r"new_window\(\).*nmae"):
        tuios.new_window(nmae="x")
    with pytest.raises(AttributeError, match="no command 'new_windoe'"):
        tuios.new_windoe()
    tuios.kill_server()
    with pytest.raises(NoDaemon):
        tuios.list_windows()


def test_events_can_be_read_on_after_a_timeout(tuios):
    with tuios.events("window-created", timeout_seconds=0.01) as events:
        with pytest.raises(TimedOut):
            next(events)
        made = [tuios.new_window().window_id for _ in range(2)]
        events.timeout_seconds = 15
        assert [next(events).window, next(events).window] == made
    assert list(events) == []


def test_another_thread_can_end_the_events(tuios):
    with ThreadPoolExecutor() as pool, tuios.events("bell", timeout_seconds=15) as events:
        read = pool.submit(list, events)
        tuios.hello()
        events.close()
        assert read.result() == []


@pytest.mark.parametrize("fault", ["restart", "crash"])
def test_events_outlive_the_daemon_and_a_change_of_names(box, tuios, fault):
    window = tuios.new_window("old").window_id
    with tuios.events("bell", window="old", timeout_seconds=15) as events:
        tuios.set_window(window="old", name="new")
        if fault == "restart":
            box.run("restart-server")
        else:
            box.crash_daemon()
            box.run("start-server")
        assert next(events) == Gap(0)
        tuios.send_text("printf '\\a'\n", window="new")
        assert next(events).window == window
