"""Attached clients: their frames, their input, and their views of each pane's history."""
