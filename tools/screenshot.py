"""Take the README's picture: make screenshot"""

import shutil
from pathlib import Path

from tuios_py.e2e.sandbox import Sandbox

from tuios_py.harness import Terminal
from tuios_py.harness.svg import render_svg

ROOT = Path(__file__).parents[1]
_LEADER = "\x02"
_PROMPT = r"PS1='\[\e[1;34m\]\w\[\e[m\] $ '"


def _run(client: Terminal, command: str, shows: str) -> None:
    client.wait_for_stable(quiet=0.5)
    client.type(f"{command}\r")
    client.wait_for_text(shows)


def main() -> None:
    with Sandbox() as box:
        project = box.home / "tuios"
        caches = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / "tuios_py" / "daemon", project / "daemon", ignore=caches)
        with (box.home / ".bashrc").open("a") as profile:
            profile.write(f"{_PROMPT}\n")
        client = box.client(
            "--theme", "tokyonight-night", "new", "work", size=(132, 38), cwd=project
        )
        client.wait_for_text("$ ")
        box.run("set-workspace-name", "1", "code")
        vim = "vim -u DEFAULTS -i NONE -c 'set nowrap number bg=dark' daemon/clients/feed.py"
        _run(client, vim, "class Feed")

        client.send(f"{_LEADER}|")
        _run(client, "tuios list-windows", "WORKSPACE")
        box.run("new-window", "--no-focus", "--workspace", "2", "logs")
        client.send(f"{_LEADER}-")
        _run(client, "ls --color daemon", "window.py")

        client.send(f"{_LEADER}Pwin")
        client.wait_for_stable(quiet=1)
        (ROOT / "docs" / "screenshot.svg").write_text(render_svg(client.screen()))


if __name__ == "__main__":
    main()
