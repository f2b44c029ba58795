"""Squares, distances, ground, walls and doors."""
