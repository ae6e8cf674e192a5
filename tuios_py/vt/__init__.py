"""The emulator: bytes in, cells and events out. No I/O. Compiled."""
