"""One comparison, and the faults that it must be able to notice."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tuios_py.e2e.sandbox import Sandbox

from tools.parity.differences import is_intended
from tools.parity.observer import Observer
from tools.parity.script import Script
from tools.plant_faults import Fault

FAULTS = {
    "control-characters-are-reset": Fault(
        "panes/children.py", "program.control_characters", "{}", "control characters"
    ),
    "umask-is-lost": Fault("panes/keeper.py", "os.umask(umask)", "os.umask(0)", "umask"),
    "file-limit-is-the-daemons": Fault(
        "panes/keeper.py", "_set_file_limit(file_limit,", "_set_file_limit(999,", "RLIMIT_NOFILE"
    ),
    "agent-names-nothing": Fault(
        "daemon/core/environment.py", 'else "TUIOS_AUTH_SOCK"', 'else "SSH_AUTH_SOCK"', "$SSH_AUTH"
    ),
    "no-pixels": Fault(
        "panes/pane.py", "terminal.rows, terminal.cell_size", "terminal.rows, (0, 0)", "resize"
    ),
    "mapped-keys-are-rewritten": Fault("input/encoder.py", "key.raw and key.code", "False", "send"),
    "cursor-keys-ignore-their-mode": Fault(
        "panes/pane.py", "terminal.mode(Mode.APPLICATION_CURSOR)", "False", "press"
    ),
}


class Difference(NamedTuple):
    subject: str
    plain: object
    in_pane: object
    modes: tuple[str, ...] = ()

    def __str__(self) -> str:
        after = f", after {''.join(self.modes)!r}" if self.modes else ""
        return f"{self.subject}: {self.plain!r} in a plain PTY, {self.in_pane!r} in a pane{after}"


def compare(script: Script, source: Path | None = None) -> list[Difference]:
    """`source` is a folder with a copy of tuios to run in place of the installed one."""
    with Sandbox() as box:
        if source:
            box.env["PYTHONPATH"] = str(source)
        (box.cwd / "real").mkdir()
        (box.cwd / "link").symlink_to("real")
        found = _all_differences(script, Observer(box, script, False), Observer(box, script, True))
        return [each for each in found if not is_intended(each.subject, each.in_pane)]


def _all_differences(script: Script, plain: Observer, pane: Observer) -> Iterator[Difference]:
    wanted, got = plain.starting_state(), pane.starting_state()
    for name in sorted(wanted.keys() | got.keys()):
        if wanted.get(name) != got.get(name):
            yield Difference(name, wanted.get(name), got.get(name))
    modes: list[str] = []
    for step in script.steps:
        if (expected := plain.play(step)) != (read := pane.play(step)):
            subject = f"{step.kind} {' '.join(map(repr, step.arguments))}"
            yield Difference(subject, expected, read, tuple(modes[-8:]))
        elif step.kind == "print" and not read:
            modes.append(step.arguments[0])
