"""Placing, changing and removing tokens."""
