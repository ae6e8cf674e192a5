"""`tuios worktree`, with real git."""

import json
import subprocess
from pathlib import Path


def test_a_branch_gets_a_folder_and_a_session_and_no_work_is_lost(box, program):
    def git(folder, *arguments):
        identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"]
        command = [program("git"), "-C", folder, *identity, *arguments]
        return subprocess.run(command, env=box.env, check=True, capture_output=True).stdout

    assert "--repo" in box.run("worktree", "new", "x", code=1).stderr
    git(box.cwd, "init")
    git(box.cwd, "config", "status.showUntrackedFiles", "no")
    git(box.cwd, "commit", "--allow-empty", "-m", "first")
    for agent in ("nosuch --flag", "/bin/nosuch"):
        assert "nosuch'" in box.run("worktree", "new", "fix/login", "--agent", agent, code=1).stderr
    assert b"fix/login" not in git(box.cwd, "branch")
    box.run("worktree", "new", "fix/login")
    box.run("worktree", "new", "fix/login", "--agent", "true")
    (row,) = json.loads(box.run("worktree", "ls", "--json").stdout)
    assert (row["session"], row["branch"]) == ("work-fix-login", "fix/login")
    assert box.call("get-window", session=row["session"])["cwd"] == row["path"]

    tree = Path(row["path"])
    (tree / "notes.txt").write_text("mine")
    assert "1 file: notes.txt" in box.run("worktree", "rm", "fix/login", code=1).stderr
    git(tree, "checkout", "--detach")
    git(tree, "commit", "--allow-empty", "-m", "stray")
    assert "on no branch" in box.run("worktree", "rm", row["session"], "--stash", code=1).stderr
    git(tree, "checkout", "fix/login")
    assert (tree / "notes.txt").exists() and box.call("list-sessions")["sessions"]

    box.run("worktree", "rm", row["session"], "--stash")
    assert (tree.exists(), box.call("list-sessions")["sessions"]) == (False, [])
    assert git(box.cwd, "show", "stash^3:notes.txt") == b"mine"
    assert b"fix/login" in git(box.cwd, "branch")
