"""Automation tapes and layout templates as data. Only `shelf` and `trust` touch files."""
