"""The terminal that the frontend runs in."""
