"""`python -m scripts.doc_images`: draw the pictures of docs/reading-the-map.md."""

from pathlib import Path

from bot.rules.grid.ground import Terrain
from bot.rules.grid.square import Square
from bot.rules.model.size import Size
from bot.rules.model.zone import Zone
from bot.views.render import draw_picture
from tests.views.scenes import ground, known, skirmish, token, view

FOLDER = Path(__file__).parent.parent / "docs" / "images"

_SPREAD_OUT = known(
    ground(60, 40, {"F9:G12": Terrain.RUBBLE, "J6:J10": Terrain.WALL}),
    token(1, "Aria", "E9"),
    token(2, "Bram", "C12", conditions=["raging"]),
    token(3, "Goblin 1", "H11", "GO1", side="enemies", health="bloodied"),
    token(4, "Goblin 2", "AH7", "GO2", side="enemies"),
    token(5, "Goblin 3", "K38", "GO3", side="enemies"),
    token(6, "Ogre", "AN26", "OG1", side="enemies", size=Size.LARGE),
    up=(1,),
)
_ZONES = known(
    ground(14, 10),
    token(1, "Aria", "B8"),
    zones=(
        Zone(id=1, name="Web", shape="cube", size=20, at=Square(0, 0), look="web"),
        Zone(id=2, name="Darkness", shape="sphere", size=15, at=Square(5, 4), look="darkness"),
        Zone(id=3, name="Ice Storm", shape="cylinder", size=20, at=Square(10, 4), look="ice"),
        Zone(id=4, name="Wall of Fire", shape="line", size=50, at=Square(3, 7), look="fire"),
    ),
)
PICTURES = {
    "reading-the-map": skirmish(),
    "out-of-view": view(_SPREAD_OUT, overview=True),
    "zones": view(_ZONES),
}

if __name__ == "__main__":
    for name, shown in PICTURES.items():
        (FOLDER / f"{name}.png").write_bytes(draw_picture(shown, {}).data)
