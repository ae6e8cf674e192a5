"""What each command does that a client carries out itself."""
