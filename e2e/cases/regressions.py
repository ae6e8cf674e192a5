"""A case for each tape in `tapes/`: input that once broke tuios, under the fuzzer's oracles."""

from pathlib import Path

from tuios_py.e2e.fuzz.campaign import options_for_tuios

from tuios_py.fuzz.tui import replay
from tuios_py.harness import Mismatch
from tuios_py.harness.tape import parse_tape
from tuios_py.harness.tape.parser import read_tape


def _case(path):
    def play(box):
        options = options_for_tuios(emulator=box.emulator, patience=box.timeout)
        if finding := replay(options, parse_tape(read_tape(path), str(path))):
            raise Mismatch(f"{path}: {finding.detail}\n{finding.screen}")

    return play


globals().update(
    {path.stem: _case(path) for path in sorted(Path(__file__).parents[1].glob("tapes/*.tape"))}
)
