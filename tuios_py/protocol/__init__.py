"""What travels over the daemon's socket, and a small blocking connection."""
