"""The Textual frontend."""
