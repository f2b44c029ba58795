"""What is stored: the encounter, its events, and the records that undo puts back."""
