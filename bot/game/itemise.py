"""A route's steps as the lines of its price, each with its reasons."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bot.game.events import Item
from bot.game.fog import squares_under
from bot.game.refusal import listed
from bot.rules.course import Course, Step
from bot.rules.creature import Creature, Mode
from bot.rules.editions import Leave
from bot.rules.footing import slowing_kinds, zone_footing
from bot.rules.ground import Terrain
from bot.rules.occupancy import Occupant
from bot.rules.price import Extra, Footing
from bot.rules.speed import burdens
from bot.rules.square import SQUARE_FEET, Feet, Square, format_feet

_MOST_ITEMS = 16
_DIFFICULT = "Difficult Terrain"
_LEAVES = {
    Leave.ALLY: "an ally",
    Leave.TINY: "Tiny",
    Leave.NEUTRAL: "not hostile",
    Leave.INCAPACITATED: "Incapacitated",
    Leave.TWO_SIZES: "two or more sizes apart",
    Leave.NIMBLE: "Halfling Nimbleness",
    Leave.TRAIT: "allowed by a trait",
    Leave.DEAD: "dead",
    Leave.INSIDE: "on the way out",
    None: "blocks the way",
}
_EXTRAS = {
    Extra.CRAWLING: "crawling: extra cost",
    Extra.CLIMBING: "climbing with no Climb Speed: extra cost",
    Extra.SWIMMING: "swimming with no Swim Speed: extra cost",
    Extra.SQUEEZING: "squeezing: extra cost",
    Extra.TUNNELLING: "tunnelling through rock at half speed",
}
_MODES = {
    Mode.CLIMB: "with a Climb Speed",
    Mode.SWIM: "with a Swim Speed",
    Mode.FLY: "flying",
    Mode.BURROW: "burrowing",
}


class _Why(NamedTuple):
    """Steps that follow each other with the same `_Why` share a line."""

    passes: tuple[tuple[Leave | None, bool], ...]
    reasons: tuple[str, ...]
    climb: int


def itemise(course: Course, steps: Sequence[Step], first: Sequence[Item] = ()) -> tuple[Item, ...]:
    """`first` is what was paid before setting off. As printed, the items add up to the total."""
    items = list(first)
    explained = [(step, *_explain(course, step)) for step in steps]
    for why, run in groupby(explained, key=lambda each: each[1]):
        group = list(run)
        met = {other.creature.id: other for _, _, others in group for other in others}
        alike = [step for step, _, _ in group]
        reasons = (*_passing(list(met.values())), *why.reasons, *_climb(course, alike))
        items.append(Item(sum(step.price.feet for step in alike), _where(course, alike), reasons))
    if len(items) > _MOST_ITEMS:
        rest = items[_MOST_ITEMS - 1 :]
        reasons = tuple(dict.fromkeys(reason for item in rest for reason in item.reasons))[:4]
        where = f"the rest of the way, to {steps[-1].end.square}"
        items[_MOST_ITEMS - 1 :] = [Item(sum(item.feet for item in rest), where, reasons)]
    return rounded(items)


def rounded(items: Sequence[Item]) -> tuple[Item, ...]:
    """Each as the difference of rounded running totals, so that exact diagonals add up too."""
    result, total = [], 0.0
    for item in items:
        feet = round(round(total + item.feet, 2) - round(total, 2), 2)
        result.append(Item(feet, item.where, item.reasons))
        total += item.feet
    return tuple(result)


def _where(course: Course, steps: list[Step]) -> str:
    first, last = steps[0].end, steps[-1].end
    text = str(last.square) if first.square == last.square else f"{first.square}–{last.square}"
    rise, start = last.z - steps[0].start.z, steps[0].start
    if len(steps) > max(abs(last.x - start.x), abs(last.y - start.y), abs(rise) / SQUARE_FEET):
        text += f" ({len(steps)} steps)"
    if rise and (not steps[-1].gait.on_surface or last.z != course.floor(last)):
        text += f", {'rising' if rise > 0 else 'sinking'} {abs(rise)} ft"
    return text


def _climb(course: Course, steps: list[Step]) -> list[str]:
    if not (feet := sum(step.price.climbed for step in steps)):
        return []
    way = "up" if steps[-1].end.z > steps[0].start.z else "down"
    price = format_feet(sum(step.price.climbing_feet for step in steps))
    bottom = steps[0].start if way == "up" else steps[-1].end
    kinds = course.scene.board.kinds[squares_under(course.body(bottom))]
    face = "a pit: " if (kinds & Terrain.PIT.value).all() else ""
    return [f"{face}a climb of {feet} ft {way}, for {price}"]


def _passing(others: list[Occupant]) -> Iterator[str]:
    def kind(other: Occupant) -> tuple[str, bool]:
        return _LEAVES[other.leave], other.difficult

    for (leave, difficult), group in groupby(sorted(others, key=kind), key=kind):
        names = [other.creature.name for other in group]
        why = "allies" if leave == _LEAVES[Leave.ALLY] and len(names) > 1 else leave
        yield f"through {listed(names, most=5)} ({why}{'' if difficult else ': no extra cost'})"


def _explain(course: Course, step: Step) -> tuple[_Why, list[Occupant]]:
    body, price = course.body(step.end), step.price
    others = [o for o in course.footings(step.gait).occupants if body.overlaps(o.body)]
    reasons = [_MODES[price.mode]] if price.mode in _MODES else []
    if Extra.DIFFICULT in price.extras:
        causes = list(_difficulties(course, step))
        crowded = any(other.difficult for other in others)
        reason = f"{listed(causes)}: {_DIFFICULT}" if causes else _DIFFICULT
        reasons.append(f"{reason}, counted once" if len(causes) + crowded > 1 else reason)
    elif course.pace.ignores_difficult and step.footing & (Footing.ROUGH | Footing.CLOGGED):
        reasons.append(f"{_DIFFICULT} is ignored")
    reasons += other_reasons(course, step)
    passes = tuple(dict.fromkeys((other.leave, other.difficult) for other in others))
    climb = step.end.z - step.start.z if price.climbed else 0
    return _Why(passes, tuple(reasons), climb), others


def other_reasons(course: Course, step: Step) -> list[str]:
    """For its price, besides its mode and Difficult Terrain."""
    price = step.price
    reasons = [_EXTRAS[extra] for extra in price.extras if extra in _EXTRAS]
    if Extra.THICK in price.extras:
        names = _zones(course, step, Footing.THICK | Footing.OVERGROWN)
        reasons.append(f"{listed(names)}: 4 ft a foot")
    if Extra.HEADWIND in price.extras:
        reasons.append(f"against {listed(_zones(course, step, Footing.HEADWIND))}: extra cost")
    if dragged := _dragged(course):
        cost = "extra cost" if course.pace.dragging else "Speed is halved"
        reasons.append(f"dragging {listed(held.name for held in dragged)}: {cost}")
    if step.footing & Footing.SLOWING:
        reasons.append(f"{listed(_zones(course, step, Footing.SLOWING))}: Speed is halved")
    if (length := _length(step)) > SQUARE_FEET:
        which = "second diagonal" if course.alternates else "diagonal"
        reasons.append(f"{which}, {format_feet(length)}")
    return reasons


def _length(step: Step) -> Feet:
    price = step.price
    return round((price.feet - price.climbing_feet) / (1 + sum(e.weight for e in price.extras)), 4)


def _dragged(course: Course) -> list[Creature]:
    costs = course.pace.dragging or course.scene.book.dragging_halves_speed
    return burdens(course.scene, course.mover) if costs else []


def _difficulties(course: Course, step: Step) -> Iterator[str]:
    """What makes the step difficult, creatures aside."""
    scene, mover = course.scene, course.mover
    grounded = step.price.mode not in (Mode.FLY, Mode.BURROW)
    if step.footing & Footing.ROUGH and grounded:
        cells = scene.board.ground.cells[squares_under(course.body(step.end))]
        kinds = Terrain(int(np.bitwise_or.reduce(cells["kinds"], axis=None)))
        slowing = kinds & slowing_kinds(scene, mover) & ~Terrain.DIFFICULT
        yield from (str(kind.name).lower() for kind in slowing)
        furnished = cells["kinds"] & Terrain.FURNITURE.value != 0
        if (cells["furniture"][furnished] >= mover.size.rank).any():
            yield "furniture"
    yield from _zones(course, step, Footing.CLOGGED | (Footing.ROUGH if grounded else 0))
    if step.footing & Footing.SQUEEZED and course.pace.squeezing_is_difficult:
        x, y, width = step.end.x, step.end.y, mover.size.width
        on_the_map = scene.board.ground.holds(Square(x + width - 1, y + width - 1))
        yield "a narrow opening" if on_the_map else "squeezed against the edge of the map"
    if course.pace.incorporeal and step.footing & (Footing.ROCK | Footing.CLOGGED):
        walls = scene.board.passage(1).steps.item(step.start.y, step.start.x) != 0xFF
        if step.footing & Footing.ROCK or (walls and not step.footing & Footing.TAKEN):
            yield "through a wall"


def _zones(course: Course, step: Step, bits: int) -> list[str]:
    body = course.body(step.end)
    return [
        zone.name
        for zone, space in course.footings(step.gait).zones
        if zone_footing(course.scene, course.mover, zone) & bits and space.touches(body)
    ]
