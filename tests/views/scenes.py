"""Views built by hand, for the tests of both map styles."""

from io import BytesIO

import numpy as np
from PIL import Image

from bot.game.state.encounter import Settings, Token
from bot.game.visibility.known import Known
from bot.rules.grid.ground import CELL, Door, Ground, Terrain
from bot.rules.grid.square import Position, parse_square
from bot.rules.model.creature import Condition
from bot.rules.model.size import Size
from bot.rules.model.zone import Zone
from bot.views.map_view import MapView, RouteMark


def area(text):
    first, _, last = text.partition(":")
    (left, top), (right, bottom) = parse_square(first), parse_square(last or first)
    return slice(top, bottom + 1), slice(left, right + 1)


def mask(width, height, *areas):
    squares = np.zeros((height, width), bool)
    for text in areas:
        squares[area(text)] = True
    return squares


def ground(width, height, kinds=(), heights=(), walls=(), windows=()):
    cells = np.zeros((height, width), CELL)
    for text, kind in dict(kinds).items():
        cells["kinds"][area(text)] |= kind.value
    for text, feet in dict(heights).items():
        cells["height"][area(text)] = feet
    return Ground.of(cells, walls, windows)


def token(number, name, at, label=None, conditions=(), **fields):
    return Token(
        id=number,
        name=name,
        label=label or name[:2].upper(),
        at=parse_square(at),
        conditions=tuple(Condition(c) if isinstance(c, str) else c for c in conditions),
        **fields,
    )


def known(on, *tokens, **fields):
    defaults = {
        "for_dm": False,
        "name": "",
        "settings": Settings(),
        "artwork": None,
        "doors": (),
        "zones": (),
        "mode": "free",
        "round": 1,
        "up": (),
        "dms": (),
        "absences": {},
    }
    return Known(ground=on, tokens={t.id: t for t in tokens}, **defaults | fields)


def places(text):
    return [Position(*parse_square(name), 0) for name in text.split()]


def route(text, **fields):
    path = places(text)
    return RouteMark(path, **{"running": [5 * step for step in range(len(path))]} | fields)


def view(table, **fields):
    return MapView(table, "picture", **fields)


def file_of(pixels, form="PNG"):
    file = BytesIO()
    Image.fromarray(pixels).save(file, form)
    return file.getvalue()


def skirmish(first_id=1):
    """A little of everything, on one small map."""
    aria, bram, cora, ogre, one, two, three, mule = range(first_id, first_id + 8)
    table = known(
        ground(
            14,
            10,
            kinds={
                "A1:C2": Terrain.WALL,
                "A3": Terrain.WALL,
                "E5:E7": Terrain.RUBBLE,
                "A9:C10": Terrain.WATER,
                "D9:D10": Terrain.SHALLOWS,
                "G9:H10": Terrain.PIT,
            },
            heights={"G9:H10": -10, "L8:N10": 10},
            walls=[(10, 0, 10, 1), (10, 2, 10, 3), (10, 3, 11, 4), (11, 4, 12, 4), (13, 4, 14, 4)],
            windows=[(12, 4, 13, 4)],
        ),
        token(aria, "Aria", "H6"),
        token(bram, "Bram", "C6", conditions=["prone"]),
        token(cora, "Cora", "B4", elevation=20, flying=True),
        token(ogre, "Ogre", "E3", side="enemies", size=Size.LARGE),
        token(one, "Goblin 1", "J7", "GO1", side="enemies"),
        token(two, "Goblin 2", "L9", "GO2", ["poisoned"], side="enemies", elevation=10),
        token(three, "Goblin 3", "F8", "GO3", ["dead"], side="enemies"),
        token(mule, "Mule", "M2", side="neutral"),
        doors=(Door(id=first_id, segment=(10, 1, 10, 2), locked=True),),
        zones=(
            Zone(id=first_id, name="Web", shape="cube", size=15, at=parse_square("H1"), look="web"),
        ),
        up=(aria,),
    )
    walk = route("B6 C6 D5 E5 F5 G6 H6", running=[0, 5, 10, 20, 25, 30, 35], attacks=places("F5"))
    return view(table, routes=[walk])
