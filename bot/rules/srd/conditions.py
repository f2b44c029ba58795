"""The tables of every condition, temporary effect and trait. To add one, add a row.

More rows come from `features.py` and `magic_items.py`.
"""

from dataclasses import replace
from functools import lru_cache

from bot.rules.model.creature import Creature, Mode, Senses
from bot.rules.model.modifiers import Effect, Row, combined
from bot.rules.model.zone import Hazard, Zone
from bot.rules.options import Edition
from bot.rules.srd import features
from bot.rules.srd.magic_items import MAGIC_ITEMS
from bot.rules.srd.sight_spells import SIGHT_SPELLS

_CANNOT_MOVE_OR_ACT = Effect("Incapacitated, and Speed 0.", incapacitated=True, immobile=True)
_NO_CONDITIONS: frozenset[tuple[str, int]] = frozenset()
_EMPTY = Effect()
_NO_EFFECT = Effect("No effect on movement.")

CONDITIONS: dict[str, Row] = {
    "blinded": Effect("Makes no opportunity attacks, except by Blindsight.", blind=True),
    "charmed": Effect("Makes no opportunity attack on its source."),
    "dead": replace(_CANNOT_MOVE_OR_ACT, summary="Blocks nobody and takes no turns.", dead=True),
    "deafened": _NO_EFFECT,
    "exhaustion": (
        Effect("Speed drops by 5 ft a level. Level 6 kills."),
        Effect("Speed is halved from level 2, and 0 at level 5. Level 6 kills."),
    ),
    "frightened": Effect("No step may bring it closer to its source, seen or not."),
    "grappled": Effect("Speed 0, so it cannot stand.", immobile=True),
    "hiding": Effect(
        "Unseen, and so provokes nothing, except by Blindsight or Truesight.", invisible=True
    ),
    "incapacitated": Effect("Can move, but not Dash, Disengage or react.", incapacitated=True),
    "invisible": Effect("Provokes only those with Blindsight or Truesight.", invisible=True),
    "paralyzed": _CANNOT_MOVE_OR_ACT,
    "petrified": _CANNOT_MOVE_OR_ACT,
    "poisoned": _NO_EFFECT,
    "prone": Effect("Crawls at 5 ft extra a square, or stands for half its Speed."),
    "restrained": Effect("Speed 0, so it cannot stand.", immobile=True),
    "stunned": (
        Effect("Incapacitated, but can still move.", incapacitated=True),
        _CANNOT_MOVE_OR_ACT,
    ),
    "unconscious": replace(
        _CANNOT_MOVE_OR_ACT, summary="Incapacitated, Prone, Speed 0.", falls_prone=True
    ),
}

_BONUS_DASH_OR_DISENGAGE = Effect("May /dash or /disengage as a Bonus Action.")

PASSING: dict[str, Row] = {
    "expeditious-retreat": features.BONUS_DASH,
    "fly": (
        Effect("Fly Speed 60 ft, and can hover.", fly_speed=60, stays_aloft=True),
        Effect("Fly Speed 60 ft; the magic holds it up.", fly_speed=60, stays_aloft=True),
    ),
    "freedom-of-movement": features.FREEDOM_OF_MOVEMENT,
    "haste": Effect(
        "Speed is doubled. When it ends, the creature is Lethargic.",
        doublings=1,
        leaves_behind=("lethargic",),
    ),
    "jump": features.JUMP_SPELL,
    "lethargic": (
        replace(
            _CANNOT_MOVE_OR_ACT, summary="After Haste: Incapacitated, with Speed 0, for a turn."
        ),
        Effect("After Haste: cannot move or act for a turn.", immobile=True, no_actions=True),
    ),
    "longstrider": Effect("Speed +10 ft.", speed_bonus=10),
    "ray-of-frost": Effect("Speed −10 ft.", speed_bonus=-10, magical=True, until_source_turn=True),
    "shocking-grasp": (
        Effect("Makes no opportunity attacks.", no_opportunity_attacks=True, until_own_turn=True),
        Effect("Takes no reactions.", no_reactions=True, until_own_turn=True),
    ),
    "slow": Effect("Speed is halved; no reactions.", halvings=1, no_reactions=True, magical=True),
    "slow-mastery": Effect("Speed −10 ft.", speed_bonus=-10, until_source_turn=True),
    "spider-climb": features.CLIMBS_CEILINGS,
    "step-of-the-wind": Effect("Jumps twice as far this turn.", jump_factors=(2,), lasts=1),
    "surprised": (
        _NO_EFFECT,
        Effect(
            "Cannot move, act or react.", immobile=True, no_actions=True, no_reactions=True, lasts=1
        ),
    ),
    **features.TEMPORARY_FEATURES,
    **SIGHT_SPELLS,
}

