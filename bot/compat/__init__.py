"""Keeps the import paths, names and arguments of released versions working.

`moved.toml` says what went where. Nothing else in the project uses an old name.
"""
