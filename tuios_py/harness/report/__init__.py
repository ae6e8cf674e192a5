"""The reports of a run of many tests, the same for tapes, pytest and the end-to-end suite."""