_FLUID = Effect("Fits any gap at no extra cost.", fluid=True)
_FORM = Effect(
    "Fits any gap, and may stop in an enemy's space.", fluid=True, shares_with_enemies=True
)
_FREE_FORM = Effect(
    "Fits any gap, and may stop in anyone's space.", fluid=True, shares_with_anyone=True
)
_BURNS = ("1d10 Fire",)
_ABERRANT_GROUND = Zone(
    id=0, name="Aberrant Ground", shape="emanation", size=10, tall=0, effects=("difficult",)
)
_ABERRANT_GROUND_2014 = Zone(
    id=0,
    name=_ABERRANT_GROUND.name,
    shape="emanation",
    size=10,
    tall=0,
    effects=("difficult",),
    hazard=Hazard(("start",), "DC 10 Strength save, or Speed 0 this turn"),
)
_ENGULF = Zone(
    id=0,
    name="Ooze Cube",
    shape="emanation",
    size=0,
    hazard=Hazard(("enter",), "save against Engulf, with Disadvantage"),
)

TRAITS: dict[str, Row] = {
    "abduct": Effect("Drags at no extra cost.", drags_anything=True),
    "aberrant-ground": (
        Effect("The ground within 10 ft is Difficult Terrain.", auras=(_ABERRANT_GROUND,)),
        Effect(
            "The ground within 10 ft is Difficult Terrain, and grips.",
            auras=(_ABERRANT_GROUND_2014,),
        ),
    ),
    "adrenaline-rush": features.BONUS_DASH,
    "aggressive": Effect("Moves its Speed toward an enemy: /move with allowance."),
    "agile": Effect("Leaves reach without provoking.", never_provokes=True),
    "air-form": (_FREE_FORM, _FORM),
    "amorphous": _FLUID,
    "compression": _FLUID,
    "cunning-action": _BONUS_DASH_OR_DISENGAGE,
    "deathless-agility": _BONUS_DASH_OR_DISENGAGE,
    "devils-sight": Effect(
        "Sees in any darkness, even magical, to 120 ft.", senses=(Senses(devils_sight=120),)
    ),
    "earth-glide": Effect("Burrows through wall squares.", burrows_rock=True),
    "fast-movement": Effect("Speed +10 ft.", speed_bonus=10),
    "fire-form": (replace(_FREE_FORM, on_entering=_BURNS), replace(_FORM, on_entering=_BURNS)),
    "flyby": Effect("Flies out of reach without provoking.", flyby=True),
    "grappler": (
        Effect("Drags its own size or smaller at no extra cost.", drags_own_size=True),
        Effect("No help with dragging. To pin a creature, add Restrained to both."),
    ),
    "halfling-nimbleness": Effect("Passes through any larger creature.", passes_larger=True),
    "heavy-armor": Effect("Too weak for its armor: Speed −10 ft.", speed_bonus=-10),
    "ice-walk": Effect("Ice and snow cost nothing extra.", ignores=("ice",)),
    "incorporeal-movement": Effect(
        "Passes creatures and walls as Difficult Terrain; 1d10 Force if its turn ends in a wall.",
        incorporeal=True,
    ),
    "jumper": Effect("Jumps by Dexterity.", jumps_by_dexterity=True),
    "lands-stride": Effect("Ignores nonmagical Difficult Terrain.", ignores_mundane_difficult=True),
    "leap": features.LEAP,
    "mist-form": replace(
        _FORM, summary=f"{_FORM.summary} Cannot cross water.", cannot_cross_water=True
    ),
    "nimble-escape": Effect("May /disengage as a Bonus Action."),
    "ooze-cube": Effect(
        "Others may enter its space, and face Engulf.", can_be_entered=True, auras=(_ENGULF,)
    ),
    "reactive": Effect("Has a reaction on every turn.", reacts_every_turn=True),
    "reactive-heads": Effect(
        "Four more opportunity attacks a round, as for five heads.", extra_opportunity_attacks=4
    ),
    "roving": Effect(
        "Speed +10 ft, with Climb and Swim Speeds to match.",
        speed_bonus=10,
        gains_speed=(Mode.CLIMB, Mode.SWIM),
    ),
    "running-leap": Effect("Long jumps 25 ft after a run-up.", running_leap=25),
    "second-story-work": (
        Effect(
            "A Climb Speed equal to its Speed; may jump by Dexterity.",
            gains_speed=(Mode.CLIMB,),
            jumps_by_dexterity=True,
        ),
        Effect(
            "Climbs at no extra cost; running jumps add its Dexterity modifier.",
            unhindered=(Mode.CLIMB,),
            adds_dexterity_to_jumps=True,
        ),
    ),
    "spider-climb": Effect("Climbs along ceilings too.", walks_on_ceilings=True),
    **{
        name: Effect(f"Jumps {feet} ft along or {feet // 2} up with no run-up.", standing_leap=feet)
        for name, feet in (
            ("standing-leap", 20),
            ("standing-leap-10", 10),
            ("standing-leap-30", 30),
        )
    },
    "swarm": Effect(
        "Shares any creature's space, and fits a Tiny opening.", swarm=True, fits_tiny_gaps=True
    ),
    "tactical-shift": features.HALF_SPEED_SHIFT,
    "tree-stride": (
        Effect("Steps between trees as a Bonus Action: /teleport."),
        Effect("Steps between trees: /teleport costs it 10 ft.", teleport_cost=10),
    ),
    "tunneler": Effect(
        "Burrows through wall squares at half its Burrow Speed.",
        burrows_rock=True,
        slow_in_rock=True,
    ),
    "unarmored-movement": Effect("Speed +10 ft.", speed_bonus=10),
    **{
        f"unarmored-movement-{level}": Effect(
            f"A monk of level {level}: Speed +{feet} ft"
            + (", and runs over walls and water." if level >= 9 else "."),
            speed_bonus=feet,
            unhindered=(Mode.CLIMB,) if level >= 9 else (),
            walks_on_water=level >= 9,
        )
        for level, feet in ((6, 15), (9, 15), (10, 20), (14, 25), (18, 30))
    },
    "water-form": _FORM,
    "web-walker": Effect("Webs do not hinder it.", ignores=("web",)),
    "withdraw": features.HALF_SPEED_SHIFT,
    **features.LASTING_FEATURES,
}

