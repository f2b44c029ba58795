"""Choosing which part of the map a picture or a text map shows."""

from collections.abc import Iterable, Iterator, Sequence

from bot.game.state.encounter import Token
from bot.game.visibility.known import Known
from bot.rules.grid.ground import Mask
from bot.rules.model.creature import PARTY
from bot.views.crop import Crop, bounds, footprint, slid, span, whole_map
from bot.views.map_view import MapView

# Squares a side. On a phone, three-letter labels are clear at SNUG and still readable at LEGIBLE.
LEAST_COLUMNS, LEAST_ROWS = 12, 9
SNUG = 14
OVERVIEW = 21  # for a fight that is too spread out to be shown whole
LEGIBLE = 26
DISTANT = 30  # a picture shows more than this only if a route, an area or a focus needs it
WIDEST = 40  # to show a move or a cast together with who is up next
MARGIN = 1


def picture_crop(view: MapView) -> Crop:
    """Return the squares of the picture: its subject, and what fits around it legibly.

    They are cached on the view, since a reply's buttons and its picture both need them.
    """
    crop: Crop | None = vars(view).get("picture_crop")
    if crop is None:
        crop = vars(view)["picture_crop"] = _picture_crop(view)
    return crop


def _picture_crop(view: MapView) -> Crop:
    known, whole = view.known, whole_map(view.known)
    if view.whole or _longest(whole) <= SNUG:
        return whole
    needed, optional = _subject(view)
    if view.overview or not needed:
        if _longest(whole) <= LEGIBLE or not (known.tokens or needed or known.explored is not None):
            return whole
        core = _fight(known, needed, _outcomes(view))
        most = LEGIBLE if _longest(core) <= LEGIBLE else WIDEST
        core = _extend(core, [core.grown(MARGIN)], most, most)
    else:
        core = _close_up(known, needed, optional).grown(MARGIN)
    columns = max(core.columns, LEAST_COLUMNS, core.rows * 2 // 3)
    rows = max(core.rows, LEAST_ROWS, columns // 3)
    if whole.rows <= min(rows + 4, columns):  # the last few rows cost no legibility
        rows = whole.rows
    return _around(known, core, columns, rows)


def is_cropped(view: MapView) -> bool:
    """Return whether the view is a picture that leaves out part of the map."""
    return view.style == "picture" and picture_crop(view) != whole_map(view.known)


def _close_up(known: Known, needed: list[Crop], optional: list[Crop]) -> Crop:
    """Frame a move, an area or a focus, with the tokens that are near it."""
    across = SNUG - 2 * MARGIN
    core = span(needed + optional)
    if _longest(core) > DISTANT:
        core = _extend(span(needed), optional, across, across)
    if _longest(core) <= SNUG - 4 * MARGIN:
        core = core.grown(MARGIN).within(whole_map(known))
    return _with_neighbours(known, core, across, across - 2)


def _outcomes(view: MapView) -> list[Crop]:
    """Return where each move has ended, and what each cast has covered."""
    ends = [Crop.at(route.path[-1].x, route.path[-1].y, route.width) for route in view.routes]
    areas = (bounds(_explored_part(view.known, mark.squares)) for mark in view.areas)
    return [*ends, *filter(None, areas)]


def _fight(known: Known, needed: list[Crop], outcomes: list[Crop]) -> Crop:
    """Frame every living token if that is legible, or else who is up and those nearest them.

    The `outcomes` of the action that passed the turn are worth a wider picture.
    """
    up = [footprint(known, token) for token in known.tokens_up]
    wanted = up + needed or _main_tokens(known)
    core = _extend(wanted[0], outcomes, WIDEST, WIDEST)
    most = LEGIBLE if _longest(core) <= LEGIBLE else WIDEST
    core = _extend(core, wanted, most, most)
    living = [token for token in known.tokens.values() if not token.has("dead")]
    everyone = span([core, *(footprint(known, token) for token in living)])
    across = OVERVIEW - 2 * MARGIN
    if _longest(everyone) <= max(LEGIBLE, _longest(core)):
        core = everyone
    else:
        foes = [t for t in living if any(map(t.is_enemy, known.tokens_up[:1]))]
        core = _extend(core, _nearest_first(known, core, foes), LEGIBLE - 2, LEGIBLE - 2)
        core = _with_neighbours(known, core, across, across)
    return _extend(core, [_explored(known)], across, across)


def limited_crop(view: MapView, columns: int, rows: int) -> Crop:
    """Return a crop of at most this size. If the subject does not fit, its main part is kept."""
    known, whole = view.known, whole_map(view.known)
    if whole.columns <= columns and whole.rows <= rows:
        return whole
    needed, optional = _subject(view)
    if view.overview:
        needed = [footprint(known, token) for token in known.tokens_up] + needed
    core = _gather(needed + optional or _main_tokens(known), columns, rows)
    wanted = whole if view.whole else span(needed or [core])
    core = _extend(core, _towards(core, wanted), columns, rows)
    core = _with_neighbours(known, core, columns, rows if view.overview else min(rows, SNUG))
    wanted = core.join(wanted).grown(MARGIN)
    return _around(
        known,
        core,
        min(columns, max(wanted.columns, LEAST_COLUMNS)),
        min(rows, max(wanted.rows, LEAST_ROWS)),
    )


def needed_columns(view: MapView, most: int) -> int:
    """Return the width of the subject. With none, use the map if it fits, or else its tokens."""
    known = view.known
    needed, optional = _subject(view)
    if view.whole or (not needed and known.ground.width <= most):
        return known.ground.width
    parts = needed + optional
    if view.overview or not parts:
        parts += [footprint(known, token) for token in known.tokens.values()]
    return span(parts).columns if parts else 0


def _subject(view: MapView) -> tuple[list[Crop], list[Crop]]:
    """Return what the view must show, the most important first, and what it may leave out.

    It may leave out the steps that a mover cannot pay for, and where a teleport began.
    """
    needed: list[Crop] = []
    optional: list[Crop] = []
    for route in view.routes:
        places = [Crop.at(place.x, place.y, route.width) for place in route.path]
        if route.kind in ("teleport", "ruling"):
            needed += places[-1:]
            optional += places[:-1]
        else:
            paid = len(places) if route.affordable is None else route.affordable + 1
            needed += reversed(places[:paid])
            optional += places[paid:]
    masks = [mark.squares for mark in view.areas]
    if view.range is not None:
        if mover := view.known.tokens.get(view.range.token):
            needed.append(footprint(view.known, mover))
        masks += [view.range.now, view.range.with_dash]
    needed += filter(None, (bounds(_explored_part(view.known, mask)) for mask in masks))
    if view.focus:
        focus = [Crop.at(*square) for square in view.focus]
        needed += focus if view.overview else [span(focus)]
    return needed, optional


def _longest(crop: Crop) -> int:
    return max(crop.columns, crop.rows)


def _towards(core: Crop, wanted: Crop) -> Iterator[Crop]:
    """Yield the core grown step by step into `wanted`, across and down in turn."""
    for by in range(1, DISTANT):
        more = core.grown(by).within(wanted)
        yield core._replace(left=more.left, right=more.right)
        yield core._replace(top=more.top, bottom=more.bottom)


def _explored(known: Known) -> Crop:
    """Return the rectangle around all the ground that the viewer knows."""
    seen = None if known.explored is None or known.for_dm else bounds(known.explored)
    return seen or whole_map(known)


def _explored_part(known: Known, squares: Mask) -> Mask:
    return squares if known.explored is None or known.for_dm else squares & known.explored


def _main_tokens(known: Known) -> list[Crop]:
    """Return where to look when the view has no subject: who is up, else the party, else anyone."""
    tokens = (
        known.tokens_up
        or [token for token in known.tokens.values() if token.side == PARTY]
        or list(known.tokens.values())
    )
    return [footprint(known, token) for token in tokens] or [_explored(known)]


def _gather(wanted: Sequence[Crop], columns: int, rows: int) -> Crop:
    """Return the first rectangle, joined with each of the others that still fits."""
    return _extend(wanted[0], wanted[1:], columns, rows)


def _extend(core: Crop, others: Iterable[Crop], columns: int, rows: int) -> Crop:
    """Join the core with each of the others that keeps it within this size, or within its own."""
    columns, rows = max(columns, core.columns), max(rows, core.rows)
    for other in others:
        joined = core.join(other)
        if joined.columns <= columns and joined.rows <= rows:
            core = joined
    return core


def _nearest_first(known: Known, core: Crop, tokens: Iterable[Token]) -> list[Crop]:
    x, y = (core.left + core.right) / 2, (core.top + core.bottom) / 2
    places = (footprint(known, token) for token in tokens)
    return sorted(places, key=lambda place: (place.left - x) ** 2 + (place.top - y) ** 2)


def _with_neighbours(known: Known, core: Crop, columns: int, rows: int) -> Crop:
    """Extend the core to the tokens around it, the nearest first, for as long as they fit."""
    x, y = (core.left + core.right) / 2, (core.top + core.bottom) / 2
    near = (
        token
        for token in known.tokens.values()
        if abs(token.at.x - x) < columns and abs(token.at.y - y) < rows
    )
    return _extend(core, _nearest_first(known, core, near), columns, rows)


def _around(known: Known, core: Crop, columns: int, rows: int) -> Crop:
    """Centre a crop of this size on the core, then slide it off the fog and onto the map."""
    whole, seen = whole_map(known), _explored(known).grown(MARGIN).join(core)
    columns, rows = min(columns, whole.columns), min(rows, whole.rows)
    left, top = (core.left + core.right - columns) // 2, (core.top + core.bottom - rows) // 2
    for limit in (seen, whole):
        left = slid(left, columns, limit.left, limit.right)
        top = slid(top, rows, limit.top, limit.bottom)
    return Crop(left, top, left + columns, top + rows)
