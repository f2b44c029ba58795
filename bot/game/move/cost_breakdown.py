"""Breaks the cost of a route down into lines, each with the reasons for its price."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bot.game.phrases import listed
from bot.game.state.events import Item
from bot.rules.grid.ground import Terrain
from bot.rules.grid.masks import squares_under
from bot.rules.grid.square import SQUARE_FEET, Feet, Square, format_feet
from bot.rules.model.creature import Creature, Mode
from bot.rules.model.zone import Zone
from bot.rules.movement.occupancy import Occupant
from bot.rules.movement.speed import burdens
from bot.rules.movement.square_flags import SquareFlag, slowing_kinds, zone_flags
from bot.rules.movement.step_cost import Extra
from bot.rules.movement.steps import Movement, Step
from bot.rules.srd.editions import PassReason

_MOST_ITEMS = 16
_DIFFICULT = "Difficult Terrain"
_UNSEEN = "something unseen"
_PASS_REASONS = {
    PassReason.ALLY: "an ally",
    PassReason.TINY: "Tiny",
    PassReason.NEUTRAL: "not hostile",
    PassReason.INCAPACITATED: "Incapacitated",
    PassReason.TWO_SIZES: "two or more sizes apart",
    PassReason.NIMBLE: "Halfling Nimbleness",
    PassReason.TRAIT: "allowed by a trait",
    PassReason.DEAD: "dead",
    PassReason.INSIDE: "leaving its space",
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
    """The reasons for a step's price. Consecutive steps with equal reasons share a line."""

    passes: tuple[tuple[PassReason | None, bool], ...]
    reasons: tuple[str, ...]
    climb: int


def cost_breakdown(
    movement: Movement, steps: Sequence[Step], first: Sequence[Item] = ()
) -> tuple[Item, ...]:
    """Return the lines of a price, which add up to its total as they are printed.

    `first` holds what was paid before the first step, such as standing up.
    """
    items = list(first)
    explained = [(step, *_explain(movement, step)) for step in steps]
    for why, run in groupby(explained, key=lambda each: each[1]):
        group = list(run)
        met = {other.creature.id: other for _, _, others in group for other in others}
        alike = [step for step, _, _ in group]
        reasons = (*_passing(list(met.values())), *why.reasons, *_climb(movement, alike))
        items.append(Item(sum(step.price.feet for step in alike), _where(movement, alike), reasons))
    if len(items) > _MOST_ITEMS:
        rest = items[_MOST_ITEMS - 1 :]
        reasons = tuple(dict.fromkeys(reason for item in rest for reason in item.reasons))[:4]
        where = f"the rest of the way, to {steps[-1].end.square}"
        items[_MOST_ITEMS - 1 :] = [Item(sum(item.feet for item in rest), where, reasons)]
    return rounded(items)


def named_in(movement: Movement, steps: Sequence[Step]) -> list[Creature | Zone]:
    """Return the creatures and zones that the lines of this price can name."""
    named: list[Creature | Zone] = [*_dragged(movement)]
    for gait, run in groupby(steps, key=lambda step: step.gait):
        bodies, flags = [movement.body(step.end) for step in run], movement.square_flags(gait)
        named += [other.creature for body in bodies for other in flags.occupants_in(body)]
        rows = range(min(b.y for b in bodies), max(b.y + b.width for b in bodies))
        columns = range(min(b.x for b in bodies), max(b.x + b.width for b in bodies))
        near = [(zone, space) for zone, space in flags.zones if space.may_meet(rows, columns)]
        named += [zone for zone, space in near if any(map(space.touches, bodies))]
    return named


def rounded(items: Sequence[Item]) -> tuple[Item, ...]:
    """Round each line so that the lines still add up to the total under exact diagonals."""
    result, total = [], 0.0
    for item in items:
        feet = round(round(total + item.feet, 2) - round(total, 2), 2)
        result.append(Item(feet, item.where, item.reasons))
        total += item.feet
    return tuple(result)


def _where(movement: Movement, steps: list[Step]) -> str:
    first, last = steps[0].end, steps[-1].end
    text = str(last.square) if first.square == last.square else f"{first.square}–{last.square}"
    rise, start = last.z - steps[0].start.z, steps[0].start
    if len(steps) > max(abs(last.x - start.x), abs(last.y - start.y), abs(rise) / SQUARE_FEET):
        text += f" ({len(steps)} steps)"
    if rise and (not steps[-1].gait.on_surface or last.z != movement.floor(last)):
        text += f", {'rising' if rise > 0 else 'sinking'} {abs(rise)} ft"
    return text


def _climb(movement: Movement, steps: list[Step]) -> list[str]:
    if not (feet := sum(step.price.climbed for step in steps)):
        return []
    way = "up" if steps[-1].end.z > steps[0].start.z else "down"
    price = format_feet(sum(step.price.climbing_feet for step in steps))
    bottom = steps[0].start if way == "up" else steps[-1].end
    kinds = movement.scene.board.kinds[squares_under(movement.body(bottom))]
    face = "a pit: " if (kinds & Terrain.PIT.value).all() else ""
    return [f"{face}a climb of {feet} ft {way}, for {price}"]


