"""What is always on screen: panes, their frames, the dock and notices."""
