"""The asyncio server that owns every pane."""
