"""Plant faults one at a time in a copy of the source, and see which oracle notices each."""

import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import click

import tuios_py
from tuios_py.fuzz.vt import campaign
from tuios_py.fuzz.vt.verdict import Outcome

SOURCE = Path(tuios_py.__file__).parent
ORACLES = campaign.SELF, "ghostty"
SEEDS = 5000


class Mutant(NamedTuple):
    name: str
    file: str
    right: str
    wrong: str


MUTANTS = [
    Mutant("SGR drops italics", "vt/sgr.py", "    3: ITALIC,", "    3: FAINT,"),
    Mutant(
        "bright colours are dim",
        "vt/sgr.py",
        "(FOREGROUND, PALETTE | 8 + n)",
        "(FOREGROUND, PALETTE | n)",
    ),
    Mutant("erasing forgets the background", "vt/screen.py", "self.style & BACKGROUND", "0"),
    Mutant("DECSC forgets the pen", "vt/screen.py", "self.style = other.style", "pass"),
    Mutant(
        "IL and DL take the wrong row",
        "vt/scrolling.py",
        "(vt, cursor.y, distance)",
        "(vt, vt.top, distance)",
    ),
    Mutant("a lower region feeds history", "vt/scrolling.py", "    if top == 0:", "    if True:"),
    Mutant(
        "ED 1 misses a row", "vt/editing.py", "(vt, 0, screen.cursor.y,", "(vt, 1, screen.cursor.y,"
    ),
    Mutant(
        "DECSED erases protected cells", "vt/editing.py", "not row.cells[start] & PROTECTED", "True"
    ),
    Mutant(
        "ICH cuts a wide character",
        "vt/editing.py",
        "erase_wide_character_across(row, stop - count, blank)",
        "pass",
    ),
    Mutant("DECCRA reads what it wrote", "vt/rectangles.py", "pairs.reverse()", "pass"),
    Mutant("a rectangle ignores the origin", "vt/rectangles.py", "= x + left - 1", "= left - 1"),
    Mutant("DECSERA spares nothing", "vt/rectangles.py", "not cells[x] & PROTECTED", "True"),
    Mutant("DECRARA only sets", "vt/rectangles.py", "added) ^ flipped", "added) | flipped"),
    Mutant(
        "the end of the text is stale", "vt/row.py", "self.touch(stop + distance)", "self.touch(0)"
    ),
    Mutant(
        "the packed row is stale", "vt/row.py", "& ~flags\n        self.packed = None", "& ~flags"
    ),
    Mutant(
        "CUF leaves the screen",
        "vt/motion.py",
        "params.amount(), last_column(vt))",
        "params.amount(), vt.cols)",
    ),
    Mutant(
        "origin mode ignores the margin",
        "vt/motion.py",
        "origin_y(vt) + params.get(0, 1)",
        "params.get(0, 1)",
    ),
    Mutant("HTS does nothing", "vt/motion.py", "vt.tab_stops[vt.screen.cursor.x] = 1", "pass"),
    Mutant(
        "a wrap leaves no flag", "vt/printing.py", "set_flags(WRAPPED, True)", "set_flags(0, True)"
    ),
    Mutant("a run forgets what REP repeats", "vt/printing.py", "vt.last_printed = printed", "pass"),
    Mutant(
        "a run ignores insert mode", "vt/printing.py", " and not vt.has(Mode.INSERT) and", " and"
    ),
    Mutant("a single shift lasts", "vt/charsets.py", "self.single_shift = NO_SHIFT", "pass"),
    Mutant("a read's end loses a character", "vt/parser.py", "self.partial = data[at:]", "pass"),
    Mutant("a read's end loses a digit", "vt/parser.py", "value = values[current]", "pass"),
    Mutant("flags do not pair", "vt/unicode.py", "return state & HALF_A_FLAG != 0", "return False"),
    Mutant("reflow moves no anchor", "vt/reflow.py", "min(self.x, self.cols - 1)", "0"),
    Mutant("1049 does not clear", "vt/switching.py", "clear_screen(vt)\n        _bring", "_bring"),
    Mutant(
        "DSR swaps row and column",
        "vt/reports.py",
        "max(cursor.y - origin_y",
        "max(cursor.x - origin_y",
    ),
    Mutant("packing drops a link's id", "vt/packing.py", "{link.id};{link.uri}", ";{link.uri}"),
    Mutant(
        "a frame has the wrong history", "vt/state.py", "history.get(top + y)", "history.get(top)"
    ),
    Mutant(
        "the painter drops links", "paint/drawing.py", "set_link(detail.link)", "set_link(None)"
    ),
    Mutant("the painter counts on CR LF", "paint/output.py", 'self.data.write(b"\\r")', "pass"),
    Mutant("saving drops a cut character", "vt/saving.py", "partial=parser.partial", 'partial=b""'),
    Mutant(
        "saving drops the key flags", "vt/saving.py", "screen.keyboard = state.keyboard", "pass"
    ),
]


def first_failure() -> str:
    """Both oracles take each seed in turn. Returns "oracle seed signature", or ""."""
    with ExitStack() as stack:
        oracles = {name: stack.enter_context(campaign.open_oracle(name)) for name in ORACLES}
        for seed in range(SEEDS):
            for name, oracle in oracles.items():
                verdict = campaign.judge(campaign.Plan(name), seed, oracle).verdict
                if verdict.outcome is Outcome.FAILED:
                    return f"{name} {seed} {verdict.signature}"
    return ""


def hunt(mutant: Mutant) -> str:
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(
            SOURCE, Path(folder, SOURCE.name), ignore=shutil.ignore_patterns("*.so")
        )
        source = (copy / mutant.file).read_text()
        if source.count(mutant.right) != 1:
            raise click.ClickException(f"{mutant.file} must hold {mutant.right!r} exactly once.")
        (copy / mutant.file).write_text(source.replace(mutant.right, mutant.wrong))
        shutil.copy(__file__, folder)
        command = [sys.executable, "-c", "import mutants; print(mutants.first_failure())"]
        return subprocess.check_output(command, cwd=folder, text=True).strip()


@click.command()
@click.option("-k", "pattern", default="", help="Only faults whose name holds this.")
def main(pattern: str) -> None:
    chosen, caught = [mutant for mutant in MUTANTS if pattern in mutant.name], 0
    with ExitStack() as stack:
        oracles = {name: stack.enter_context(campaign.open_oracle(name)) for name in ORACLES}
        for mutant in chosen:
            outcome = "SURVIVED"
            if failure := hunt(mutant):
                name, seed, signature = failure.split(" ", 2)
                control = campaign.judge(campaign.Plan(name), int(seed), oracles[name]).verdict
                if control.outcome is Outcome.FAILED:
                    raise click.ClickException(f"Against {name}, seed {seed} fails with no fault.")
                outcome = f"{name:<8} seed {seed:<5} {signature}"
                caught += 1
            click.echo(f"{mutant.name:<32} {outcome}")
    click.echo(f"{caught} of {len(chosen)} faults were caught.")
    sys.exit(caught < len(chosen))


if __name__ == "__main__":
    main()
