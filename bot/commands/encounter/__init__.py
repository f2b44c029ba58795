"""Commands that start, set up, save, undo and delete an encounter."""
