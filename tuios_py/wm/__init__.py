"""Sessions, windows and layouts as plain data. No I/O."""
