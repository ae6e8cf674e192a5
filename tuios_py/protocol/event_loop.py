"""For the daemon and the frontend, neither of which speaks TLS."""

import sys
from importlib import import_module


def import_asyncio_without_tls() -> None:
    """asyncio does without `ssl` where that is missing, and OpenSSL costs time and megabytes."""
    if "ssl" not in sys.modules:
        sys.modules["ssl"] = None  # type: ignore[assignment]
        try:
            import_module("asyncio")
        finally:
            del sys.modules["ssl"]
