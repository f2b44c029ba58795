"""Reading what people type: names, squares, areas, routes, stats and dice."""
