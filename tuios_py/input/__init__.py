"""Keys, mouse and paste: host bytes to events, events to the bytes a pane expects. No I/O."""
