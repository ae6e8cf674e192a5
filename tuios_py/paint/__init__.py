"""Rows in, the fewest bytes that make a host terminal show them out. No I/O. Compiled."""
