"""Holds `tuios tmux` to the real tmux: the same random commands go to both."""
