"""Sessions over SSH: our own server, the client of a remote daemon, and the bridge between."""
