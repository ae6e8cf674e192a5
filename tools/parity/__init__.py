"""Runs one script in a plain PTY and in a pane, and compares all that the program sees."""
