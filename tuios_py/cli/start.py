"""The entry point, apart from main.py so that it runs before the first large import."""

import gc


def main() -> None:
    # Imports leave no garbage, and looking for it takes a third of a short command's time.
    # The `tuios` group turns the collector on again once its command is loaded.
    gc.disable()
    from tuios_py.cli import main, streams

    streams.replace_unencodable()
    main.main()
