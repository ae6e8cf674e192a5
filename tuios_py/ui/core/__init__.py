"""The frontend object that overlays and commands act on, and its services."""
