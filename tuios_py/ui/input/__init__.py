"""Where keys and the mouse go."""
