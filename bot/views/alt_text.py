"""The picture in words, for a screen reader."""

from collections.abc import Iterator, Mapping

from bot.game.battlemap.doors import place_of
from bot.rules.grid.doors import sides_of
from bot.views import captions
from bot.views.captions import whereabouts
from bot.views.out_of_view import OutOfView, out_of_view_caption
from bot.views.visible import TERRAIN_NAMES, Visible, door_state

LIMIT = 1024
_MOST_ROUTES = 4


def describe(visible: Visible, labels: Mapping[int, str], distant: OutOfView | None = None) -> str:
    """Return the alt text of a picture. `labels` are the tokens' labels as they were drawn."""
    sentences = [text[0].upper() + text[1:] + "." for text in _sentences(visible, labels, distant)]
    return captions.as_many_as_fit(sentences, " ", LIMIT)


def _sentences(
    visible: Visible, labels: Mapping[int, str], distant: OutOfView | None
) -> Iterator[str]:
    view, ground = visible.view, visible.known.ground
    part = "" if visible.is_whole else f", showing {visible.crop}"
    yield f"battle map, {ground.width} by {ground.height} squares{part}"
    yield from captions.route_captions(view)[:_MOST_ROUTES]
    if (reach := visible.range) is not None:
        areas = (reach.now, reach.with_dash, reach.provokes)
        for name, area in zip(("in range", "with a Dash", "provokes"), areas, strict=True):
            if area.any():
                yield f"{name} {whereabouts(area, visible.crop)}"
    casts = [area for area in visible.areas if area.caught or area.planned]
    yield from (captions.area_caption(area, visible.crop) for area in casts)
    for token in captions.tokens_by_interest(visible):
        notes = ", ".join([labels[token.id], token.side, *captions.token_notes(visible, token)])
        yield f"{token.name} ({notes}) at {token.at}"
    if distant:
        yield out_of_view_caption(distant)
    if visible.tokens_elsewhere > len(distant.tokens if distant else ()):
        yield f"tokens out of view in all: {visible.tokens_elsewhere}"
    zones = [area for area in visible.areas if not (area.caught or area.planned)]
    yield from (captions.area_caption(area, visible.crop) for area in zones)
    yield from captions.light_captions(visible)
    yield from captions.mark_captions(visible)
    for kind in visible.terrain:
        area = visible.cells["kinds"] & kind.value != 0
        yield f"{TERRAIN_NAMES[kind]} {whereabouts(area, visible.crop)}"
    yield from captions.height_captions(visible)
    for door in sorted(visible.doors, key=lambda door: door.segment):
        yield f"{door_state(door)} {place_of([s for s in sides_of(door) if ground.holds(s)])}"
    if not visible.shown.all():
        yield "the rest is unexplored"
