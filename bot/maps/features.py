"""Turning a file's lights, notes, stairs and traps into marks and zones, within the limits."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bot.game import limits
from bot.game.parsing.names import check_text, clean_name
from bot.maps.plain import FixedLight, Key, PlainMap, Trap, counted, left_out
from bot.rules.grid.ground import Ground, Terrain
from bot.rules.grid.square import Square
from bot.rules.grid.wall_segments import bounds_of, cut, touching
from bot.rules.model.mark import Mark
from bot.rules.model.zone import Zone

_LONGEST_TEXT = 2 * limits.NOTE
_MOST_WALLS_NEAR = 500  # that a light is checked against
_MOST_TRAPS = limits.ZONES - 20  # which leaves room for the fight's spells


class Features(NamedTuple):
    """`notes` say what was left out or changed."""

    marks: list[Mark]
    zones: list[Zone]
    notes: list[str]


def features_of(plain: PlainMap, first_id: int) -> Features:
    """Make the map's marks and traps, with ids from `first_id` up."""
    ground, ids = plain.ground, itertools.count(first_id)
    keys = [key for key in plain.keys if ground.holds(key.at)]
    stairs = [each for each in plain.stairs if ground.holds(each.at)]
    traps = [trap for trap in plain.traps if ground.holds(trap.at)]
    lights = [s for s in plain.lights if 0 <= s.x <= ground.width and 0 <= s.y <= ground.height]
    notes = left_out(len(plain.lights) - len(lights), "light", "outside the map")
    strays = len(plain.keys) - len(keys) + len(plain.traps) - len(traps)
    notes += left_out(strays, "note", "outside the map")

    zones = list(_trap_zones(traps[:_MOST_TRAPS], ids))
    if extra := traps[_MOST_TRAPS:]:
        keys += [Key(trap.at, f"Trap: {trap.text}") for trap in extra]
        notes.append(f"{counted(len(extra), 'trap')} past the first {_MOST_TRAPS}: kept as notes.")
    # Room keys come first, so that they are numbered as in the file.
    wanted = itertools.chain(
        (Mark(id=next(ids), kind="note", at=key.at, text=_shortened(key.text)) for key in keys),
        (Mark(id=next(ids), kind="stairs", at=each.at, text=each.text) for each in stairs),
        _light_marks(lights, ground, ids),
    )
    marks = list(itertools.islice(wanted, limits.MARKS))
    excess = len(keys) + len(stairs) + len(lights) - len(marks)
    notes += left_out(excess, "mark", f"past the limit of {limits.MARKS:,}")
    if long := sum(len(key.text) > _LONGEST_TEXT for key in keys):
        notes.append(f"Cut short: {counted(long, 'note')} of over {_LONGEST_TEXT} characters.")
    if stairs:
        notes.append("The file does not say where its stairs lead. /mark add can join two squares.")
    return Features(marks, zones, notes)


def _shortened(text: str) -> str:
    line = check_text(text[: 2 * _LONGEST_TEXT], "note", 10 * _LONGEST_TEXT)
    return line if len(line) <= _LONGEST_TEXT else line[: _LONGEST_TEXT - 1].rstrip() + "…"


def _trap_zones(traps: Sequence[Trap], ids: Iterator[int]) -> Iterator[Zone]:
    """Make a hidden trap zone of each. Those that share a name are numbered."""
    uses: Counter[str] = Counter()
    for trap in traps:
        name = clean_name(trap.name[: limits.NAME - 4], "Trap")
        uses[name.casefold()] += 1
        number = uses[name.casefold()]
        yield Zone(
            id=next(ids),
            name=name if number == 1 else f"{name} {number}",
            shape="cube",
            size=trap.feet,
            at=trap.at,
            effects=("trap",),
            note=_shortened(trap.text),
            hidden=True,
        )


def _light_marks(
    lights: Sequence[FixedLight], ground: Ground, ids: Iterator[int]
) -> Iterator[Mark]:
    """Put each light on the nearest open square that is on its own side of the walls."""
    walls, rock = ground.walls, ground.cells["kinds"] & Terrain.WALL.value != 0
    bounds = bounds_of(walls)
    for x, y, light in lights:
        around = (Square(int(x) + dx, int(y) + dy) for dx in (0, -1, 1) for dy in (0, -1, 1))
        squares = list(filter(ground.holds, around))
        lines = np.array([(x, y, at.x + 0.5, at.y + 0.5) for at in squares])
        near = walls[touching(bounds, x - 1.5, y - 1.5, x + 1.5, y + 1.5)]
        is_behind = cut(lines, near[:_MOST_WALLS_NEAR])
        ranks = [
            (rock[at.y, at.x], behind, math.dist((x - 0.5, y - 0.5), at))
            for at, behind in zip(squares, is_behind, strict=True)
        ]
        yield Mark(id=next(ids), kind="light", at=squares[ranks.index(min(ranks))], source=light)
