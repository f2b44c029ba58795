"""Which part of the map to show."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bot.game.state.encounter import Token
from bot.game.visibility.known import Known
from bot.rules.grid.ground import Mask
from bot.rules.grid.square import Square
from bot.rules.model.creature import PARTY
from bot.views.map_view import MapView

# Squares a side. A phone shows three-letter labels well at SNUG, and still legibly at OVERVIEW.
LEAST_COLUMNS, LEAST_ROWS = 12, 9
SNUG = 14
OVERVIEW = 21
DISTANT = 30  # a picture shows more than this only if it must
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
    known, whole = view.known, whole_map(view.known)
    action, rest = _action(view)
    most = SNUG if action else OVERVIEW
    if view.whole or max(whole.columns, whole.rows) <= most:
        return whole
    if not action and not known.tokens and known.explored is None:
        return whole
    across = most - 2 * MARGIN
    if action:
        core = _span(action + rest)
        if max(core.columns, core.rows) > DISTANT:
            core = _extend(_span(action), rest, across, across)
        if max(core.columns, core.rows) <= SNUG - 4 * MARGIN:
            core = core.grown(MARGIN).within(whole)
        core = _with_neighbours(known, core, across, across - 2)
    else:
        core = _with_neighbours(known, _gather(_cast(known), across, across), across, across)
        core = _extend(core, [_explored(known)], across, across)
    core = core.grown(MARGIN)
    columns = max(core.columns, LEAST_COLUMNS, core.rows * 2 // 3)
    rows = max(core.rows, LEAST_ROWS, columns // 3)
    if whole.rows <= min(rows + 4, columns):  # the last few rows cost no legibility
        rows = whole.rows
    return _around(known, core, columns, rows)


def limited_crop(view: MapView, columns: int, rows: int) -> Crop:
    """At most so many squares. If the action does not fit, what is most needed is kept."""
    known, whole = view.known, whole_map(view.known)
    if whole.columns <= columns and whole.rows <= rows:
        return whole
    action, rest = _action(view)
    core = _gather(action + rest or _cast(known), columns, rows)
    wanted = whole if view.whole else _span(action or [core])
    core = _extend(core, _towards(core, wanted), columns, rows)
    core = _with_neighbours(known, core, columns, min(rows, SNUG))
    wanted = core.join(wanted).grown(MARGIN)
    return _around(
        known,
        core,
        min(columns, max(wanted.columns, LEAST_COLUMNS)),
        min(rows, max(wanted.rows, LEAST_ROWS)),
    )


def needed_columns(view: MapView, most: int) -> int:
    """How wide what is asked for is; with nothing asked, the map if it fits, else its tokens."""
    known = view.known
    action, rest = _action(view)
    if view.whole or (not action and known.ground.width <= most):
        return known.ground.width
    parts = action + rest or [footprint(known, token) for token in known.tokens.values()]
    return _span(parts).columns if parts else 0


def _action(view: MapView) -> tuple[list[Crop], list[Crop]]:
    """What the view asks for, most needed first; and the parts of routes that may be left out.

    Those are what a mover cannot pay for, and where a teleport began.
    """
    action: list[Crop] = []
    rest: list[Crop] = []
    for route in view.routes:
        places = [Crop.at(place.x, place.y, route.width) for place in route.path]
        if route.kind in ("teleport", "ruling"):
            places, optional = places[-1:], places[:-1]
        else:
            paid = len(places) if route.affordable is None else route.affordable + 1
            places, optional = places[:paid], places[paid:]
        action += reversed(places)
        rest += optional
    if view.range is not None:
        if mover := view.known.tokens.get(view.range.token):
            action.append(footprint(view.known, mover))
        action += filter(None, (bounds(view.range.now), bounds(view.range.with_dash)))
    for mark in view.areas:
        action += filter(None, [bounds(_explored_part(view.known, mark.squares))])
    if view.focus:
        action.append(_span([Crop.at(*square) for square in view.focus]))
    return action, rest


def _span(parts: Sequence[Crop]) -> Crop:
    lefts, tops, rights, bottoms = zip(*parts, strict=True)
    return Crop(min(lefts), min(tops), max(rights), max(bottoms))


def _towards(core: Crop, wanted: Crop) -> Iterator[Crop]:
    """Ever more of what is wanted, outwards from the core, in each direction apart."""
    for by in range(1, DISTANT):
        more = core.grown(by).within(wanted)
        yield core._replace(left=more.left, right=more.right)
        yield core._replace(top=more.top, bottom=more.bottom)


def _explored(known: Known) -> Crop:
    """The part of the map that the viewer can see anything of."""
    seen = None if known.explored is None or known.for_dm else bounds(known.explored)
    return seen or whole_map(known)


def _explored_part(known: Known, squares: Mask) -> Mask:
    return squares if known.explored is None or known.for_dm else squares & known.explored


def _cast(known: Known) -> list[Crop]:
    """Who matters most when nothing is asked for: who is up, else the party, else anyone."""
    tokens = (
        known.tokens_up
        or [token for token in known.tokens.values() if token.side == PARTY]
        or list(known.tokens.values())
    )
    return [footprint(known, token) for token in tokens] or [_explored(known)]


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


def _around(known: Known, core: Crop, columns: int, rows: int) -> Crop:
    """So many squares about the core, slid off the fog and then onto the map."""
    whole, seen = whole_map(known), _explored(known).grown(MARGIN).join(core)
    columns, rows = min(columns, whole.columns), min(rows, whole.rows)
    left, top = (core.left + core.right - columns) // 2, (core.top + core.bottom - rows) // 2
    for limit in (seen, whole):
        left = slid(left, columns, limit.left, limit.right)
        top = slid(top, rows, limit.top, limit.bottom)
    return Crop(left, top, left + columns, top + rows)


def slid(first: int, length: int, low: int, high: int) -> int:
    """Where a length starts once it lies between two bounds, or else evenly across them."""
    if length > high - low:
        return (low + high - length) // 2
    return min(max(first, low), high - length)
