"""Changing the map: terrain, walls, doors and zones."""
