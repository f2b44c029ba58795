"""The rules engine: the grid, creatures, movement costs, routes, reach and sight. No I/O."""
