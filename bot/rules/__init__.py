"""Squares, creatures, ground, the price of a step, routes, reach and sight. No I/O."""
