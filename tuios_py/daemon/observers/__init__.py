"""Subscribers to the core's events: hooks, alerts, warnings and the log."""
