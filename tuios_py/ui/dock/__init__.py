"""What fills the dock's cells: this machine's gauges, and the user's own commands."""
