"""Aiming a spell: where it may go, whom it catches, and which aims are the best."""
