"""What tuios knows about coding agents: how to recognise, read, hook into and resume them."""
