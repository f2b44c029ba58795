"""Commands for tokens and their conditions."""
