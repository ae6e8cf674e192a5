"""Paths and the keymap."""
