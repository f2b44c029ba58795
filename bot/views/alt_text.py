"""The picture in words, for a screen reader."""

from collections.abc import Iterator, Mapping

from bot.rules.ground import Door
from bot.rules.square import Square
from bot.views import captions
from bot.views.captions import whereabouts
from bot.views.crop import Crop, whole_map
from bot.views.visible import TERRAIN_NAMES, Visible, door_state

LIMIT = 1024
_MOST_ROUTES = 4


def describe(visible: Visible, labels: Mapping[int, str]) -> str:
    """`labels` are the tokens' labels as they were drawn."""
    sentences = [text[0].upper() + text[1:] + "." for text in _sentences(visible, labels)]
    return captions.as_many_as_fit(sentences, " ", LIMIT)


def _sentences(visible: Visible, labels: Mapping[int, str]) -> Iterator[str]:
    view, ground = visible.view, visible.known.ground
    part = "" if visible.is_whole else f", showing {visible.crop}"
    yield f"battle map, {ground.width} by {ground.height} squares{part}"
    yield from (captions.route_caption(*titled) for titled in view.titled_routes[:_MOST_ROUTES])
    if view.range is not None:
        areas = (view.range.now, view.range.with_dash, view.range.provokes)
        for name, area in zip(("in range", "with a Dash", "provokes"), areas, strict=True):
            if area.any():
                yield f"{name} {whereabouts(area, whole_map(visible.known))}"
    for token in captions.tokens_by_interest(visible):
        notes = ", ".join([labels[token.id], token.side, *captions.token_notes(visible, token)])
        yield f"{token.name} ({notes}) at {token.at}"
    if visible.tokens_elsewhere:
        yield f"tokens out of view: {visible.tokens_elsewhere}"
    for zone, area in visible.zones:
        yield f"{zone.name}{' (hidden)' if zone.hidden else ''} {whereabouts(area, visible.crop)}"
    for kind in visible.terrain:
        area = visible.cells["kinds"] & kind.value != 0
        yield f"{TERRAIN_NAMES[kind]} {whereabouts(area, visible.crop)}"
    yield from captions.height_captions(visible)
    for door in sorted(visible.doors, key=lambda door: door.segment):
        yield f"{door_state(door)} {_door_place(door, whole_map(visible.known))}"
    if not visible.shown.all():
        yield "the rest is unexplored"


def _door_place(door: Door, whole: Crop) -> str:
    """Its own square, or those on its two sides."""
    if door.square is not None:
        return f"at {door.square}"
    x1, y1, x2, y2 = door.segment
    dx, dy = (0.5, 0.0) if abs(y2 - y1) > abs(x2 - x1) else (0.0, 0.5)
    one, other = (
        Square(
            min(max(int((x1 + x2) / 2 + side * dx), 0), whole.right - 1),
            min(max(int((y1 + y2) / 2 + side * dy), 0), whole.bottom - 1),
        )
        for side in (-1, 1)
    )
    return f"at {one}" if one == other else f"between {one} and {other}"
