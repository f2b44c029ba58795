"""The picture in words, for a screen reader."""

from collections.abc import Iterator, Mapping

import numpy as np

from bot.rules.ground import Door, Mask
from bot.rules.square import Square
from bot.views.captions import as_many_as_fit, route_caption, token_notes, tokens_by_interest
from bot.views.crop import Crop, bounds
from bot.views.visible import TERRAIN_NAMES, Visible, door_state

LIMIT = 1024
_LISTED = 4


def describe(visible: Visible, labels: Mapping[int, str]) -> str:
    """`labels` are the tokens' labels as they were drawn."""
    sentences = [text[0].upper() + text[1:] + "." for text in _sentences(visible, labels)]
    return as_many_as_fit(sentences, " ", LIMIT)


def _sentences(visible: Visible, labels: Mapping[int, str]) -> Iterator[str]:
    view, ground = visible.view, visible.known.ground
    part = "" if visible.is_whole else f", showing {visible.crop}"
    yield f"battle map, {ground.width} by {ground.height} squares{part}"
    yield from (route_caption(route) for route in view.routes[:_LISTED] if route.path)
    if view.range is not None:
        yield (
            f"{view.range.now.sum()} squares in range, {view.range.with_dash.sum()} more with a"
            f" Dash; {view.range.provokes.sum()} provoke"
        )
    for token in tokens_by_interest(visible):
        notes = ", ".join([labels[token.id], token.side, *token_notes(visible, token)])
        yield f"{token.name} ({notes}) at {token.at}"
    if visible.tokens_elsewhere:
        yield f"tokens out of view: {visible.tokens_elsewhere}"
    for zone, area in visible.zones:
        yield f"{zone.name}{' (hidden)' if zone.hidden else ''} {whereabouts(area, visible.crop)}"
    for kind in visible.terrain:
        area = visible.cells["kinds"] & kind.value != 0
        yield f"{TERRAIN_NAMES[kind]} {whereabouts(area, visible.crop)}"
    for door in sorted(visible.doors, key=lambda door: door.segment):
        yield f"{door_state(door)} at {_door_square(door, visible.crop)}"
    if not visible.shown.all():
        yield "the rest is unexplored"


def whereabouts(area: Mask, crop: Crop) -> str:
    count, span = int(np.count_nonzero(area)), (bounds(area) or crop).moved(crop.left, crop.top)
    if count == span.columns * span.rows:
        return f"at {span}"
    if count > _LISTED:
        return f"on {count} squares within {span}"
    squares = (Square(x + crop.left, y + crop.top) for y, x in np.argwhere(area).tolist())
    return "at " + ", ".join(map(str, squares))


def _door_square(door: Door, crop: Crop) -> Square:
    x1, y1, x2, y2 = door.segment
    return Square(
        min(max(int((x1 + x2) / 2), crop.left), crop.right - 1),
        min(max(int((y1 + y2) / 2), crop.top), crop.bottom - 1),
    )
