"""docs/recipes.md, each recipe as it stands there."""

import pytest
from tuios_py.e2e.cases._frames import wait_for_frame, wait_for_frames
from tuios_py.e2e.cases._steps import configure, enter, leader, split, start, wait_until_gone

from tests.docs.test_examples import bash, block


def use(box, holding):
    configure(box, block("recipes", "toml", holding))


def test_lazygit_in_a_popup(box):
    box.require("git"), box.require("lazygit")
    use(box, "lazygit")
    box.write(
        box.root / "config/lazygit/config.yml",
        "disableStartupPopups: true\nupdate:\n  method: never\ngit:\n  autoFetch: false\n",
    )
    bash(box, "git init -q ~/project; touch ~/project/unstaged.txt")
    client = start(box, size=(120, 41))
    enter(client, "cd ~/project")
    client.wait_for_text("1:project")
    leader(client, "Alt+g")
    client.wait_for_text("?? unstaged.txt")
    client.type("q")
    wait_for_frames(client, (0, 0, 120, 40))


def test_the_sessionizer(box):
    box.require("fzf")
    use(box, "sessionizer")
    box.write(box.home / "bin/sessionizer", block("recipes", "sh")).chmod(0o700)
    for name in ("blog", "my shop"):
        (box.home / "src" / name).mkdir(parents=True)
    client = start(box, env={"PATH": f"{box.home}/bin:{box.env['PATH']}"})
    leader(client, "Ctrl+f")
    client.wait_for_text("2/2")
    client.type("shop")
    client.wait_for_text("1/2")
    client.press("Enter")
    client.wait_for(lambda t: " my shop " in t.line(23) and "bash ~/src/my shop" in t.line(22))
    leader(client, "w", "L")
    client.wait_for_text("session-0")
    wait_for_frames(client, (0, 0, 80, 23))


def test_a_branch_in_the_dock(box):
    box.require("git")
    use(box, "custom/changes")
    client = start(box)
    bash(box, "git init -qb trunk project; touch project/a project/b")
    enter(client, "cd project")
    client.wait_for(lambda t: " trunk  2 changed " in t.line(23))
    enter(client, "rm a b")
    client.wait_for(lambda t: " trunk  bsp " in t.line(23))


def test_logging_a_pane(box):
    use(box, "pipe-pane")
    client = start(box)
    leader(client, "Alt+l")
    client.wait_for_text("[piped]")
    enter(client, "echo logged-$((6 * 7))")
    (log,) = box.home.glob("pane-*.log")
    box.wait_until(lambda: "logged-42" in log.read_text())
    leader(client, "Alt+l")
    wait_until_gone(client, "[piped]")


@pytest.mark.parametrize(
    ("editor", "file"), [("vim", "home/.vimrc"), ("nvim", "config/nvim/plugin/tuios.vim")]
)
def test_moving_through_splits_and_panes(box, editor, file):
    box.require(editor)
    use(box, "ctrl+h")
    box.write(box.root / file, block("recipes", "vim"))
    client = start(box, size=(120, 41))
    split(client)
    split(client, "-")
    client.press("Ctrl+k")
    enter(client, f"{editor} -n -c vsplit -c split")
    wait_for_frame(client, 60, 0, 60, 20)
    client.wait_for(lambda t: t.text.count("[No Name]") >= 3)
    # The editor has the top right pane, and in it two splits on the left and one on the right.
    upper, lower, right = (61, 1), (61, range(8, 12)), (range(88, 93), 1)
    shell_below, shell_left = (63, 21), (3, 1)
    for key, place in [
        ("j", lower), ("j", shell_below), ("k", lower), ("k", upper), ("l", right), ("h", upper),
        ("h", shell_left), ("l", upper),
    ]:  # fmt: skip
        client.press(f"Ctrl+{key}")
        x, y = (each if isinstance(each, range) else [each] for each in place)
        client.wait_for(lambda t, x=x, y=y: t.cursor.x in x and t.cursor.y in y)
