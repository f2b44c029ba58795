"""Which part of the map to show."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from bot.game.encounter import Token
from bot.game.known import Known
from bot.rules.creature import PARTY
from bot.rules.ground import Mask
from bot.rules.square import Square
from bot.views.map_view import MapView

# Squares a side. A phone shows three-letter labels well at SNUG, and still legibly at OVERVIEW.
LEAST_COLUMNS, LEAST_ROWS = 12, 9
SNUG = 14
OVERVIEW = 21
MARGIN = 1


class Crop(NamedTuple):
    """A rectangle of squares; `right` and `bottom` are just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def at(cls, x: int, y: int, width: int = 1) -> "Crop":
        return cls(x, y, x + width, y + width)

    @property
    def columns(self) -> int:
        return self.right - self.left

    @property
    def rows(self) -> int:
        return self.bottom - self.top

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def holds(self, x: int, y: int) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def meets(self, other: "Crop") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def join(self, other: "Crop") -> "Crop":
        return Crop(
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )

    def within(self, other: "Crop") -> "Crop":
        return Crop(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    def moved(self, dx: int, dy: int) -> "Crop":
        return Crop(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def grown(self, by: int) -> "Crop":
        return Crop(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def __str__(self) -> str:
        first, last = Square(self.left, self.top), Square(self.right - 1, self.bottom - 1)
        return str(first) if first == last else f"{first}:{last}"


def whole_map(known: Known) -> Crop:
    return Crop(0, 0, known.ground.width, known.ground.height)


def footprint(known: Known, token: Token) -> Crop:
    return Crop.at(*token.at, known.scene.width_of(token))


def bounds(mask: Mask) -> Crop | None:
    """The least rectangle that holds every square of a mask."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not len(rows):
        return None
    return Crop(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)


def runs(mask: Mask) -> list[tuple[int, int, int]]:
    """Each unbroken run in a mask's rows: the row, its first column, and the one after its last."""
    padded = np.zeros((mask.shape[0], mask.shape[1] + 2), bool)
    padded[:, 1:-1] = mask
    rows, columns = np.nonzero(padded[:, 1:] != padded[:, :-1])
    return list(zip(rows[::2].tolist(), columns[::2].tolist(), columns[1::2].tolist(), strict=True))


def picture_crop(view: MapView) -> Crop:
    """All of the action, and as much around it as leaves the labels easy to read."""
    whole = whole_map(view.known)
    action = _action(view)
    most = SNUG if action else OVERVIEW
    if view.whole or max(whole.columns, whole.rows) <= most:
        return whole
    if not action and not view.known.tokens and view.known.explored is None:
        return whole
    across = most - 2 * MARGIN
    if action:
        core = _gather(action, whole.columns, whole.rows)
        if max(core.columns, core.rows) <= SNUG - 4 * MARGIN:
            core = core.grown(MARGIN).within(whole)
    else:
        core = _gather(_cast(view.known), across, across)
    down = across - 2 if action else across
    core = _with_neighbours(view.known, core, across, down).grown(MARGIN)
    columns = max(core.columns, LEAST_COLUMNS, core.rows * 2 // 3)
    return _around(core, columns, max(core.rows, LEAST_ROWS, columns // 3), whole)


def limited_crop(view: MapView, columns: int, rows: int) -> Crop:
    """At most so many squares. If the action does not fit, where it ends is what is kept."""
    whole = whole_map(view.known)
    if whole.columns <= columns and whole.rows <= rows:
        return whole
    core = _gather(_action(view) or _cast(view.known), columns, rows)
    core = _with_neighbours(view.known, core, columns, min(rows, SNUG))
    wanted = core.grown(MARGIN)
    return _around(
        core,
        min(columns, max(wanted.columns, LEAST_COLUMNS)),
        min(rows, max(wanted.rows, LEAST_ROWS)),
        whole,
    )


def _action(view: MapView) -> list[Crop]:
    """What the view asks for, most needed first."""
    known = view.known
    wanted = [
        Crop.at(place.x, place.y, route.width)
        for route in view.routes
        for place in reversed(route.path)
    ]
    if view.range is not None:
        mover = known.tokens.get(view.range.token)
        reaches = (bounds(view.range.now), bounds(view.range.with_dash))
        if mover:
            wanted.append(footprint(known, mover))
        wanted += [reach for reach in reaches if reach]
    if view.focus:
        xs, ys = zip(*view.focus, strict=True)
        wanted.append(Crop(min(xs), min(ys), max(xs) + 1, max(ys) + 1))
    return wanted


def _cast(known: Known) -> list[Crop]:
    """Who matters most when nothing is asked for: who is up, else the party, else anyone."""
    tokens = (
        known.tokens_up
        or [token for token in known.tokens.values() if token.side == PARTY]
        or list(known.tokens.values())
    )
    seen = None if known.explored is None else bounds(known.explored)
    return [footprint(known, token) for token in tokens] or [seen or whole_map(known)]


def _gather(wanted: Sequence[Crop], columns: int, rows: int) -> Crop:
    """The first, joined by each of the others that still fits."""
    return _extend(wanted[0], wanted[1:], columns, rows)


def _extend(core: Crop, others: Iterable[Crop], columns: int, rows: int) -> Crop:
    columns, rows = max(columns, core.columns), max(rows, core.rows)
    for other in others:
        joined = core.join(other)
        if joined.columns <= columns and joined.rows <= rows:
            core = joined
    return core


def _with_neighbours(known: Known, core: Crop, columns: int, rows: int) -> Crop:
    x, y = (core.left + core.right) / 2, (core.top + core.bottom) / 2
    near = [
        footprint(known, token)
        for token in known.tokens.values()
        if abs(token.at.x - x) < columns and abs(token.at.y - y) < rows
    ]
    near.sort(key=lambda place: (place.left - x) ** 2 + (place.top - y) ** 2)
    return _extend(core, near, columns, rows)


def _around(core: Crop, columns: int, rows: int, whole: Crop) -> Crop:
    columns, rows = min(columns, whole.columns), min(rows, whole.rows)
    left = min(max((core.left + core.right - columns) // 2, 0), whole.columns - columns)
    top = min(max((core.top + core.bottom - rows) // 2, 0), whole.rows - rows)
    return Crop(left, top, left + columns, top + rows)
