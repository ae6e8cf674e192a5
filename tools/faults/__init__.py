"""Kill tuios's processes, or fail their calls, at every step of saving and recovering."""
