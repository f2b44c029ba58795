"""From a plain map to an encounter that is ready to start."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.game import limits
from bot.game.errors import RefusedError
from bot.game.parsing.names import clean_name
from bot.game.phrases import listed
from bot.game.state.encounter import Encounter, Header, Settings, Token
from bot.maps.doorways import with_passable_doors
from bot.maps.features import features_of
from bot.maps.gaps import without_hairline_gaps
from bot.maps.grid import GridQuestion
from bot.maps.objects import with_solid_objects
from bot.maps.packs import SceneMenu
from bot.maps.plain import Figure, PlainMap, check_token_count, counted
from bot.maps.segments import check_wall_count, lengths
from bot.rules.grid.ground import Door, Ground, Terrain
from bot.rules.grid.square import Square
from bot.rules.model.mark import MarkKind
from bot.rules.model.size import Size
from bot.rules.options import AmbientLight, Edition
from bot.rules.srd.bestiary import find_monster

_MARK_NOUNS: dict[MarkKind, str] = {"light": "light", "stairs": "staircase", "note": "note"}


class Imported(Struct, frozen=True):
    """The result of reading a file.

    `summary` and `notes` count hidden things too, so they are for the DM unless the map is shown.
    With a `question`, the encounter has the artwork but no true grid yet.
    """

    encounter: Encounter
    pictures: dict[str, bytes]
    summary: str
    notes: list[str]
    question: GridQuestion | None = None
    other_scenes: SceneMenu | None = None  # if it is one scene of a pack
    light_to_offer: AmbientLight | None = None  # if it has lights, or says that it is dark

    @property
    def shown(self) -> bool:
        return self.encounter.header.shown


def from_plain(plain: PlainMap, edition: Edition = "2024") -> Imported:
    check_walls(plain.ground, plain.doors)
    plain = with_solid_objects(with_passable_doors(without_hairline_gaps(plain)))
    check_walls(plain.ground, plain.doors)
    tokens, notes = _tokens(plain, edition)
    features = features_of(plain, 1 + max([len(tokens), *(door.id for door in plain.doors)]))
    encounter = Encounter(
        header=Header(name=clean_name(plain.name[:1000], ""), shown=plain.shown),
        ground=plain.ground,
        settings=Settings(rules=edition),
        tokens={token.id: token for token in tokens},
        doors={door.id: door for door in plain.doors},
        zones={zone.id: zone for zone in features.zones},
        marks={mark.id: mark for mark in features.marks},
    )
    has_lights = any(mark.source for mark in features.marks)
    return Imported(
        encounter,
        {},
        summarise(plain.kind, encounter),
        [*notes, *plain.notes, *features.notes],
        light_to_offer=plain.meant_light or ("dark" if has_lights else None),
    )


def check_walls(ground: Ground, doors: Sequence[Door]) -> None:
    check_wall_count(len(ground.walls) + len(ground.windows) + len(doors))
    length = lengths(ground.walls).sum() + lengths(ground.windows).sum()
    length += sum(math.dist(d.segment[:2], d.segment[2:]) for d in doors)
    if length > limits.WALL_LENGTH:
        raise RefusedError(
            f"That map's walls are {length:,.0f} squares long in all; the limit is "
            f"{limits.WALL_LENGTH:,}. Export a part of it, or leave out the objects."
        )


def summarise(kind: str, encounter: Encounter) -> str:
    """Describe a map, as in `Text map: 20×10 squares, 60 wall squares, 2 doors, 0 tokens.`"""
    ground, tokens = encounter.ground, encounter.tokens.values()
    # The squares of one wide door count once.
    doors = {(d.square and d.group) or d.id: d for d in encounter.doors.values()}.values()
    rock = int((ground.cells["kinds"] & Terrain.WALL.value != 0).sum())
    parts = [f"{ground.width}×{ground.height} squares"]
    parts += [counted(rock, "wall square")] if rock else []
    parts += [counted(len(ground.walls), "wall")] if len(ground.walls) or not rock else []
    parts += [counted(len(ground.windows), "window")] if len(ground.windows) else []
    secret, hidden = sum(door.secret for door in doors), sum(token.hidden for token in tokens)
    parts.append(counted(len(doors), "door") + (f" ({secret} secret)" if secret else ""))
    parts.append(counted(len(tokens), "token") + (f" ({hidden} hidden)" if hidden else ""))
    parts += [counted(len(encounter.zones), "zone")] if encounter.zones else []
    kinds = Counter(mark.kind for mark in encounter.marks.values())
    parts += [counted(kinds[kind], noun) for kind, noun in _MARK_NOUNS.items() if kinds[kind]]
    return f"{kind[0].upper()}{kind[1:]}: {', '.join(parts)}."


def _tokens(plain: PlainMap, edition: Edition) -> tuple[list[Token], list[str]]:
    ground = plain.ground
    rock = ground.cells["kinds"] & Terrain.WALL.value != 0
    placed: list[Figure] = []
    lost: list[Figure] = []
    for figure in plain.figures:
        fits = ground.holds(figure.at) and (figure.size or Size.MEDIUM).width <= min(rock.shape)
        (placed if fits and not rock[figure.at.y, figure.at.x] else lost).append(figure)
    check_token_count(len(placed))
    tokens = [_token(n, figure, ground, edition) for n, figure in enumerate(placed, 1)]
    notes = []
    if lost:
        names = listed([_name_of(figure) for figure in lost[:1000]], most=6)
        notes.append(f"Left out: {counted(len(lost), 'token')} off the map or in rock ({names}).")
    if moved := [t.name for t, figure in zip(tokens, placed, strict=True) if t.at != figure.at]:
        notes.append(f"Moved in from over the edge: {listed(moved, most=6)}.")
    return _numbered(tokens), notes


def _name_of(figure: Figure) -> str:
    return clean_name(figure.name[:1000])


def _token(number: int, figure: Figure, ground: Ground, edition: Edition) -> Token:
    name, size = _name_of(figure), figure.size or Size.MEDIUM
    at = Square(
        min(figure.at.x, ground.width - size.width), min(figure.at.y, ground.height - size.width)
    )
    token = Token(id=number, name=name, at=at, side=figure.side, hidden=figure.hidden)
    if monster := find_monster(re.sub(r"[\s\d()#]+$", "", name), edition):
        token = replace(token, **monster.facts, monster=monster.name)
    # One square is all that a file says of a Small creature, or of many a Tiny one.
    if size is not Size.MEDIUM or token.size.width > 1:
        token = replace(token, size=size)
    aloft = figure.above_ground if token.speeds.fly else 0
    floor = int(ground.cells["height"][at.y, at.x])
    return replace(
        token, elevation=floor + aloft, flying=aloft > 0, light=figure.light or token.light
    )


def _numbered(tokens: list[Token]) -> list[Token]:
    """Make tokens that share a name a group. Each gets its number when it is first seen."""
    uses = Counter(token.name.casefold() for token in tokens)
    return [
        replace(token, name=token.name[: limits.NAME - 4].strip(), numbered=True)
        if uses[token.name.casefold()] > 1
        else token
        for token in tokens
    ]
