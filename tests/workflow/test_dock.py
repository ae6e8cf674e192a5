"""The dock's cells."""

import subprocess

import pytest
from tuios_py.e2e.cases._steps import configure, enter, split, start

from tuios_py.git import branch_of


def git(box, *args):
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    command = [box.require("git"), *identity, *args]
    return subprocess.run(command, cwd=box.cwd, env=box.env, check=True, capture_output=True).stdout


def wait_for_dock(client, text, present=True):
    client.wait_for(lambda t: (text in t.line(t.size[1] - 1)) == present)


def test_the_branch_of_a_folder_is_the_one_that_git_gives(box):
    assert branch_of(str(box.cwd)) == ""
    git(box, "init", "-b", "topic/é")
    git(box, "commit", "--allow-empty", "-m", "start")
    git(box, "worktree", "add", "-b", "other", "../second")
    (box.cwd / "a/b").mkdir(parents=True)
    assert branch_of(str(box.cwd / "a/b")) == "topic/é"
    assert branch_of(str(box.root / "second")) == "other"
    git(box, "checkout", "--detach")
    assert branch_of(str(box.cwd)) == git(box, "rev-parse", "--short=7", "HEAD").decode().strip()


def test_the_lists_place_the_cells_and_the_pane_fills_them(box):
    git(box, "init", "-b", "trunk", str(box.home / "project"))
    configure(box, '[dock]\nleft = ["workspaces"]\ncenter = ["folder"]\nright = ["git", "mode"]')
    client = start(box)
    enter(client, "cd ~/project")
    middle = " ~/project ".center(80)[11:-17]
    client.wait_for(lambda t: t.line(23) == f" 1:project {middle} trunk  TERMINAL")
    assert client.line(22).startswith("╰─ bash ~/project ─")
    enter(client, "git checkout -qb feature; cat")
    client.wait_for(lambda t: t.line(23).split() == ["1:cat", "~/project", "feature", "TERMINAL"])
    box.run("show-message", "No list hides this")
    wait_for_dock(client, "No list hides this")


def test_cells_run_once_on_a_timer_on_an_event_and_as_a_stream(box):
    cells = {
        "once": "command = 'echo x >>once; echo once$(wc -l <once)'\n"
        "on-click = 'echo $TUIOS_CLICK_BUTTON >clicked'",
        "timer": "command = 'echo x >>timer; echo timer$(wc -l <timer)'\nrefresh = '1s'",
        "event": "command = 'echo x >>event; echo event$(wc -l <event)'\n"
        "refresh = 'event:after-new-window'",
        "push": "command = 'exec tail -f lines'\nrefresh = 'push'\nmax-width = 12",
    }
    tables = "".join(f"[dock.custom.{name}]\n{text}\n" for name, text in cells.items())
    configure(box, f"[dock]\nleft = {[f'custom/{name}' for name in cells]}\n{tables}")
    lines = box.write("lines", "first\n")
    client = start(box)
    client.wait_for_regex(r"once1  timer[2-9]  event1  first ")
    split(client)
    lines.write_text("first\n\x1b]52;c;eA==\a\x1b[2J\x1b[31mred\x1b[m [b]and so on\n")
    client.wait_for_regex(r"once1  timer\d+  event2  red \[b\]and … ")
    x, y = client.find("red")
    assert (client.cell(x, y).style.fg, client.clipboard) == (1, None)
    client.click(2, 23, "Right")
    wait_for_dock(client, "once2")
    assert (box.cwd / "clicked").read_text() == "right\n"
    box.run("refresh-dock", "once")
    wait_for_dock(client, "once3")
    box.call("detach-client")
    client.wait_for_exit()
    box.wait_until(lambda: "tail" not in [each.name() for each in box.processes()])


@pytest.mark.parametrize("refresh", ["1s", "push"])
def test_a_command_that_hangs_or_floods_delays_no_key(box, refresh):
    configure(
        box,
        '[dock]\nright = ["custom/hangs", "custom/floods"]\n'
        f'[dock.custom.hangs]\ncommand = "sleep 600"\nrefresh = "{refresh}"\n'
        f'[dock.custom.floods]\ncommand = "yes flood"\nrefresh = "{refresh}"\n',
    )
    client = start(box)
    enter(client, "echo free-$((6 * 7))")
    client.wait_for_text("free-42")
    wait_for_dock(client, "did not finish in 3" if refresh == "1s" else " flood")
    configure(box, "")
    client.press("Enter")
    box.wait_until(lambda: not {"yes", "sleep"} & {each.name() for each in box.processes()})


def test_a_viewer_runs_no_command(box):
    configure(
        box, '[dock]\nright = ["custom/a"]\n[dock.custom.a]\ncommand = "echo ran >>a; wc -l <a"'
    )
    box.run("new", "-d")
    box.client("attach", "--read-only").wait_for_text("VIEWER")
    client = start(box, "attach")
    client.wait_for(lambda t: t.line(23).endswith(" 1"))
    assert (box.cwd / "a").read_text() == "ran\n"
