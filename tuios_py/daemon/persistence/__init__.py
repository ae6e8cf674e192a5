"""Saving sessions, restoring them, and adopting the programs of an earlier daemon."""