CONCENTRATING = "concentrating"
# Reminders that need no confirmation. A user may add any other word as a marker too.
MARKERS: dict[str, Row] = dict.fromkeys(
    ("bloodied", CONCENTRATING, "dodging", "raging"), _NO_EFFECT
)
# A trait can be added as a condition, and a temporary effect as a trait. A name that is in both
# tables, such as `spider-climb`, means the kind that it was added as.
AS_CONDITION = MARKERS | MAGIC_ITEMS | TRAITS | PASSING | CONDITIONS
AS_TRAIT = MAGIC_ITEMS | PASSING | TRAITS

_TITLES = {
    "frosts-chill": "Frost’s Chill",
    "natures-veil": "Nature’s Veil",
    "devils-sight": "Devil’s Sight",
    "lands-stride": "Land’s Stride",
    "second-story-work": "Second-Story Work",
}

DEADLY_EXHAUSTION = 6
_EXHAUSTION: dict[Edition, list[Effect]] = {
    "2024": [Effect(speed_bonus=-5 * level) for level in range(DEADLY_EXHAUSTION + 1)],
    "2014": [Effect()] * 2 + [Effect(halvings=1)] * 3 + [Effect(immobile=True)] * 2,
}


def key_of(text: str) -> str:
    """Return a name as the tables spell it: `Land's Stride` becomes `lands-stride`."""
    words = text.casefold().replace("'", "").replace("’", "").replace("-", " ").replace("_", " ")
    return "-".join(words.split())


def title_of(key: str) -> str:
    """Return a key as players read it: `ray-of-frost` becomes `Ray of Frost`."""
    words = (
        word if word in ("a", "and", "of", "the", "with") else word.title()
        for word in key.split("-")
    )
    title = " ".join(words)
    return _TITLES.get(key) or title[:1].upper() + title[1:]


def in_edition(row: Row, edition: Edition) -> Effect:
    return row if isinstance(row, Effect) else row[edition == "2014"]


def condition_effect(name: str, level: int, edition: Edition) -> Effect:
    if name == "exhaustion":
        return _EXHAUSTION[edition][min(level, DEADLY_EXHAUSTION)]
    return in_edition(AS_CONDITION.get(name, _NO_EFFECT), edition)  # else a user's own marker


def effect_on(creature: Creature, edition: Edition) -> Effect:
    """Return the combined effect of a creature's traits and conditions, each counted once."""
    if not creature.conditions:
        return _effect_of(creature.traits, _NO_CONDITIONS, edition) if creature.traits else _EMPTY
    conditions = frozenset((held.name, held.level) for held in creature.conditions)
    return _effect_of(creature.traits, conditions, edition)


@lru_cache(maxsize=512)
def _effect_of(
    traits: tuple[str, ...], conditions: frozenset[tuple[str, int]], edition: Edition
) -> Effect:
    rows = {name: in_edition(AS_TRAIT[name], edition) for name in traits}
    rows |= {name: condition_effect(name, level, edition) for name, level in sorted(conditions)}
    return combined(rows.values())
