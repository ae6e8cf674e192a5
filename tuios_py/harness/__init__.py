"""Drive any terminal program through a real PTY and assert on its screen."""
