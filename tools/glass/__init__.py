"""Prints in a pane of the whole app, and reads what reaches terminals that are not ours."""
