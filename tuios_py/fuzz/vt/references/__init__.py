"""Other emulators. Each has a driver, which runs in a worker process, and a profile."""
