"""Fuzzers for the emulator and for terminal programs, and the shrinker that they share."""
