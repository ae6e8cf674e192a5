"""Oracles for the emulator: checks that need no answer key, and other emulators to differ from."""
