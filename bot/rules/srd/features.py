"""Species traits, class features, feats and spells that change how a character moves."""

from dataclasses import replace

from bot.rules.model.creature import Mode
from bot.rules.model.modifiers import Effect, Row

BONUS_DASH = Effect("May Dash as a Bonus Action: each /dash adds its Speed.")
CLIMBS_CEILINGS = Effect(
    "A Climb Speed equal to its Speed, on ceilings too.",
    gains_speed=(Mode.CLIMB,),
    walks_on_ceilings=True,
)
ENLARGED = Effect("One size larger.", size_change=1)
FLIES = Effect("A Fly Speed equal to its Speed.", gains_speed=(Mode.FLY,))
GASEOUS = Effect(
    "Moves only by a Fly Speed of 10 ft, hovers, fits any gap, shares spaces, and cannot attack.",
    fly_speed=10,
    only_flies=True,
    stays_aloft=True,
    fluid=True,
    shares_with_anyone=True,
    no_opportunity_attacks=True,
)
HALF_SPEED_SHIFT = Effect("Moves half its Speed unprovoked: /move with allowance and disengage.")
INVISIBLE = Effect("Invisible: provokes only those with Blindsight or Truesight.", invisible=True)
LEAP = Effect("Once a turn, jumps up to 30 ft for 10 ft of movement.", leaps=True)
JUMP_SPELL = (LEAP, Effect("Jumps three times as far.", jump_factors=(3,)))
REDUCED = Effect("One size smaller.", size_change=-1)
SWIMS = Effect("A Swim Speed equal to its Speed.", gains_speed=(Mode.SWIM,))
WALKS_ON_WATER = Effect("Crosses water as if it were solid ground.", walks_on_water=True)

_FREE_ACTION = "Ignores Difficult Terrain; magic cannot cut its Speed"
FREE_ACTION = Effect(f"{_FREE_ACTION}.", ignores_difficult=True, freedom_of_movement=True)
FREEDOM_OF_MOVEMENT = (
    replace(
        FREE_ACTION,
        summary=f"{_FREE_ACTION}; 5 ft escapes a grapple; a Swim Speed.",
        slips_free=True,
        gains_speed=(Mode.SWIM,),
    ),
    replace(
        FREE_ACTION,
        summary=f"{_FREE_ACTION}; 5 ft escapes a grapple; swims freely.",
        slips_free=True,
        unhindered=(Mode.SWIM,),
    ),
)


def flies(feet: int) -> Effect:
    return Effect(f"Fly Speed {feet} ft.", fly_speed=feet)


def _slowed_by(feet: int) -> Effect:
    return Effect(f"Speed −{feet} ft.", speed_bonus=-feet, until_source_turn=True)


_HALTED = Effect("Speed 0 until its turn ends.", immobile=True, lasts=1)
_NO_ATTACKS = Effect("Makes no opportunity attacks.", no_opportunity_attacks=True)
_WIND_WALK = Effect(
    "Fly Speed 300 ft, and cannot attack.",
    fly_speed=300,
    stays_aloft=True,
    no_opportunity_attacks=True,
)

# These last for a time, and are added with /condition.
TEMPORARY_FEATURES: dict[str, Row] = {
    "alter-self": SWIMS,
    "draconic-flight": FLIES,
    "dragon-wings": (flies(60), FLIES),
    "empty-body": INVISIBLE,
    "enlarge": ENLARGED,
    "feather-fall": Effect("Lands unhurt and on its feet, and then it ends.", falls_softly=True),
    "floating": Effect("After Levitate: sinks to the ground unhurt.", falls_softly=True),
    "frosts-chill": _slowed_by(10),
    "gaseous-form": GASEOUS,
    "halted": _HALTED,
    "hamstring-blow": _slowed_by(15),
    "hideous-laughter": Effect(
        "Incapacitated and Prone, and cannot stand.", incapacitated=True, falls_prone=True
    ),
    "irresistible-dance": Effect("Spends all its movement dancing on the spot.", immobile=True),
    "large-form": Effect("One size larger, and Speed +10 ft.", size_change=1, speed_bonus=10),
    "levitate": Effect(
        "Hangs in the air, and moves only by climbing along what it can reach.",
        hangs_in_the_air=True,
        leaves_behind=("floating",),
    ),
    "natures-veil": replace(INVISIBLE, lasts=2),
    "one-with-shadows": INVISIBLE,
    "open-hand-technique": (
        replace(_NO_ATTACKS, until_own_turn=True),
        Effect("Takes no reactions until the monk's next turn ends.", no_reactions=True),
    ),
    "reduce": REDUCED,
    "resilient-sphere": Effect(
        "Rolls at half its Speed, and attacks nobody outside.",
        halvings=1,
        no_opportunity_attacks=True,
    ),
    "staggering-blow": replace(_NO_ATTACKS, until_source_turn=True),
    "steady-aim": _HALTED,
    "stunning-strike": (
        Effect("After a successful save: Speed is halved.", halvings=1, until_source_turn=True),
        Effect("After a successful save: no effect."),
    ),
    "turn-undead": (
        Effect("Incapacitated, and must flee.", incapacitated=True),
        Effect("Takes no reactions, and must flee.", no_reactions=True),
    ),
    "water-walk": WALKS_ON_WATER,
    "wind-walk": _WIND_WALK,
}

# These are always on, and are given with `traits:`. Mobile, Polearm Master and Sentinel are feats
# from outside the SRD.
LASTING_FEATURES: dict[str, Row] = {
    "acrobatic-movement": Effect(
        "Runs over walls and water.", unhindered=(Mode.CLIMB,), walks_on_water=True
    ),
    "fleet-step": BONUS_DASH,
    "gift-of-the-depths": SWIMS,
    "instinctive-pounce": Effect("Moves half its Speed as a Rage starts: /move with allowance."),
    "mobile": Effect(
        "Speed +10 ft. After a Dash it ignores Difficult Terrain for the turn, and it slips away "
        "from anyone it has made a melee attack against that turn.",
        speed_bonus=10,
        dash_ignores_difficult=True,
        evades_its_targets=True,
    ),
    "otherworldly-leap": JUMP_SPELL,
    "patient-defense": Effect("May /disengage as a Bonus Action."),
    "polearm-master": Effect(
        "An enemy that enters its reach provokes an opportunity attack.", strikes_on_entry=True
    ),
    "remarkable-athlete": (
        HALF_SPEED_SHIFT,
        Effect("Running long jumps add its Strength modifier.", adds_strength_to_long_jumps=True),
    ),
    "sentinel": Effect(
        "Makes opportunity attacks despite Disengage, and a hit ends the target's movement.",
        ignores_disengage=True,
        halts_on_a_hit=True,
    ),
}
