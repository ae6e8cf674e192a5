"""The standard streams of a command."""

import io
import sys


def replace_unencodable() -> None:
    """Names and screens hold any character, and the user's locale may not."""
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="replace")
