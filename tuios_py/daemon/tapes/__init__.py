"""Playing and recording automation tapes. Their language is in tuios_py.automation."""
