"""The terminal fuzzer, turned on tuios itself. `python -m tuios_py.e2e.fuzz` runs a campaign."""
