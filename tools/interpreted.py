"""Run `tuios` from the source of its core, even where that is compiled."""

import sys
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, SourceFileLoader
from pathlib import Path

import tuios_py

for package in ("vt", "paint"):
    folder = str(Path(tuios_py.__file__).with_name(package))
    sys.path_importer_cache[folder] = FileFinder(folder, (SourceFileLoader, SOURCE_SUFFIXES))

if __name__ == "__main__":
    from tuios_py.cli.main import main

    main()
