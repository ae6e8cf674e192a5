"""The sidebar: sessions, windows and agents. It is imported when it is first shown."""
