"""From what the client knows to cells on the host."""
