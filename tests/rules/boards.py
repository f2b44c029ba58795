"""Boards drawn as text, and short ways to ask about them.

Squares are separated by spaces, and a square's marks add up: `b:` is the creature b on rubble.

    .  clear      #  wall      :  rubble      *  snow       "  undergrowth
    ~  water      ^  climb     =  furniture (Medium)        '  narrow (Small)
    +  shut door  /  open door
    1, 2…  ground 5, 10… ft high              -1, -2…  ground that far down
    |  a thin wall between two squares        !  a window between two squares

A letter is a creature, drawn on each square that it fills. `a` is the one that moves. Whoever is
not described is Medium, with Speed 30 and reach 5: a in the party, and the rest its enemies.
"""

import re
from textwrap import dedent

import numpy as np
from msgspec.structs import replace

from bot.rules.grid.board import board_of
from bot.rules.grid.ground import CELL, Door, Ground, Terrain
from bot.rules.grid.square import COMPASS, Square, parse_square
from bot.rules.model.creature import ENEMIES, PARTY, Condition, Creature, Speeds, TurnState
from bot.rules.model.size import Size
from bot.rules.movement.steps import Movement
from bot.rules.options import Options
from bot.rules.pathfinding.budget import Budget
from bot.rules.pathfinding.reachable import range_of
from bot.rules.pathfinding.router import NoRouteError, RouteOptions, Router, Stride
from bot.rules.scene import Scene
from bot.rules.srd.spells import spells_of

EDITIONS = ("2024", "2014")
MARKS = {
    "#": Terrain.WALL,
    ":": Terrain.RUBBLE,
    "*": Terrain.SNOW,
    '"': Terrain.UNDERGROWTH,
    "~": Terrain.WATER,
    "^": Terrain.CLIMB,
    "=": Terrain.FURNITURE,
    "'": Terrain.NARROW,
}
HEADINGS = {name: (*step, 0) for name, step in COMPASS.items()} | {
    "up": (0, 0, 1),
    "down": (0, 0, -1),
}


def who(size="medium", *traits, has=(), height=0, spent=0, dashes=0, **facts):
    """A creature's description. Speeds go by their names: `who(fly=60, height=10)`."""
    speeds = {name: facts.pop(name) for name in Speeds.__struct_fields__ if name in facts}
    conditions = tuple(Condition(each) if isinstance(each, str) else each for each in has)
    return {
        "size": Size(size),
        "traits": traits,
        "conditions": conditions,
        "speeds": Speeds(**speeds),
        "elevation": height,
        "flying": height > 0 and "fly" in speeds,
        "turn": TurnState(spent=spent, dashes=dashes),
        **facts,
    }


def ally(*words, **facts):
    return who(*words, side=PARTY, **facts)


def caused(condition, letter):
    return Condition(condition, source=ord(letter))


def spell(name, at="A1", rules="2024", **changes):
    zone = spells_of(rules)[name].zone
    return replace(zone, id=len(name), at=parse_square(at), **changes)


def draw(text, *, zones=(), walls=(), **more):
    """One-letter keywords describe creatures; the others are house options."""
    rows = [line.split() for line in text.strip().splitlines()]
    cells = np.zeros((len(rows), sum(word not in "|!" for word in rows[0])), CELL)
    cells["furniture"], cells["narrow"] = Size.MEDIUM.rank, Size.SMALL.rank
    thin, places, doors = {"|": list(walls), "!": []}, {}, []
    for y, row in enumerate(rows):
        x = 0
        for word in row:
            if word in thin:
                thin[word].append((x, y, x, y + 1))
                continue
            cells["kinds"][y, x] = sum(MARKS.get(mark, 0) for mark in word)
            cells["height"][y, x] = 5 * sum(map(int, re.findall(r"-?\d+", word)))
            for letter in filter(str.isalpha, word):
                places.setdefault(letter, Square(x, y))
            if word in "+/":
                segment = (x, y, x + 1, y + 1)
                doors.append(Door(id=x, segment=segment, square=Square(x, y), open=word == "/"))
            x += 1
    options = Options(**{name: value for name, value in more.items() if len(name) > 1})
    scene = Scene(board_of(Ground.of(cells, thin["|"], thin["!"]), doors), options, {})
    creatures = {}
    for letter, at in places.items():
        facts = {"side": PARTY if letter == "a" else ENEMIES, **more.get(letter, {})}
        one = Creature(id=ord(letter), name=letter, at=at, **facts)
        creatures[one.id] = replace(one, elevation=one.elevation + scene.floor_under(one))
    return Scene(scene.board, options, creatures, zones)


def token(scene, letter="a"):
    return scene.creatures[ord(letter)]


def legs_of(scene, route):
    """`C3` a square, `2ne` or `1up` exactly those steps, `b` a creature."""
    legs = []
    for word in route.split():
        if stride := re.fullmatch(r"(\d+)([a-z]+)", word):
            legs.append(Stride(*HEADINGS[stride[2]], int(stride[1])))
        else:
            legs.append(parse_square(word) or token(scene, word))
    return legs


def router_for(scene, allowance=None, **route_options):
    movement = Movement(scene, token(scene), allowance)
    return Router(movement, RouteOptions(**route_options), Budget(scene.board.kinds.size))


def go(scene, route, **how):
    return router_for(scene, **how).cheapest(legs_of(scene, route))


def go_safely(scene, route, **how):
    router, legs = router_for(scene, **how), legs_of(scene, route)
    router.cheapest(legs)
    return router.safest(legs)


def prices(scene, route, **how):
    """The feet of each step; or, if one may not be taken, the name of what stops the first such."""
    try:
        steps = go(scene, route, **how).steps
    except NoRouteError as refusal:
        return refusal.obstacle.name.lower()
    stopped = [step.obstacle.name.lower() for step in steps if step.obstacle]
    return stopped[0] if stopped else [step.price.feet for step in steps]


def path(route):
    return " ".join(str(step.end.square) for step in route.steps)


def paid_steps(scene, route, **how):
    return [step.affordable for step in go(scene, route, **how).steps].count(True)


def attacks(scene, route, **how):
    """Each attacker, with the square being left when it first may strike."""
    router, first = router_for(scene, **how), {}
    for step in router.cheapest(legs_of(scene, route)).steps:
        for enemy in router.movement.threats.provoked(step.start, step.end, flying=step.flying):
            first.setdefault(enemy.name, str(step.start.square))
    return first


def picture(text):
    return dedent(text).strip()


def shown(marks):
    return "\n".join(" ".join(row) for row in marks)


def range_shown(scene, off_ground=None, *, may_dash=True, allowance=None):
    """`o` in range, `d` with a Dash; in capitals where every route provokes."""
    movement = Movement(scene, token(scene), allowance)
    found = range_of(movement, off_ground, Budget(scene.board.kinds.size), may_dash=may_dash)
    marks = np.select([found.now, found.with_dash, scene.board.solid], ["o", "d", "#"], ".")
    marks = np.where(found.provokes, np.char.upper(marks), marks)
    marks[token(scene).at[::-1]] = "a"
    return shown(marks)
