"""Plant one fault at a time in a copy of tuios, and see that the right oracle catches it."""

import re
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import click
from tuios_py.e2e.fuzz.campaign import options_for_tuios

import tuios_py
from tuios_py.fuzz.tui import fuzz

PACKAGE = Path(tuios_py.__file__).parent


class Fault(NamedTuple):
    file: str
    sound: str
    faulty: str
    # A pattern for the start of the finding's detail.
    oracle: str


FAULTS = {
    "last-changed-row-is-not-repainted": Fault(
        "ui/drawing/desktop.py", "max(update.rows) + 1", "max(update.rows)", "panes show"
    ),
    "floating-border-has-a-gap": Fault(
        "ui/drawing/widgets/frame.py",
        "[marks[3]] * (height - 2)",
        '[marks[3] if state.tiling or y != 4 else (" ", style) for y in range(height - 2)]',
        "borders close",
    ),
    "cursor-shows-through-what-covers-it": Fault(
        "ui/drawing/desktop.py", "cursor.visible and in_view", "cursor.visible", "the cursor is"
    ),
    "renamed-window-keeps-its-title": Fault(
        "ui/drawing/state.py",
        "        self.scene = scene\n",
        "        from msgspec.structs import replace\n"
        "        old = [(w, self.label(w.id) or w) for w in scene.windows]\n"
        "        scene.windows[:] = [replace(w, title=was.title) for w, was in old]\n"
        "        self.scene = scene\n",
        "reattaching changes nothing",
    ),
    "bracketed-paste-stays-on-after-exit": Fault(
        "ui/host/terminal.py",
        'for mode in _MODES)\n    + "\\x1b[0 q',
        'for mode in _MODES[:-2])\n    + "\\x1b[0 q',
        "the program left|the other terminals leave",
    ),
    "daemon-action-raises": Fault(
        "daemon/commands/verbs/layouts.py",
        "space.equalize(desk)",
        "space.equalize()",
        "the daemon logs",
    ),
    "first-client-keeps-the-size": Fault(
        "daemon/core/views.py",
        "for client in self._wide():",
        "for client in reversed(self._wide()):",
        "the client in use",
    ),
    "cropped-desk-is-never-panned": Fault(
        "ui/drawing/cropping.py",
        "_within(state.pan, _desk_excess(state))",
        "(0, 0)",
        "a cropped client",
    ),
    "image-shows-through-what-covers-it": Fault(
        "ui/images/visible.py", "for cover in covers:", "for cover in covers[:0]:", "images show"
    ),
    "client-keeps-its-first-roster": Fault(
        "ui/drawing/desktop.py",
        "frame.roster or [], True",
        "state.roster or frame.roster, True",
        "agents have",
    ),
    "page-is-sent-no-row-twice": Fault(
        "ui/browser/display.py",
        "!= self._shown.get(y):",
        "and y not in self._shown:",
        "panes show",
    ),
    "reply-loses-all-but-ascii": Fault(
        "daemon/commands/questions.py",
        "pane.write(text.encode())",
        'pane.write(text.encode("ascii", "ignore"))',
        ".*never read the reply",
    ),
    "scrolling-viewer-counts-as-used": Fault(
        "commands/verbs/copying.py",
        "Trait.FOR_VIEWERS | Trait.PASSIVE",
        "Trait.FOR_VIEWERS",
        "a viewer changes",
    ),
    "fork-hears-of-no-resize": Fault(
        "cli/preloader/caller.py", "_signal.SIGWINCH, ", "", ".*last paint was for a size"
    ),
    "web-server-counts-only-keys": Fault(
        "web/tabs.py",
        "+= isinstance(message, page.Input)",
        "+= isinstance(message, page.Keystroke)",
        "the web server counts",
    ),
    "tmux-cannot-word-a-refusal": Fault(
        "tmux/call.py", 'os.fsencode(message) + b"', 'message + b"', "calls of tmux"
    ),
    "guess-is-never-taken-back": Fault(
        "ui/prediction/echo.py", "self._guessed.guess = None", "pass", "panes show"
    ),
    "follower-has-its-own-view": Fault(
        "daemon/clients/channel.py", "request.follow or ", "", "a follower follows"
    ),
}


def plant(fault: Fault, folder: Path) -> None:
    # A compiled module would hide the fault in its source.
    stale = ["*.so"] if fault.file.startswith(("vt/", "paint/")) else []
    shutil.copytree(PACKAGE, folder / PACKAGE.name, ignore=shutil.ignore_patterns(*stale))
    file = folder / PACKAGE.name / fault.file
    source = file.read_text("utf-8")
    if source.count(fault.sound) != 1:
        raise click.ClickException(f"{fault.file} no longer has {fault.sound!r} exactly once")
    file.write_text(source.replace(fault.sound, fault.faulty), "utf-8")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(FAULTS))
@click.option("--seed", default=1)
@click.option("--iterations", default=40, help="The most for each fault.")
@click.option("--shrink", is_flag=True, help="Minimise each finding, and print its tape.")
def main(names: tuple[str, ...], **given: int) -> None:
    """Plant the named faults, or all. Exits 1 if one goes unnoticed."""
    missed = False
    for name in names or FAULTS:
        started = time.monotonic()
        with tempfile.TemporaryDirectory() as folder:
            plant(FAULTS[name], Path(folder))
            options = options_for_tuios(
                source=Path(folder), patience=5, stop_on_first=True, **given
            )
            report = fuzz(options)
        said = "".join(finding.detail.partition("\n")[0][:100] for finding in report.findings)
        caught = bool(re.match(FAULTS[name].oracle, said))
        missed |= not caught
        effort = f"{report.iterations} iterations, {time.monotonic() - started:.0f} s"
        click.echo(f"{'caught' if caught else 'MISSED'} {name} ({effort}): {said}")
        for finding in report.findings if options.shrink or not caught else ():
            click.echo(f"{finding.detail}\n{finding}")
    sys.exit(missed)


if __name__ == "__main__":
    main()
