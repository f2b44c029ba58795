"""Who may be told of an event, worked out from the things that it names.

The table is told only if it sees every one of them. Otherwise the event is for DMs only.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.game.state.events import Event, Moved, Provoked
from bot.game.visibility.views import Views
from bot.rules.grid.doors import sides_of
from bot.rules.grid.ground import Door, Mask
from bot.rules.grid.square import Position, Square
from bot.rules.model.creature import Creature
from bot.rules.model.mark import Mark
from bot.rules.model.zone import Zone


@dataclass(frozen=True)
class Passing:
    """A token at each of these places, wherever it is now."""

    token: int
    places: Sequence[Position]


@dataclass(frozen=True)
class AsBefore:
    """A token as it was before the action."""

    token: int


@dataclass(frozen=True)
class OnTheMap:
    """A door as a part of the map, which the party may know without seeing it now."""

    door: Door


# A bare creature or id is that token as it is now. A mask is all of its squares.
Subject = Creature | int | Passing | AsBefore | Zone | Mark | Door | OnTheMap | Square | Mask


def subjects_of(event: Event) -> list[Subject]:
    """What an event names in its own fields."""
    match event:
        case Moved():
            return [*event.tokens, Passing(event.tokens[0], event.path)]
        case Provoked():
            attacker, mover = event.tokens
            return [attacker, Passing(mover, [event.leaving])]
    return list(event.tokens)


def token_named(subject: Subject) -> int | None:
    """The id of the token that a subject is about, if any."""
    if isinstance(subject, Creature):
        return subject.id
    if isinstance(subject, Passing | AsBefore):
        return subject.token
    return subject if isinstance(subject, int) else None


def table_sees(now: Views, before: Views | None, subject: Subject) -> bool:
    """Whether the players may be told of one thing. `before` is the table before the action."""
    match subject:
        case Creature():
            return now.sees(subject.id)
        case int():
            return now.sees(subject)
        case AsBefore():
            return before is not None and before.sees(subject.token)
        case Passing():
            return _sees_passing(now, before, subject)
        case Zone():
            is_aura = subject.id == subject.follows
            return now.sees(subject.id) if is_aura else subject.id in now.known_zones
        case Mark():
            return subject in now.visibility.known_marks
        case OnTheMap():
            return subject.door.id in now.known_doors
        case Door():
            sides = filter(now.encounter.ground.holds, sides_of(subject))
            return subject.id in now.known_doors and any(table_sees(now, before, s) for s in sides)
    in_sight = now.players.in_sight
    if in_sight is None:
        return True
    if isinstance(subject, Square):
        return bool(in_sight[subject.y, subject.x])
    return not np.any(subject & ~in_sight)


def _sees_passing(now: Views, before: Views | None, passing: Passing) -> bool:
    token = now.encounter.tokens.get(passing.token)
    if token is None or not token.introduced:
        return False
    ends = [
        views.encounter.tokens[token.id].position
        for views in (before, now)
        if views and views.sees(token.id)
    ]
    on_the_way = [place for place in passing.places if place not in ends]
    return not token.hidden and all(now.visibility.sees_at(token, on_the_way))
