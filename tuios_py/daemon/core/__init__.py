"""Live sessions and windows. They publish what happens, and know nobody who listens."""
