"""The geometry of areas in open space. `zone_area` puts them on a board, with its walls."""