def _passing(others: list[Occupant]) -> Iterator[str]:
    groups: dict[tuple[PassReason | None, bool], list[str]] = {}
    for other in others:
        groups.setdefault((other.pass_reason, other.difficult), []).append(other.creature.name)
    for (pass_reason, difficult), names in groups.items():
        several_allies = pass_reason is PassReason.ALLY and len(names) > 1
        why = "allies" if several_allies else _PASS_REASONS[pass_reason]
        yield f"through {listed(names, most=5)} ({why}{'' if difficult else ': no extra cost'})"


def _explain(movement: Movement, step: Step) -> tuple[_Why, list[Occupant]]:
    body, price = movement.body(step.end), step.price
    others = movement.square_flags(step.gait).occupants_in(body)
    reasons = [_MODES[price.mode]] if price.mode in _MODES else []
    if Extra.DIFFICULT in price.extras:
        causes = list(_difficulties(movement, step))
        crowded = any(other.difficult for other in others)
        reason = f"{listed(causes)}: {_DIFFICULT}" if causes else _DIFFICULT
        reasons.append(f"{reason}, counted once" if len(causes) + crowded > 1 else reason)
    elif movement.pace.ignores_difficult and step.flags & (SquareFlag.ROUGH | SquareFlag.CLOGGED):
        reasons.append(f"{_DIFFICULT} is ignored")
    reasons += other_reasons(movement, step)
    passes = tuple(dict.fromkeys((other.pass_reason, other.difficult) for other in others))
    climb = step.end.z - step.start.z if price.climbed else 0
    return _Why(passes, tuple(reasons), climb), others


def other_reasons(movement: Movement, step: Step) -> list[str]:
    """List the reasons for a step's price, other than its mode and Difficult Terrain."""
    price = step.price
    reasons = [_EXTRAS[extra] for extra in price.extras if extra in _EXTRAS]
    if Extra.THICK in price.extras:
        names = _zones(movement, step, SquareFlag.THICK | SquareFlag.OVERGROWN)
        reasons.append(f"{listed(names) or _UNSEEN}: costs four times as much")
    if Extra.HEADWIND in price.extras:
        names = _zones(movement, step, SquareFlag.HEADWIND)
        reasons.append(f"against {listed(names) or _UNSEEN}: extra cost")
    if dragged := _dragged(movement):
        cost = "extra cost" if movement.pace.dragging else "Speed is halved"
        reasons.append(f"dragging {listed(held.name for held in dragged)}: {cost}")
    if step.flags & SquareFlag.SLOWING and (names := _zones(movement, step, SquareFlag.SLOWING)):
        reasons.append(f"{listed(names)}: Speed is halved")
    if step.takes_stairs:
        reasons.append(f"by the stairs from {step.start.square}")
    elif (length := _length(step)) > SQUARE_FEET:
        which = "second diagonal" if movement.alternates else "diagonal"
        reasons.append(f"{which}, {format_feet(length)}")
    return reasons


def _length(step: Step) -> Feet:
    price = step.price
    return round((price.feet - price.climbing_feet) / (1 + sum(e.weight for e in price.extras)), 4)


def _dragged(movement: Movement) -> list[Creature]:
    costs = movement.pace.dragging or movement.scene.edition_rules.dragging_halves_speed
    return burdens(movement.scene, movement.mover) if costs else []


def _difficulties(movement: Movement, step: Step) -> Iterator[str]:
    """Yield what makes a step Difficult Terrain, other than creatures."""
    scene, mover = movement.scene, movement.mover
    grounded = step.price.mode not in (Mode.FLY, Mode.BURROW)
    if step.flags & SquareFlag.ROUGH and grounded:
        cells = scene.board.ground.cells[squares_under(movement.body(step.end))]
        kinds = Terrain(int(np.bitwise_or.reduce(cells["kinds"], axis=None)))
        slowing = kinds & slowing_kinds(scene, mover) & ~Terrain.DIFFICULT
        yield from (str(kind.name).lower() for kind in slowing)
        furnished = cells["kinds"] & Terrain.FURNITURE.value != 0
        if (cells["furniture"][furnished] >= mover.size.rank).any():
            yield "furniture"
    yield from _zones(movement, step, SquareFlag.CLOGGED | (SquareFlag.ROUGH if grounded else 0))
    if step.flags & SquareFlag.SQUEEZED and movement.pace.squeezing_is_difficult:
        x, y, width = step.end.x, step.end.y, mover.size.width
        on_the_map = scene.board.ground.holds(Square(x + width - 1, y + width - 1))
        yield "a narrow opening" if on_the_map else "squeezed against the edge of the map"
    if movement.pace.incorporeal and step.flags & (SquareFlag.ROCK | SquareFlag.CLOGGED):
        walls = scene.board.passage(1).steps.item(step.start.y, step.start.x) != 0xFF
        if step.flags & SquareFlag.ROCK or (walls and not step.flags & SquareFlag.TAKEN):
            yield "through a wall"


def _zones(movement: Movement, step: Step, bits: int) -> list[str]:
    body = movement.body(step.end)
    return [
        zone.name
        for zone, space in movement.square_flags(step.gait).zones
        if space.touches(body) and zone_flags(movement.scene, movement.mover, zone) & bits
    ]
