"""End-to-end cases that drive the installed tuios."""
