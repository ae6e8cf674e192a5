"""The entry point, apart from main.py so that it runs before the first large import."""

import gc
import sys


def main() -> None:
    try:
        _start()
    except KeyboardInterrupt:  # during the imports, before click can take it
        sys.exit(130)


def _start() -> None:
    # Imports leave no garbage, and looking for it takes a third of a short command's time.
    # The `tuios` group turns the collector on again once its command is loaded.
    gc.disable()
    is_link = sys.argv[0].rpartition("/")[2] == "tmux"
    if is_link or sys.argv[1:2] == ["tmux"]:  # tools call it in loops, and it needs no click
        from tuios_py.tmux.main import main as tmux

        tmux(sys.argv[1 if is_link else 2 :], is_link)
    first = sys.argv[1] if sys.argv[1:] else "attach"
    if first == "--become-preloader":
        from tuios_py.cli.preloader.server import become_preloader

        become_preloader(_run, _load)
    if first in ("attach", "a", "new", "n") or first.startswith("--"):
        from tuios_py.cli.preloader import caller

        caller.try_preloader(_run)
    if not sys.argv[1:]:
        from tuios_py.protocol.starting import start_early

        start_early()
    _run()


def _load() -> None:
    from tuios_py.cli import attach, main  # noqa: F401

    attach.load_frontend()


def _run() -> None:
    from tuios_py.cli import main, streams

    streams.replace_unencodable()
    main.main()
