"""The ground and its doors, compiled into the arrays that pathfinding and sight read."""

import threading
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np
from cachetools import LRUCache

from bot.rules.grid import wall_segments
from bot.rules.grid.distance import Body
from bot.rules.grid.ground import Cells, Door, Ground, Mask, Segment, Segments, Terrain
from bot.rules.grid.masks import beside, footprint, gather
from bot.rules.grid.square import DIRECTIONS, Direction, Square

T = TypeVar("T")
# What a mover can pass through, besides open ground.
Through = Literal["nothing", "rock", "everything"]

_BOARD_CACHE_BYTES = 10 << 20
_ANSWER_CACHE_BYTES = 5 << 20
_ENTRY_BYTES = 600  # a cache entry's key and bookkeeping


@dataclass(frozen=True)
class Passage:
    """Where a creature of one width fits, and which steps are open. Bit i is DIRECTIONS[i]."""

    fits: Mask
    steps: Cells


class Board:
    """The ground with its doors as they are now. Get one from `board_of`, which caches them."""

    def __init__(
        self,
        ground: Ground,
        shut_edges: tuple[Segment, ...],
        shut_squares: tuple[Square, ...],
        secret_squares: tuple[Square, ...],
        see_through_edges: tuple[Segment, ...] = (),
        clear_squares: tuple[Square, ...] = (),
    ) -> None:
        """`clear_squares` are solid to everything but sight, as a Wall of Force is."""
        self._parts = (shut_edges, shut_squares, secret_squares, see_through_edges, clear_squares)
        self.ground = ground
        self.shape = (ground.height, ground.width)
        self.kinds: Cells = np.ascontiguousarray(ground.cells["kinds"])
        self.heights: Cells = np.ascontiguousarray(ground.cells["height"])
        self.is_flat = not self.heights.any()
        self.rock: Mask = (self.kinds & Terrain.WALL.value) != 0
        for x, y in secret_squares:  # a shut secret door is treated exactly as rock
            self.rock[y, x] = True
        self.solid = self.rock.copy()
        for x, y in shut_squares:
            self.solid[y, x] = True
        self._clear: Mask = np.zeros(self.shape, bool)
        for x, y in clear_squares:
            self._clear[y, x] = not self.solid[y, x]
        self.solid |= self._clear
        self._shut_edges = np.array(shut_edges, float).reshape(-1, 4)
        self._see_through_edges = np.array(see_through_edges, float).reshape(-1, 4)
        self._identity = object()  # a cache key that does not keep the board alive
        self._passages: dict[tuple[int, Through], Passage] = {}
        self._floors: dict[int, Cells] = {}

    def with_walls(self, opaque: set[Square], clear: set[Square]) -> "Board":
        """Return this board with more solid squares. The `clear` ones can be seen through."""
        edges, shut, secret, clear_edges, clear_squares = self._parts
        shut += tuple(sorted(filter(self.ground.holds, opaque.difference(shut))))
        clear_squares += tuple(sorted(filter(self.ground.holds, clear.difference(clear_squares))))
        parts = (edges, shut, secret, clear_edges, clear_squares)
        return self if parts == self._parts else _board(self.ground, *parts)

    @cached_property
    def thin_walls(self) -> Segments:
        ground = self.ground
        return np.vstack([ground.walls, self._shut_edges, self._see_through_edges, ground.windows])

    @cached_property
    def blocked(self) -> tuple[Mask, Mask]:
        """Masks of the squares from which a thin wall stops a step east, and a step south."""
        return wall_segments.blocked_steps(self.thin_walls, self.shape)

    @cached_property
    def _barriers(self) -> tuple[Segments, wall_segments.Numbers, int]:
        """Every wall and then every window, their bounds, and how many of them stop sight."""
        opaque, clear = map(wall_segments.outline, (self.solid & ~self._clear, self._clear))
        walls = np.vstack([opaque, self.thin_walls, clear])
        see_through = len(self._see_through_edges) + len(self.ground.windows) + len(clear)
        return walls, wall_segments.bounds_of(walls), len(walls) - see_through

    def walls_within(
        self, left: float, top: float, right: float, bottom: float, *, windows: bool
    ) -> Segments:
        """Return the walls in that rectangle: rock's outline, thin walls and shut doors."""
        walls, bounds, opaque = self._barriers
        near = wall_segments.touching(bounds, left, top, right, bottom)
        if not windows:
            near[opaque:] = False
        return walls.compress(near, axis=0)

    def has_window(self, one: Square, other: Square) -> bool:
        """Return whether a window lies between the centres of two squares."""
        line = np.array([[*one, *other]]) + 0.5
        return bool(wall_segments.cut(line, self.ground.windows).any())

    def barrier(self, start: Square, direction: Direction, width: int = 1) -> str:
        """Return "a wall" or "a window" if one stops that step, or else an empty string."""
        if self.passage(width).steps.item(start.y, start.x) >> DIRECTIONS.index(direction) & 1:
            return ""
        end = Square(start.x + direction[0], start.y + direction[1])
        return "a window" if self.has_window(start, end) else "a wall"

    def floor(self, width: int) -> Cells:
        """Return, for each top-left square, the highest ground under a creature of that width."""
        if width not in self._floors:
            lowest = np.iinfo(self.heights.dtype).min
            self._floors[width] = gather(self.heights, footprint(width), np.maximum, lowest)
        return self._floors[width]

    def is_wet(self, x: int, y: int, width: int) -> bool:
        """Return whether there is deep water under any square of that footprint."""
        return bool((self.kinds[y : y + width, x : x + width] & Terrain.WATER.value).any())

    def passage(self, width: int, through: Through = "nothing") -> Passage:
        """Return where a creature of that width fits and can step."""
        if (width, through) not in self._passages:
            self._passages[width, through] = self._compile(width, through)
        return self._passages[width, through]

    def _compile(self, width: int, through: Through) -> Passage:
        solid = {
            "nothing": self.solid,
            "rock": self.solid & ~self.rock,
            "everything": self._clear,
        }[through]
        walled = through != "everything" and len(self.thin_walls) > 0
        fits = ~gather(solid, footprint(width), outside=True)
        if walled and width > 1:
            crossed = wall_segments.crossed_blocks(self.thin_walls, self.shape)
            fits &= ~gather(crossed, footprint(width - 1))
        east, south = fits & beside(fits, 1, 0), fits & beside(fits, 0, 1)
        if walled and width == 1:
            east &= ~self.blocked[0]
            south &= ~self.blocked[1]
        # A diagonal step needs both of the routes around its corner to be open.
        block = east & south & beside(east, 0, 1) & beside(south, 1, 0)
        steps = np.zeros(self.shape, np.uint8)
        for bit, (dx, dy) in enumerate(DIRECTIONS):
            opening = block if dx and dy else east if dx else south
            steps |= beside(opening, min(dx, 0), min(dy, 0)).astype(np.uint8) << bit
        return Passage(fits, steps)

    def remember(self, question: Hashable, answer: Callable[[], T]) -> T:
        """Return `answer()`, cached. It must depend only on this board and `question`."""
        key = (self._identity, question)
        with _lock:
            if key in _answers:
                known: T = _answers[key]
                return known
        result = answer()
        with _lock, suppress(ValueError):  # it is larger than the whole cache
            _answers[key] = result
        return result


