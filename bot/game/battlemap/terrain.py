"""Changing the terrain and height of squares."""

import numpy as np

from bot.game import limits
from bot.game.battlemap.doors import doors_filling
from bot.game.effects.falling import land
from bot.game.effects.relocate import relocate
from bot.game.errors import RefusedError, within
from bot.game.parsing.areas import find_area
from bot.game.play import Play
from bot.rules.grid.ground import PIT_DEPTH, Cells, Ground, Mask, Terrain
from bot.rules.grid.masks import grown, squares_under
from bot.rules.grid.square import Position
from bot.rules.model.size import Size
from bot.rules.movement.falling import STEP_HEIGHT, drop
from bot.rules.scene import Scene

_USUAL_SIZES = {Terrain.FURNITURE: Size.MEDIUM, Terrain.NARROW: Size.SMALL}
_MEANINGS = {
    "clear": "clear ground",
    "difficult": "Difficult Terrain",
    "water": "deep water",
    "climb": "a surface to climb",
    "wall": "solid wall",
}


def paint(play: Play, kind: str, area: str, size: Size | None, height: int | None) -> None:
    encounter = play.encounter
    ground, before = encounter.ground, play.views.everything
    region = find_area(play.view, area)
    flag = Terrain(0) if kind == "clear" else Terrain[kind.upper()]
    if size and flag not in _USUAL_SIZES:
        raise RefusedError(f"size goes with furniture and narrow only. Leave it out for {kind}.")
    cells, squares = ground.cells.copy(), region.squares
    text = _MEANINGS.get(kind, f"{kind} (Difficult Terrain)")
    if kind == "clear":
        cells[squares] = 0
    if flag in _USUAL_SIZES:
        size = size or _USUAL_SIZES[flag]
        cells[kind][squares] = size.rank
        thing = "furniture" if flag is Terrain.FURNITURE else "an opening"
        text = f"{thing} made for {size.title()} creatures"
    if height is not None:
        within(height, -limits.HEIGHT, limits.HEIGHT, "height", " ft")
    if flag is Terrain.PIT:
        depth = PIT_DEPTH if height is None else abs(height)
        within(depth, 1, limits.HEIGHT, "A pit's depth", " ft")
        cells["height"][squares] = np.maximum(-limits.HEIGHT, _rim(cells, squares) - depth)
        text = f"a pit {depth} ft deep"
    elif height is not None:
        cells["height"][squares] = height
        cells["kinds"][squares] &= ~np.uint16(Terrain.PIT)
        text += f", {abs(height)} ft {'high' if height >= 0 else 'down'},"
    cells["kinds"][squares] |= flag.value
    if flag is Terrain.WALL:
        _check_clear_of_tokens(before, squares)
        play.delete(*doors_filling(encounter, squares))
    play.update(ground=Ground.of(cells, ground.walls, ground.windows))
    play.tell(
        f"{text[0].upper()}{text[1:]} at {region.name}.",
        region.squares,
        shows_map=True,
        squares=region.corners,
    )
    _follow_the_floor(play, before, falling=flag is Terrain.PIT)


def _rim(cells: Cells, squares: Mask) -> Cells:
    """Return the height that each square is dug from. An existing pit uses the ground around it."""
    dug = cells["kinds"] & Terrain.PIT.value != 0
    around = cells["height"][grown(squares) & ~dug]
    return np.where(dug[squares], around.max() if len(around) else 0, cells["height"][squares])


def _check_clear_of_tokens(scene: Scene, squares: Mask) -> None:
    for token in scene.creatures.values():
        if squares[squares_under(scene.bodies[token.id])].any():
            raise RefusedError(
                f"{token.name} is at {token.at}, and a wall cannot go under a token. Move it "
                "first, or leave its squares out."
            )


def _follow_the_floor(play: Play, before: Scene, *, falling: bool) -> None:
    """Move tokens up or down with the ground, or make them fall if a pit opens under them."""
    after, falls = play.views.everything, []
    for token in after.creatures.values():
        floor, height = after.floor_under(token), before.height_of(token)
        if token.mount is not None or floor == before.floor_under(token):
            continue
        if falling and not height and floor < token.elevation - STEP_HEIGHT:
            falls.append(token)
            relocate(play, token, Position(*token.at, floor))
        else:
            z = max(floor, token.elevation) if height > 0 else floor + height
            relocate(play, token, Position(*token.at, z), flying=token.flying and z > floor)
    # Move every token before announcing any fall, so that sight is worked out once.
    for token in falls:
        land(play, token, drop(after, token))
