"""Every colour in the picture."""

from typing import NamedTuple

from bot.rules.grid.ground import Terrain
from bot.rules.model.look import Look

Colour = tuple[int, int, int]
Wash = tuple[int, int, int, int]

FRAME = (35, 37, 43)
FRAME_TEXT = (214, 217, 224)
FRAME_FAINT = (150, 155, 168)
WHITE = (255, 255, 255)
INK = (31, 30, 38)
FLOOR = (244, 238, 224)
GRID = (70, 56, 36, 52)
ART_GRID = (0, 0, 0, 110)
ART_GRID_LIGHT = (255, 255, 255, 70)
GUIDE = (128, 118, 104)
ROCK = (66, 63, 70)
ROCK_GRAIN = (80, 77, 84)
FOG = (112, 121, 140)
FOG_GRID = (122, 131, 149)
REMEMBERED = (*FOG, 110)
REMEMBERED_ART = (26, 30, 46, 140)
FOG_HINT = (*FOG, 70)
# Over dim light, and over darkness.
GLOOM: tuple[Wash, Wash] = ((120, 84, 40, 62), (48, 40, 112, 112))
GLOOM_ART: tuple[Wash, Wash] = ((24, 16, 40, 70), (20, 16, 72, 135))
HIGHER = (176, 128, 56)
LOWER = (84, 92, 112)
LEDGE = (96, 70, 40)

WOOD = (196, 132, 62)
GLASS = (150, 216, 245)
SECRET = (150, 70, 200)
GOLD = (255, 196, 46)
DANGER = (214, 40, 40)
DEAD = (138, 136, 138)
ROUTE = (16, 112, 116)
PUSH = (204, 98, 10)
TELEPORT = (124, 72, 206)
# How many quarters of a token's health bar are filled, and in what colour.
HEALTH: dict[str, tuple[int, Colour]] = {
    "healthy": (4, (70, 200, 110)),
    "injured": (3, GOLD),
    "bloodied": (2, (250, 130, 40)),
    "critical": (1, (255, 70, 70)),
    "dead": (0, DEAD),
}

IN_RANGE = (24, 140, 84)
WITH_DASH = (170, 110, 0)

PARTY = (34, 100, 200)
ENEMIES = (190, 42, 48)
NEUTRAL = (104, 104, 92)
FACTIONS = ((30, 124, 68), (134, 62, 168), (182, 92, 10), (14, 120, 138), (182, 48, 124))


class ZoneStyle(NamedTuple):
    look: Look
    ink: Colour  # of its outline and its name
    wash: Wash
    symbol: Colour


def _style(look: Look, ink: Colour, wash: Wash, symbol: Colour | None = None) -> ZoneStyle:
    return ZoneStyle(look, ink, wash, symbol or ink)


PLAIN_ZONES = ((142, 68, 200), (10, 134, 168), (200, 48, 128), (64, 76, 168), (216, 88, 24))
ZONE_STYLES = (
    *(_style("plain", ink, (*ink, 60)) for ink in PLAIN_ZONES),
    _style("fire", (200, 66, 10), (255, 150, 40, 130), (232, 96, 20)),
    _style("ice", (24, 122, 178), (160, 220, 255, 160), (70, 160, 214)),
    _style("lightning", (44, 80, 200), (255, 240, 90, 140), (84, 120, 226)),
    _style("thunder", (76, 84, 150), (160, 170, 230, 120)),
    _style("acid", (96, 124, 0), (206, 240, 60, 130), (128, 164, 10)),
    _style("poison", (40, 120, 60), (130, 200, 110, 140)),
    _style("radiant", WITH_DASH, (255, 236, 140, 150), (226, 160, 20)),
    _style("necrotic", (76, 56, 92), (130, 110, 150, 130)),
    _style("psychic", (186, 44, 140), (250, 160, 220, 110)),
    _style("force", TELEPORT, (190, 160, 255, 120)),
    _style("web", (92, 92, 102), (130, 130, 142, 120), (232, 232, 236)),
    _style("darkness", (44, 30, 74), (24, 16, 44, 200), (132, 116, 176)),
    _style("fog", (92, 106, 122), (214, 222, 230, 200), (146, 158, 174)),
    _style("plants", (36, 108, 40), (120, 186, 80, 120), (70, 142, 56)),
    _style("wind", (14, 120, 138), (180, 236, 230, 130)),
    _style("water", (28, 92, 180), (90, 160, 236, 140), WHITE),
    _style("stone", (84, 76, 70), (150, 142, 134, 220)),
    _style("grease", (112, 88, 20), (190, 164, 70, 130), (140, 114, 40)),
    _style("swarm", (104, 68, 30), (200, 170, 110, 120)),
    _style("blades", (70, 84, 104), (176, 192, 210, 140)),
)

# The tint of each kind, and the colour of its pattern. Later tints lie over earlier ones.
TERRAIN: dict[Terrain, tuple[Colour, Colour]] = {
    Terrain.DIFFICULT: ((232, 212, 168), (178, 146, 88)),
    Terrain.SLOPE: ((228, 214, 176), (150, 120, 68)),
    Terrain.RUBBLE: ((216, 206, 190), (134, 122, 108)),
    Terrain.FURNITURE: ((234, 216, 188), (156, 112, 66)),
    Terrain.NARROW: ((226, 218, 206), (104, 98, 98)),
    Terrain.CLIMB: ((222, 190, 156), (140, 90, 50)),
    Terrain.UNDERGROWTH: ((196, 220, 164), (82, 134, 66)),
    Terrain.SNOW: ((250, 252, 255), (140, 166, 200)),
    Terrain.ICE: ((208, 238, 242), (104, 176, 196)),
    Terrain.SHALLOWS: ((190, 222, 236), (96, 156, 196)),
    Terrain.WATER: ((116, 172, 218), (220, 238, 250)),
    Terrain.PIT: ((122, 108, 100), (84, 73, 68)),
}
