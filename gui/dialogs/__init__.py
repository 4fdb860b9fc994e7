"""The window's dialogs. None blocks: the table is followed while one is open."""
