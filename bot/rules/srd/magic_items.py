"""The SRD's magic items that change how their user moves."""

from dataclasses import replace

from bot.rules.model.creature import Mode
from bot.rules.model.modifiers import Effect, Row
from bot.rules.srd import features
from bot.rules.srd.features import flies

_DOUBLE_SPEED = Effect("Speed is doubled.", doublings=1)


def _swims(feet: int) -> Effect:
    return Effect(f"Swim Speed {feet} ft.", swim_speed=feet)


MAGIC_ITEMS: dict[str, Row] = {
    "boots-of-speed": _DOUBLE_SPEED,
    "boots-of-striding-and-springing": features.JUMP_SPELL,
    "boots-of-the-winterlands": Effect("Ice and snow cost nothing extra.", ignores=("ice",)),
    "broom-of-flying": replace(flies(50), stays_aloft=True),
    "cloak-of-arachnida": features.CLIMBS_CEILINGS,
    "cloak-of-invisibility": features.INVISIBLE,
    "cloak-of-the-bat": flies(40),
    "cloak-of-the-manta-ray": _swims(60),
    "dust-of-disappearance": features.INVISIBLE,
    "gloves-of-swimming-and-climbing": (
        Effect("Climb and Swim Speeds equal to its Speed.", gains_speed=(Mode.CLIMB, Mode.SWIM)),
        Effect("Climbs and swims at no extra cost.", unhindered=(Mode.CLIMB, Mode.SWIM)),
    ),
    "horseshoes-of-a-zephyr": Effect(
        "Ignores Difficult Terrain, and crosses water.", ignores_difficult=True, walks_on_water=True
    ),
    "horseshoes-of-speed": Effect("Speed +30 ft.", speed_bonus=30),
    "oil-of-slipperiness": features.FREEDOM_OF_MOVEMENT,
    "potion-of-climbing": Effect("A Climb Speed equal to its Speed.", gains_speed=(Mode.CLIMB,)),
    "potion-of-diminution": features.REDUCED,
    "potion-of-flying": Effect(
        "A Fly Speed equal to its Speed, and can hover.", gains_speed=(Mode.FLY,), stays_aloft=True
    ),
    "potion-of-gaseous-form": features.GASEOUS,
    "potion-of-growth": features.ENLARGED,
    "potion-of-invisibility": features.INVISIBLE,
    "potion-of-speed": (
        _DOUBLE_SPEED,
        Effect(
            "Speed is doubled. When it ends, the creature is Lethargic.",
            doublings=1,
            leaves_behind=("lethargic",),
        ),
    ),
    "ring-of-free-action": features.FREE_ACTION,
    "ring-of-invisibility": features.INVISIBLE,
    "ring-of-jumping": features.JUMP_SPELL,
    "ring-of-swimming": _swims(40),
    "ring-of-water-walking": features.WALKS_ON_WATER,
    "slippers-of-spider-climbing": features.CLIMBS_CEILINGS,
    "winged-boots": (flies(30), features.FLIES),
    "wings-of-flying": flies(60),
}
