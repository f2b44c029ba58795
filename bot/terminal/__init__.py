"""The same commands, from a prompt."""
