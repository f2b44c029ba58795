"""Finding the best route for a move, and every square that a creature can reach.

A route: `router` splits the order into legs, and gives each a `goal`. `heuristic` runs `dijkstra`
backward from the goal, to learn the least that the rest of the trip can cost from each position.
Guided by that, `astar` finds the route. It takes real steps with `Movement.step`, so it knows which
speed has run out, and it breaks ties by fewest opportunity attacks, then fewest hazards, then the
straightest line.

A range: `reachable` runs `dijkstra` forward from the mover, first avoiding the steps that
`threat_map` says provoke and then allowing them, which shows the squares that are safe to reach.

`dijkstra` works on a `graph`: positions numbered so that NumPy can price thousands of steps at
once. On foot the graph is one layer that follows the ground. For flying, burrowing and diving it
has a layer for each 5 ft of height, and `altitude_bounds` keeps those few. Stairs add a few long
edges, in `stair_edges`. Both searches get their costs from `movement.step_cost.price_step`, so they
cannot disagree. A levitating creature is off every graph, and has a plain search in `levitation`.

All the searches of one command draw on one `budget`. It counts work and not time, so the same
command always gets the same answer.
"""
