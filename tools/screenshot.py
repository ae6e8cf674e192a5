"""Take the README's picture: make screenshot

The six agents are stand-ins that print a screen in the manner of each. Their states, questions
and choices are read from those screens by the bundled manifests.
"""

import argparse
import sys
from pathlib import Path

from tuios_py.e2e.sandbox import Sandbox

from tuios_py.harness.svg import render_svg

ROOT = Path(__file__).parents[1]
_LEADER = "\x02"
_STAND_IN = f"""#!{sys.executable} -S
import os, signal, sys, tty
tty.setcbreak(0)
screens = open(os.environ["SCREENS"]).read().split("\\f")
def draw(*_):
    rule = "─" * (os.get_terminal_size().columns - 1)
    print("\\x1b[H\\x1b[2J\\x1b[?25l" + screens[0].replace("<rule>", rule), end="", flush=True)
signal.signal(signal.SIGWINCH, draw)
while screens:
    draw()
    os.read(0, 1)
    del screens[0]
"""
_COLORS = {"dim": "2", "bold": "1", "green": "32", "red": "31", "cyan": "36", "gold": "33", "": ""}
_BOX = "<dim><rule><>\n❯ \n<dim><rule>\n  ? for shortcuts<>"
_SESSION = """\
<dim>> Sessions expire after a deploy. Find out why, and fix it.<>

<green>•<> <bold>Read<>(src/auth/session.py)
  <dim>└  Read 112 lines<>

• The signing key is made at start-up, so each deploy
  invalidates every cookie. I will load it instead.

<green>•<> <bold>Update<>(src/auth/session.py)
  <dim>└  41<> <red>- KEY = secrets.token_bytes(32)<>
  <dim>   41<> <green>+ KEY = settings.secret("session")<>

<green>•<> <bold>Bash<>(pytest tests/auth)
  <dim>└  38 passed in 2.1s<>

"""
_MIGRATION = """\
<dim>› Add an index for the invoice search<>

• The query scans <cyan>invoices<> by customer and date.
  I wrote migration <cyan>0042_invoice_index<>.

  <bold>Would you like to run the following command?<>

  $ alembic upgrade head

<cyan>› 1. Yes, proceed (y)<>
  2. Yes, and don't ask again for alembic (p)
  3. No, and tell Codex what to do differently (esc)

  <dim>Press enter to confirm or esc to cancel<>"""
_INSTALL = """\
<dim>> Add a dark mode toggle<>

│ Allow execution of [npm]?
│
│ <green>● 1. Allow once<>
│   2. Allow for this session
│   3. No, suggest changes (esc)"""
_TESTS = """\
<dim>› Cover the refund path with tests<>

• <bold>Added<> tests/test_refunds.py <green>(+64)<>
  <dim>1<> <green>+def test_a_partial_refund(order):<>
  <dim>2<> <green>+    refund = order.refund(cents=500)<>
  <dim>3<> <green>+    assert refund.remaining == 1500<>

• <bold>Working<> <dim>(41s • esc to interrupt)<>

› <dim>Ask Codex to do anything<>"""
# By session and branch: each window's name, its agent, and the screens that it goes through.
AGENTS = {
    ("api", "fix/login"): [
        ("sessions", "claude", f"{_SESSION}<gold>✻ Checking the other callers…<>\n\n{_BOX}"),
        ("index", "codex", _MIGRATION),
    ],
    ("billing", "refund-tests"): [
        ("refunds", "codex", _TESTS),
        ("changelog", "claude", f"✻ Writing…\n{_BOX}\f• The changelog is up to date.\n\n{_BOX}"),
    ],
    ("web", "dark-mode"): [
        ("toggle", "gemini", _INSTALL),
        ("styles", "aider", "Aider\n<rule>\n> "),
    ],
}


def start_agents(box: Sandbox) -> None:
    for (session, branch), agents in AGENTS.items():
        folder = box.write(box.home / session / ".git/HEAD", f"ref: refs/heads/{branch}").parents[1]
        box.run("new", "-d", session)
        for name, agent, screens in agents:
            for color, code in _COLORS.items():
                screens = screens.replace(f"<{color}>", f"\x1b[{code}m")
            box.write(agent, _STAND_IN).chmod(0o755)
            command = ["env", f"SCREENS={box.write(name, screens)}", str(box.cwd / agent)]
            box.call("new-window", session=session, name=name, cwd=str(folder), command=command)
            if name == agents[0][0]:
                box.call("close-window", session=session, window="0")
    finishing = {"session": "billing", "window": "changelog"}
    box.call("wait-for", condition="agent-state", until="working", **finishing)
    box.call("send-text", text="x", **finishing)
    box.call("wait-for", condition="agent-state", until="done", **finishing)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--theme", default="tokyonight-night")
    parser.add_argument("--size", nargs=2, type=int, default=(156, 34), metavar=("COLS", "ROWS"))
    parser.add_argument("--keys", default="", help="one to press after the leader, such as i")
    parser.add_argument("--out", type=Path, default=ROOT / "docs" / "screenshot.svg")
    options = parser.parse_args()
    with Sandbox(timeout=60) as box:
        config = "[appearance.sidebar]\nenabled = true\nwidth = 34\n"
        box.write(box.root / "config/tuios/config.toml", config)
        start_agents(box)
        client = box.client("--theme", options.theme, "attach", "api", size=options.size)
        client.wait_for_text("index")
        client.send(f"{_LEADER}{options.keys}" if options.keys else "")
        client.wait_for_stable(quiet=1.5)
        options.out.write_text(render_svg(client.screen()))


if __name__ == "__main__":
    main()
