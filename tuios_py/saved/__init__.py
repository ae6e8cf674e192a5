"""Saved sessions: their format, and their files."""
