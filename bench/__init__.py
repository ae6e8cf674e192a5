"""Benchmarks of tuios beside its peers, timed from outside."""
