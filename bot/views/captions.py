"""The words for things on the map, shared by the alt text and the text map's legend."""

from collections.abc import Sequence

from bot.game.encounter import Token
from bot.rules.creature import Condition
from bot.rules.square import format_feet
from bot.views.map_view import RouteMark
from bot.views.visible import Visible


def condition_name(condition: Condition) -> str:
    name = condition.name.replace("-", " ").capitalize()
    return f"{name} {condition.level}" if condition.level else name


def token_notes(visible: Visible, token: Token) -> list[str]:
    """All that the picture shows of a token besides its label, side and square."""
    known = visible.known
    notes = [] if token.size == "medium" else [token.size.capitalize()]
    if height := known.scene.height_of(token):
        notes.append(f"{format_feet(abs(height))} {'up' if height > 0 else 'below ground'}")
    if token.mount is not None and token.mount in known.tokens:
        notes.append(f"riding {known.tokens[token.mount].name}")
    for condition in token.conditions:
        holder = known.tokens.get(condition.source) if condition.source is not None else None
        by = f" by {holder.name}" if holder and condition.name == "grappled" else ""
        notes.append(condition_name(condition) + by)
    if visible.is_secret(token):
        notes.append("unseen")
    if token.id in known.up:
        notes.append("to act")
    return notes


def route_caption(route: RouteMark) -> str:
    kind = "route" if route.kind == "walk" else route.kind
    caption = f"planned {kind}" if route.planned else kind
    caption += f" {route.path[0].square} to {route.path[-1].square}"
    if route.running:
        caption += f", {format_feet(route.running[-1])}"
    if route.affordable is not None and route.affordable < len(route.path) - 1:
        caption += f", movement ends at {route.path[route.affordable].square}"
    if route.attacks:
        squares = list(dict.fromkeys(str(place.square) for place in route.attacks))
        caption += f", provokes at {', '.join(squares[:5])}{'…' if squares[5:] else ''}"
    return caption


def tokens_by_interest(visible: Visible) -> list[Token]:
    """Who moves or is up comes first, so that a list that is cut short keeps them."""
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
    """The first parts, and a count of the rest, in at most `room` characters."""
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
