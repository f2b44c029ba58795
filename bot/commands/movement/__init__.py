"""Commands that move a creature."""
