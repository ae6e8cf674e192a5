"""`python -m tuios_py` is the `tuios` command."""

from tuios_py.cli.start import main

main()
