import random

import numpy as np
import pytest

from bot.rules.grid.board import board_of
from bot.rules.grid.distance import Body
from bot.rules.grid.ground import Ground
from bot.rules.grid.lines import corners_of, remembered_sight_lines, viewpoints
from bot.rules.grid.wall_segments import cut


@pytest.mark.parametrize("seed", range(6))
def test_tracing_many_lines_at_once_matches_trying_every_line_against_every_wall(seed):
    chance = random.Random(seed)
    points = [(chance.uniform(0, 24), chance.uniform(0, 24)) for _ in range(120)]
    walls = [(x, y, x + chance.uniform(-2, 2), y + chance.uniform(-2, 2)) for x, y in points]
    board = board_of(Ground.of(Ground.blank(24, 24).cells, walls))
    viewer = Body(chance.randrange(22), chance.randrange(22), 0, 1 + seed % 2)
    ys, xs = np.nonzero(np.ones(board.shape))
    corners = corners_of(np.column_stack([xs, ys]), board.ground.walls).reshape(-1, 2)
    blocked = [
        cut(np.hstack([np.broadcast_to(eye, corners.shape), corners]), board.ground.walls)
        for eye in viewpoints(board, viewer, windows=False)
    ]
    expected = ~np.reshape(blocked, (len(blocked), -1, 4)).all(axis=(0, 2))
    assert 0 < expected.sum() < len(expected)
    for part in (slice(0, None, 3), slice(None)):  # the second time, some are remembered
        found = remembered_sight_lines(board, viewer, xs[part], ys[part])
        assert found.tolist() == expected[part].tolist()
