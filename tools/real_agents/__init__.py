"""Runs real coding agents in tuios, against a mock model, with no network."""
