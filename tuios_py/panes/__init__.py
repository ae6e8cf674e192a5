"""A process on a PTY, and a pane: that plus an emulator."""
