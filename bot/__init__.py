"""Fivefoot: a referee for D&D 5e movement on a square grid."""