def is_buried(board: Board, body: Body) -> bool:
    """Return whether the body is under the ground. One that is under water is not buried."""
    if body.z >= board.floor(body.width).item(body.y, body.x):
        return False
    return not board.is_wet(body.x, body.y, body.width)


def _board_bytes(board: Board) -> int:
    ground = board.ground
    walls = len(ground.packed_walls) + len(ground.packed_windows)
    return 4096 + 30 * ground.width * ground.height + 7 * walls


_lock = threading.Lock()
_boards: LRUCache[Hashable, Board] = LRUCache(_BOARD_CACHE_BYTES, _board_bytes)
_answers: LRUCache[Hashable, Any] = LRUCache(
    _ANSWER_CACHE_BYTES, lambda answer: _ENTRY_BYTES + getattr(answer, "nbytes", 0)
)


def board_of(ground: Ground, doors: Iterable[Door] = ()) -> Board:
    """Return the cached board for that ground with those doors."""
    shut = [door for door in doors if not door.open]
    thin = [door for door in shut if door.square is None]
    edges = tuple(door.segment for door in thin if door.secret or not door.see_through)
    see_through = tuple(door.segment for door in thin if door.see_through and not door.secret)
    squares = tuple(door.square for door in shut if door.square is not None)
    secret = tuple(door.square for door in shut if door.square is not None and door.secret)
    return _board(ground, edges, squares, secret, see_through, ())


def _board(*key: Any) -> Board:
    """Return the Board with these arguments, from the cache if it is there."""
    with _lock:
        board = _boards.get(key)
        if board is None:
            board = _boards[key] = Board(*key)
        return board
