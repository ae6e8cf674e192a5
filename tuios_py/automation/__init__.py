"""Automation tapes and layout templates as data. Only `library` and `trust` touch files."""
