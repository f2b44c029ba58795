"""The words for things on the map, shared by the alt text and the text map's legend."""

from collections.abc import Iterator, Sequence

import numpy as np

from bot.game.state.encounter import Token
from bot.rules.grid.ground import Mask, Terrain
from bot.rules.grid.square import Square, format_feet
from bot.rules.model.creature import Condition
from bot.views.areas import ShownArea
from bot.views.crop import Crop, bounds
from bot.views.light import LIGHT_NAMES, fixed_lights, light_areas, light_notes
from bot.views.map_view import MapView, RouteMark, route_title
from bot.views.marks import notes_shown, stairs_shown
from bot.views.visible import Visible

_LISTED = 4  # squares; any more are counted
_MOST_HEIGHTS = 6


def condition_name(condition: Condition) -> str:
    name = condition.name.replace("-", " ").capitalize()
    return f"{name} {condition.level}" if condition.level else name


def height_note(feet: float) -> str:
    return f"{format_feet(abs(feet))} {'up' if feet > 0 else 'below ground'}"


def token_notes(visible: Visible, token: Token) -> list[str]:
    """Return all that the picture shows of a token besides its label, side and square."""
    known = visible.known
    notes = [] if token.size == "medium" else [token.size.capitalize()]
    if height := known.scene.height_of(token):
        notes.append(height_note(height))
    if token.mount is not None and token.mount in known.tokens:
        notes.append(f"riding {known.tokens[token.mount].name}")
    if token.health and not token.has(token.health):
        notes.append(token.health.capitalize())
    for condition in token.conditions:
        holder = known.tokens.get(condition.source) if condition.source is not None else None
        by = f" by {holder.name}" if holder and condition.name == "grappled" else ""
        notes.append(condition_name(condition) + by)
    notes += light_notes(visible, token)
    if visible.is_secret(token):
        notes.append("unseen")
    if token.id in known.up:
        notes.append("to act")
    return notes


def route_caption(route: RouteMark, title: str) -> str:
    """Return words such as `Route B6 to H6, 35 ft, provokes at F5`."""
    words = [title or ("planned" if route.planned else "")]
    words.append("route" if route.kind == "walk" else route.kind)
    caption = f"{' '.join(words).strip().capitalize()} {route.path[0].square}"
    caption += f" to {route.path[-1].square}"
    if route.running:
        caption += f", {format_feet(route.running[-1])}"
    if route.falls_short:
        caption += f", movement ends at {route.path[route.affordable or 0].square}"
    if route.attacks:
        squares = list(dict.fromkeys(str(place.square) for place in route.attacks))
        caption += f", provokes at {', '.join(squares[:5])}{'…' if squares[5:] else ''}"
    return caption


def route_captions(view: MapView) -> list[str]:
    return [route_caption(route, route_title(option)) for route, option in view.route_options]


def whereabouts(area: Mask, crop: Crop) -> str:
    """Say where the squares of a mask of the crop are: by name if few, or else by count."""
    count, span = int(np.count_nonzero(area)), (bounds(area) or crop).moved(crop.left, crop.top)
    if count == span.columns * span.rows:
        return f"at {span}"
    if count > _LISTED:
        return f"on {count} squares within {span}"
    squares = (Square(x + crop.left, y + crop.top) for y, x in np.argwhere(area).tolist())
    return "at " + ", ".join(map(str, squares))


def area_caption(area: ShownArea, crop: Crop) -> str:
    """Return words such as `Fireball on 52 squares within C3:J10, catching Ogre`."""
    caption = f"{area.title} {whereabouts(area.squares, crop)}"
    if area.caught:
        caption += f", catching {as_many_as_fit([t.name for t in area.caught], ', ', 200)}"
    return caption


def light_captions(visible: Visible) -> Iterator[str]:
    """Where the light is, and the fixed lights that shed it."""
    for level, area in light_areas(visible).items():
        yield f"{LIGHT_NAMES[level].capitalize()} {whereabouts(area, visible.crop)}"
    if lights := [str(mark.at) for mark in fixed_lights(visible)]:
        yield f"Fixed lights at {as_many_as_fit(lights, ', ', 80)}"


def mark_captions(visible: Visible) -> Iterator[str]:
    """Where stairs lead, and where a DM's notes are."""
    if stairs := [f"{at} to {to}" if to else str(at) for at, to in stairs_shown(visible)]:
        yield f"Stairs at {as_many_as_fit(stairs, ', ', 120)}"
    if notes := [f"{number} at {mark.at}" for number, mark in notes_shown(visible)]:
        yield f"Notes {as_many_as_fit(notes, ', ', 120)}"


def height_captions(visible: Visible) -> Iterator[str]:
    """Yield a caption for each height of ground in the crop, other than 0."""
    if not visible.cells["height"].any():
        return
    heights = np.where(visible.cells["kinds"] & Terrain.WALL.value, 0, visible.cells["height"])
    for feet in np.unique(heights[heights != 0]).tolist()[:_MOST_HEIGHTS]:
        yield f"Ground {feet:+} ft {whereabouts(heights == feet, visible.crop)}"


def crop_caption(visible: Visible) -> str:
    """Say that only part of the map is shown, or return nothing if all of it is."""
    if visible.is_whole:
        return ""
    ground, count = visible.known.ground, visible.tokens_elsewhere
    others = f"; {count} token{'s' if count > 1 else ''} out of view" if count else ""
    return f"Part of a {ground.width}×{ground.height} map{others}"


def tokens_by_interest(visible: Visible) -> list[Token]:
    """Sort the tokens in the crop so that whoever moves or is up comes first."""
    view = visible.view
    squares = {route.path[0 if route.planned else -1].square for route in view.routes if route.path}
    squares.update(view.focus[:1])
    ranger = view.range.token if view.range else None
    return sorted(
        (token for token, _ in visible.tokens),
        key=lambda token: (
            token.at not in squares and token.id != ranger,
            token.id not in view.known.up,
        ),
    )


def as_many_as_fit(parts: Sequence[str], joint: str, room: int) -> str:
    """Join as many parts as fit in `room` characters, with a count of the rest."""
    if len(whole := joint.join(parts)) <= room:
        return whole
    kept: list[str] = []
    room -= len(f"and {len(parts)} more")
    for part in parts:
        if len(part) + len(joint) > room:
            break
        room -= len(part) + len(joint)
        kept.append(part)
    return joint.join([*kept, f"and {len(parts) - len(kept)} more"]) if room >= 0 else ""
