"""Showing the panes' images on the host. It is imported when the first picture arrives."""
