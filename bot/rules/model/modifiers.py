"""What a condition, spell or trait does to a creature's movement, and how several combine."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from bot.rules.model.creature import Mode, Senses
from bot.rules.model.light import Light
from bot.rules.model.zone import Zone


@dataclass(frozen=True)
class Effect:
    """What one condition, spell or trait does. The tables of them are in `srd/conditions.py`."""

    summary: str = ""

    # Acting
    dead: bool = False
    incapacitated: bool = False
    no_actions: bool = False
    no_reactions: bool = False
    no_opportunity_attacks: bool = False
    extra_opportunity_attacks: int = 0
    reacts_every_turn: bool = False
    blind: bool = False
    invisible: bool = False
    falls_prone: bool = False  # falls Prone, and lets go of a wall
    lasts: int = 0  # its default duration in turns; 0 means until it is removed
    leaves_behind: tuple[str, ...] = ()  # conditions that follow for a turn when it ends

    # Speed
    immobile: bool = False
    speed_bonus: int = 0
    doublings: int = 0
    halvings: int = 0
    magical: bool = False
    freedom_of_movement: bool = False
    gains_speed: tuple[Mode, ...] = ()  # equal to its walking Speed
    fly_speed: int = 0
    stays_aloft: bool = False

    # Ground
    ignores_difficult: bool = False
    ignores_mundane_difficult: bool = False
    ignores: tuple[str, ...] = ()  # zone tags; `ice` is also icy and snowy ground
    unhindered: tuple[Mode, ...] = ()  # modes that use its walking Speed at no extra cost
    walks_on_ceilings: bool = False
    cannot_cross_water: bool = False
    burrows_rock: bool = False
    slow_in_rock: bool = False
    incorporeal: bool = False
    fluid: bool = False  # fits any gap at no extra cost
    fits_tiny_gaps: bool = False

    # Creatures
    passes_larger: bool = False
    swarm: bool = False
    shares_with_enemies: bool = False
    shares_with_anyone: bool = False
    can_be_entered: bool = False
    on_entering: tuple[str, ...] = ()  # the damage to a creature whose space it enters
    auras: tuple[Zone, ...] = ()
    flyby: bool = False
    never_provokes: bool = False
    drags_anything: bool = False
    drags_own_size: bool = False

    # Jumps and teleports
    standing_leap: int = 0  # the length in feet; the height is half of it
    running_leap: int = 0
    leaps: bool = False  # once a turn, 30 ft for 10 ft of movement
    jump_factors: tuple[int, ...] = ()
    jumps_by_dexterity: bool = False
    adds_dexterity_to_jumps: bool = False
    teleport_cost: int = 0

    # Senses
    senses: tuple[Senses, ...] = ()  # beside its own; the longest range of each counts
    sees_invisible: bool = False
    lights: tuple[Light, ...] = ()
    outlined: bool = False  # it gains nothing from being Invisible

    # A new field goes at the end, because callers may pass the earlier ones by position.
    until_own_turn: bool = False  # it ends as the creature's next turn starts
    until_source_turn: bool = False  # it ends as the next turn of its source starts
    walks_on_water: bool = False  # on the surface only
    swim_speed: int = 0
    only_flies: bool = False  # it loses every other speed
    size_change: int = 0  # sizes larger, or smaller if negative
    slips_free: bool = False  # 5 ft of movement ends Grappled and Restrained
    dash_ignores_difficult: bool = False
    adds_strength_to_long_jumps: bool = False
    evades_its_targets: bool = False  # no opportunity attack from one it attacked this turn
    ignores_disengage: bool = False
    halts_on_a_hit: bool = False  # with an opportunity attack
    strikes_on_entry: bool = False  # entering its reach provokes
    hangs_in_the_air: bool = False  # it never falls, and moves only where it has a hold
    falls_softly: bool = False  # its next landing does no harm, and ends the effect


# A row is one effect for both editions, or a pair: the 2024 effect and the 2014 effect.
Row = Effect | tuple[Effect, Effect]
# From several sources of one of these, only the best counts.
_BEST_ONLY = ("fly_speed", "swim_speed", "standing_leap", "running_leap")


def combined(effects: Iterable[Effect]) -> Effect:
    """Merge effects into one: a flag is set if any effect sets it, and bonuses and lists add up."""
    rows = list(effects)
    if any(row.freedom_of_movement for row in rows):
        rows = [row for row in rows if not (row.magical and (row.halvings or row.speed_bonus < 0))]
    values: dict[str, Any] = {}
    for field in fields(Effect)[1:]:
        each = [getattr(row, field.name) for row in rows]
        default: Any = field.default
        if default is False or field.name in _BEST_ONLY:
            values[field.name] = max(each, default=default)
        else:
            values[field.name] = sum(each, default)
    return Effect(**values)
