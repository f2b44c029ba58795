"""Finding, naming, opening and locking doors."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np
from msgspec.structs import replace

from bot.game.encounter import Encounter, Token
from bot.game.known import Known
from bot.game.lookup import AmbiguousError, check_runs, find_square, find_token, may_run
from bot.game.play import Play
from bot.game.refusal import RefusedError, listed
from bot.rules.distance import Body
from bot.rules.grids import footprint
from bot.rules.ground import Door, Mask
from bot.rules.segments import cut, distance_to
from bot.rules.square import Square

Deed = Literal["open", "close", "lock", "unlock"]
# The field of a Door that each sets, to what, and the word for that.
_OUTCOMES: dict[Deed, tuple[str, bool, str]] = {
    "open": ("open", True, "open"),
    "close": ("open", False, "closed"),
    "lock": ("locked", True, "locked"),
    "unlock": ("locked", False, "unlocked"),
}

# In squares from a square's centre: a door on its edge, one that ends at its corner, and the
# farthest that a door drawn off the grid may lie and still be named by it.
_ON_THE_EDGE, _AT_THE_CORNER, _NAMEABLE = 0.6, 0.75, 1.0
_BODY_INSET = 0.4
_NUDGE = 1e-3


def sides_of(door: Door) -> list[Square]:
    """The square that it fills, or the two that it parts."""
    if door.square:
        return [door.square]
    x1, y1, x2, y2 = door.segment
    x, y = (x1 + x2) / 2, (y1 + y2) / 2
    # The nudges settle a middle that lies on a grid line, or halfway between two.
    if abs(x2 - x1) >= abs(y2 - y1):
        points = [(x - _NUDGE, y + _NUDGE + half) for half in (-0.5, 0.5)]
    else:
        points = [(x + _NUDGE + half, y - _NUDGE) for half in (-0.5, 0.5)]
    sides = [Square(math.floor(across), math.floor(down)) for across, down in points]
    return [side for side in sides if min(side) >= 0] or [Square(0, 0)]


def door_name(door: Door) -> str:
    return f"the door {place_of(sides_of(door))}"


def place_of(sides: Sequence[Square]) -> str:
    return f"{'between' if len(sides) > 1 else 'at'} {listed(sides)}"


def _distance(door: Door, square: Square) -> float:
    if door.square is None:
        return distance_to(door.segment, square.x + 0.5, square.y + 0.5)
    dx, dy = abs(door.square.x - square.x), abs(door.square.y - square.y)
    return math.hypot(max(0, dx - 0.5), max(0, dy - 0.5))


def doors_by(doors: Sequence[Door], square: Square) -> list[Door]:
    """Those nearest to the square, if any is near enough. The leaves of one door count once."""
    for limit in (0, _ON_THE_EDGE, _NAMEABLE):
        if found := [door for door in doors if _distance(door, square) <= limit]:
            return list({door.group or -door.id: door for door in found}.values())
    return []


def doors_crossed(doors: Sequence[Door], bodies: Sequence[Body]) -> dict[int, list[Door]]:
    """For each step along those places, the doors that it is the first to pass."""
    if not doors:
        return {}
    found: dict[int, list[Door]] = {}
    segments, waiting = np.array([door.segment for door in doors]), np.ones(len(doors), bool)
    for index, (start, end) in enumerate(pairwise(bodies)):
        width = min(start.width, end.width)
        left, top = min(start.x, end.x) + _BODY_INSET, min(start.y, end.y) + _BODY_INSET
        right = max(start.x + width, end.x + end.width) - _BODY_INSET
        bottom = max(start.y + width, end.y + end.width) - _BODY_INSET
        ring = [(left, top), (right, top), (right, bottom), (left, bottom)]
        sides = np.array([(*ring[side - 1], *ring[side]) for side in range(4)])
        xs, ys = segments[:, 0], segments[:, 1]
        inside = (left < xs) & (xs < right) & (top < ys) & (ys < bottom)
        crossed = waiting & (inside | cut(segments, sides))
        if crossed.any():
            found[index] = [doors[number] for number in np.flatnonzero(crossed).tolist()]
            waiting &= ~crossed
    return found


def doors_filling(encounter: Encounter, squares: Mask) -> list[Door]:
    doors = encounter.doors.values()
    return [door for door in doors if door.square and squares[door.square.y, door.square.x]]


def is_known_door(play: Play, door: Door) -> bool:
    return any(other.id == door.id for other in play.views.table.doors)


def leaves_of(play: Play, door: Door) -> list[Door]:
    doors = play.encounter.doors.values()
    return [
        other
        for other in doors
        if other.id == door.id
        or (door.group is not None and other.group == door.group and other.secret == door.secret)
    ]


def swing(play: Play, door: Door, **changes: bool) -> None:
    play.store("doors", *(replace(leaf, **changes) for leaf in leaves_of(play, door)))


def find_doors(view: Known, text: str) -> list[Door]:
    """Those by a square, or by both of two."""
    squares = [find_square(view, word) for word in text.replace(",", " ").split()[:2] or [text]]
    doors = doors_by(view.doors, squares[0])
    doors = [door for door in doors if _distance(door, squares[-1]) <= _ON_THE_EDGE] or doors
    if not doors:
        nearest = sorted(view.doors, key=lambda door: _distance(door, squares[0]))[:3]
        advice = (
            f"The nearest: {listed(map(door_name, nearest))}." if nearest else "The map shows none."
        )
        raise RefusedError(f"There is no door at {squares[0]}. {advice}")
    return doors


def work_door(play: Play, deed: Deed, at: str, token: str | None = None) -> None:
    if deed in ("lock", "unlock"):
        play.require_dm(f"{deed} a door")
    door, hand = _meant_door(play, deed, at, token)
    if deed == "open" and door.locked and not play.is_dm:
        raise RefusedError(f"It does not open: {door_name(door)} is locked. A DM can unlock it.")
    in_public = is_known_door(play, door) and _is_watched(play, door)
    closes = door.open and deed in ("close", "lock")
    if closes:
        _check_doorway(play, door)
    swing(play, door, open=deed == "open" or (door.open and not closes), locked=deed == "lock")
    verb = "closes and locks" if closes and deed == "lock" else f"{deed}s"
    who = hand.name if hand and play.is_seen(hand) else "The DM"
    text = f"{who} {verb} {door_name(door)}."
    if door.secret and deed == "open":
        text += " To the players it is a wall until /reveal."
    play.tell(text, secret=not in_public, squares=sides_of(door))


def _meant_door(play: Play, deed: Deed, at: str, token: str | None) -> tuple[Door, Token | None]:
    """The one door there that the deed would change, as it truly is, and who works it."""
    doors = find_doors(play.view, at)
    field, wanted, state = _OUTCOMES[deed]
    undone = [door for door in doors if getattr(door, field) != wanted]
    if not undone:
        raise RefusedError(f"Nothing to do: {door_name(doors[0])} is {state} already.")
    hands = _hands(play, undone, token)
    undone = [door for door in undone if door.id in hands] or undone
    if len(undone) > 1:
        pairs = listed((" ".join(map(str, sides_of(door))) for door in undone), "or")
        raise AmbiguousError(f"There is more than one door there. Give at: as {pairs}.")
    (door,) = undone
    if door.id not in play.encounter.doors:  # the party only remembers it
        raise RefusedError(f"There is no longer {door_name(door).replace('the', 'a', 1)}.")
    return play.encounter.doors[door.id], hands.get(door.id)


def _is_watched(play: Play, door: Door) -> bool:
    in_sight, ground = play.views.table.in_sight, play.encounter.ground
    sides = [side for side in sides_of(door) if ground.holds(side)]
    return in_sight is None or not play.is_dm or any(in_sight[y, x] for x, y in sides)


def _hands(play: Play, doors: list[Door], text: str | None) -> dict[int, Token]:
    """For each door, the caller's token that is next to it. A DM needs none."""
    if text is None and play.is_dm:
        return {}
    view = play.view
    tokens = [check_runs(play, find_token(view, text))] if text else view.tokens.values()
    scene = view.scene
    able = [t for t in tokens if may_run(play, t) and not scene.effect(t).incapacitated]
    hands = {}
    for door in doors:
        leaves = leaves_of(play, door)
        for token in able:
            if any(_is_next_to(leaf, scene.body(token)) for leaf in leaves):
                hands[door.id] = token
    if not hands:
        raise RefusedError(
            f"You need a token next to {door_name(doors[0])}, and able to act. /move past it "
            "offers to walk there and open it."
        )
    return hands


def _is_next_to(door: Door, body: Body) -> bool:
    squares = (Square(body.x + dx, body.y + dy) for dx, dy in footprint(body.width))
    return any(_distance(door, square) <= _AT_THE_CORNER for square in squares)


def _check_doorway(play: Play, door: Door) -> None:
    view, leaves = play.view, leaves_of(play, door)
    for token in view.tokens.values():
        body = view.scene.body(token)
        if doors_crossed(leaves, [body, body]) and not token.has("dead"):
            raise RefusedError(f"{token.name} stands in the doorway, so it cannot be closed.")
