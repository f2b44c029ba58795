"""Fivefoot: a referee for D&D 5e movement on a square grid."""

from bot.compat import old_paths

__version__ = "1.1.0"

old_paths.install()
