"""The middle of a big pillar or statue, which nobody can see but which is plainly not a room."""

import numpy as np

from bot.rules.grid.ground import Mask
from bot.rules.grid.masks import gather

_WIDEST_CORE = 6  # squares
_WAYS = ((1, 0), (-1, 0), (0, 1), (0, -1))


def solid_cores(explored: Mask, rock: Mask) -> Mask:
    """Return the small unexplored areas that have nothing but explored rock around them.

    It goes only by what the players know, so a secret chamber looks the same as solid rock.
    """
    rock, cores = rock & explored, ~explored
    for dx, dy in _WAYS:
        cores &= gather(rock, ((dx * n, dy * n) for n in range(1, _WIDEST_CORE + 1)))
    while (open_sided := cores & ~gather(cores | rock, _WAYS, np.logical_and)).any():
        cores &= ~open_sided
    return cores
