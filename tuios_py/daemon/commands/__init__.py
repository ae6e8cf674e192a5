"""What each command does in the daemon, and the one `execute` that runs them all."""
