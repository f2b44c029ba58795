"""Finds what a walk runs into that was not known when it was planned."""

from collections.abc import Sequence

from bot.game.describe import titled
from bot.game.move.plan import Plan
from bot.game.phrases import listed
from bot.game.play import Play
from bot.rules.grid.distance import range_between
from bot.rules.grid.square import TOLERANCE
from bot.rules.model.creature import Creature
from bot.rules.model.zone import Zone
from bot.rules.movement.steps import Movement, Obstacle, Step
from bot.rules.reach import Threats

_OBSTACLES = {
    Obstacle.CREATURE: "it would have to squeeze past a creature",
    Obstacle.FEAR: "it would come closer to what it fears",
    Obstacle.NARROW: "the gap is too narrow",
}


def true_step(
    movement: Movement, thought: Movement, planned: Step, taken: Sequence[Step]
) -> Step | str:
    """Price a planned step on the true map, or return why it is worse than it seemed.

    `movement` is on the true map, and `thought` on the map that the plan was made on.
    """
    if movement is thought:
        return planned
    so_far = taken[-1] if taken else movement
    end = planned.end
    step = movement.step(planned.start, end, planned.gait, so_far.spent, so_far.odd_diagonal)
    if isinstance(step, Obstacle) or movement.floor(end) != thought.floor(end):
        return "the ground there is not as the party thought"
    zones, body = movement.hazards.met(step.start, end, flying=step.flying), movement.body(end)
    unknown = [zone.name for zone in zones if zone not in thought.scene.all_zones]
    unknown += [
        other.creature.name
        for other in movement.square_flags(step.gait).occupants_in(body)
        if other.creature.id not in thought.scene.creatures
    ]
    if unknown:
        return f"{listed(unknown)} is there"
    if step.obstacle and step.obstacle is not planned.obstacle:
        return _OBSTACLES[step.obstacle]
    costs_more = step.price.feet > planned.price.feet + TOLERANCE
    if costs_more or (planned.affordable and not step.affordable):
        return "it costs more than it seemed to"
    return step


def secrets_met(play: Play, plan: Plan, step: Step) -> list[str]:
    """Name the hidden tokens and zones that a step enters, or that it fears and comes nearer."""
    truth, shown, movement = play.views.everything, play.views.not_hidden, plan.movement
    if len(truth.creatures) == len(shown.creatures) and len(truth.zones) == len(shown.zones):
        return []
    mover, diagonals = play.token(plan.mover), truth.options.diagonals
    first, before, after = (movement.body(at) for at in (plan.path[0], step.start, step.end))
    # A DM's own creature knows where its hidden friends are, and may pass them.
    passes = play.is_dm and mover.owner is None and step.end != plan.path[-1]
    met = []
    for other in play.encounter.tokens.values():
        if other.hidden and not other.has("dead"):
            space = truth.bodies[other.id]
            bumps = after.overlaps(space) and not first.overlaps(space)
            was, now = (range_between(body, space, diagonals) for body in (before, after))
            fears = other.id in mover.sources_of("frightened")
            if (fears and now < was) or (bumps and not (passes and other.is_ally(mover))):
                met.append(titled(other))
    zones = _hidden_zones_entered(play, plan, step)
    return met + [zone.name for zone in zones if "trap" not in zone.effects]


def traps_entered(play: Play, plan: Plan, step: Step) -> list[Zone]:
    """Return the hidden traps that a step enters. A walk stops on one, and not before it."""
    return [zone for zone in _hidden_zones_entered(play, plan, step) if "trap" in zone.effects]


def _hidden_zones_entered(play: Play, plan: Plan, step: Step) -> list[Zone]:
    truth, shown, movement = play.views.everything, play.views.not_hidden, plan.movement
    if len(truth.all_zones) == len(shown.all_zones):
        return []
    first, after = movement.body(plan.path[0]), movement.body(step.end)
    aloft = step.flying or step.end.z != movement.floor(step.end)
    return [
        zone
        for zone in truth.zones_affecting(play.token(plan.mover))
        if zone not in shown.all_zones and not (zone.tall == 0 and aloft)
        if truth.space_of(zone).touches(after) and not truth.space_of(zone).touches(first)
    ]


def hidden_attacks(
    play: Play, movement: Movement, steps: Sequence[Step]
) -> list[tuple[int, Creature]]:
    """List the opportunity attacks that hidden creatures could have made, by step."""
    truth, mover = play.views.everything, movement.mover
    if len(truth.creatures) == len(movement.scene.creatures):
        return []
    threats = Threats(truth, mover, disengaged=mover.turn.disengaged, provokes=movement.provokes)
    attacks = threats.along((step.start, step.end, step.flying) for step in steps)
    return [(step, each) for step, each in attacks if each.id not in movement.scene.creatures]
