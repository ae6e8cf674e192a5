"""What runs inside a fuzzed Python program, with this folder on its PYTHONPATH.

That may be any interpreter, so these modules use the standard library alone.
"""
