"""Fivefoot: a referee for D&D 5e movement on a square grid."""

from bot.compat import old_paths

old_paths.install()
