"""The connection to the daemon."""
