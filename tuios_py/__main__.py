"""`python -m tuios_py` is the `tuios` command."""

from tuios_py.cli.main import main

main()
