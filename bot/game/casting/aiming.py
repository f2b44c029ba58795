"""Turns the places in `at` into a spell's areas or target, and finds what is in the way."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from msgspec import structs

from bot.game import limits
from bot.game.battlemap.spell_walls import laid_along, shortened
from bot.game.casting.plan import Aiming, CastProblem, is_on_side
from bot.game.describe import titled
from bot.game.errors import Reading, RefusedError, UnclearError
from bot.game.parsing.directions import DIRECTION_NAMES
from bot.game.phrases import counted, listed
from bot.game.state.encounter import Token
from bot.rules.grid.distance import Body
from bot.rules.grid.square import SQUARE_FEET, Direction, Position, Square, format_feet
from bot.rules.scene import Scene
from bot.rules.shapes.walls import squares_through, unbroken_stretch, wall_length
from bot.rules.sight import Hindrance, why_unseen
from bot.rules.srd.spells import Spell
from bot.rules.targeting.caught import caught_by
from bot.rules.targeting.obstacles import AimObstacle, aim_obstacles, ranges_to
from bot.rules.targeting.placing import cast_zone, centred_on, placed_at, pointed_at
from bot.rules.targeting.ranking import ranked_aims

Place = Square | Token

_MOST_CORNERS_MEASURED = 8
# What catching each creature is worth. No number of enemies makes up for an ally.
WANTED, _BYSTANDER, _ALLY = 1_000, -1, -(10**9)
_WHY_UNSEEN = {
    Hindrance.TOTAL_COVER: "something is in the way",
    Hindrance.OBSCURED: "fog or magical darkness hides it",
    Hindrance.DARKNESS: "it is too dark there",
    Hindrance.INVISIBLE: "it is Invisible or hiding",
    Hindrance.BLINDED: "the caster is Blinded",
    Hindrance.TOO_FAR: "it is farther than anyone sees here",
}


class Aimer:
    """Aims one caster's spell. Whom it catches is judged on `scene`, and legality on `checked`."""

    def __init__(self, scene: Scene, checked: Scene, caster: Token, spell: Spell) -> None:
        self.scene, self.checked, self.caster, self.spell = scene, checked, caster, spell

    def aim(self, places: Sequence[Place], height: int | None = None) -> Aiming:
        """Return where the spell goes. `height` lifts an origin on a square off the ground."""
        spell, caster = self.spell, self.caster
        if not needs_an_aim(spell) and spell.shape:
            zone = cast_zone(spell, caster)
            stays = centred_on(zone, self.scene.body(caster))
            remark = "It is always centred on its caster." if places else ""
            return Aiming(zones=(stays if spell.origin == "here" else zone,), remark=remark)
        if spell.origin == "wall":
            return self._wall([_square_of(place) for place in places])
        if len(places) > spell.places:
            raise RefusedError(
                f"{spell.name} takes {counted(spell.places, 'square or token')} in at, not "
                f"{len(places)}."
            )
        if spell.origin == "creature":
            aiming = self._on_creature(places[0] if places else caster)
            return self._lifting(aiming, height) if spell.lifts else aiming
        if spell.origin == "teleport":
            return self._teleport(_square_of(places[0]))
        if spell.is_pointed:
            return self._pointed(places[0])
        parts = [self._at_point(place, height) for place in places]
        first = next((part for part in parts if part.problem), parts[0])
        zones = tuple(zone for part in parts for zone in part.zones)
        at = " ".join(part.at for part in parts)
        return replace(first, at=at, zones=zones, height=first.height if len(parts) == 1 else None)

    def toward(self, way: Direction) -> Aiming:
        """Return a cone, line or cube pointed along a compass direction, and level."""
        aim = (float(way[0] * SQUARE_FEET), float(way[1] * SQUARE_FEET), 0.0)
        zone = structs.replace(cast_zone(self.spell, self.caster), aim=aim, direction=way)
        return Aiming(at=DIRECTION_NAMES[way], zones=(zone,), square=self.caster.at)

    def raised(self, place: Place, feet: int) -> int:
        """Return the height of an origin that many feet above the ground there."""
        if not self.spell.lifts and (self.spell.origin != "point" or self.spell.tall == 0):
            raise RefusedError(f"{self.spell.name} takes no height. Leave it out of at.")
        return self.on_the_ground(_square_of(place)).z + feet

    def worth(self) -> dict[int, int]:
        """Return what catching each living creature is worth, for the choice of an aim."""
        spares, worth = self.spell.spares, {}
        for other in self.scene.creatures.values():
            is_spared = (spares == "caster" and other.id == self.caster.id) or (
                spares == "side" and other.side == self.caster.side
            )
            if is_spared or self.scene.effect(other).dead:
                continue
            if self.spell.purpose == "help":
                worth[other.id] = WANTED if is_on_side(self.caster, other) else _BYSTANDER
            elif is_on_side(self.caster, other):
                worth[other.id] = _ALLY
            else:
                worth[other.id] = WANTED if self.caster.is_enemy(other) else _BYSTANDER
        return worth

    def on_the_ground(self, square: Square) -> Position:
        return Position(*square, self.scene.board.heights.item(square.y, square.x))

    def _at_point(self, place: Place, height: int | None) -> Aiming:
        if isinstance(place, Token):
            return self._on_best_corner(place)
        ground = self.on_the_ground(_square_of(place))
        return self._at_origin(ground if height is None else ground._replace(z=height))

    def _at_origin(self, origin: Position) -> Aiming:
        zone = placed_at(cast_zone(self.spell, self.caster), origin)
        height = None if origin == self.on_the_ground(origin.square) else origin.z
        aiming = Aiming(at=str(origin.square), height=height, zones=(zone,), square=origin.square)
        return self._checked(aiming, Body(*origin), str(origin.square))

    def _on_best_corner(self, token: Token) -> Aiming:
        """Aim where the area catches the token, with the most enemies and the fewest allies."""
        scene, body = self.scene, self.scene.body(token)
        worth = {} if self.spell.purpose == "other" else self.worth()
        middle = (body.x + body.width / 2, body.y + body.width / 2)
        aims = ranked_aims(scene, self.caster, self.spell, worth, required=token, near=middle)
        measured: list[tuple[int, Aiming]] = []
        for target, expected in islice(aims, _MOST_CORNERS_MEASURED):
            assert isinstance(target, Position)
            aiming = replace(self._at_origin(target), target=token)
            caught = {each.id for each in caught_by(scene, aiming.zones[0])}
            measured.append((sum(worth.get(key, 0) for key in caught), aiming))
            if caught & worth.keys() == expected & worth.keys():
                break
        if measured:
            return max(measured, key=lambda each: each[0])[1]
        is_aloft = token.flying and self.spell.tall != 0
        origin = token.position if is_aloft else self.on_the_ground(token.at)
        return self._checked(replace(self._at_origin(origin), target=token), body, token.name)

    def _pointed(self, place: Place) -> Aiming:
        zone = pointed_at(self.scene, cast_zone(self.spell, self.caster), place)
        if zone is None:
            raise RefusedError(
                f"{self.spell.name} goes out from {self.caster.name}. In at, give another square "
                "or token for it to point at."
            )
        if isinstance(place, Square):
            return Aiming(at=str(place), zones=(zone,), square=place)
        return Aiming(at=titled(place), zones=(zone,), target=place, square=place.at)

    def _on_creature(self, place: Place) -> Aiming:
        if isinstance(place, Square):
            place = self._token_on(place)
        body = self.scene.body(place)
        zones = (centred_on(cast_zone(self.spell, self.caster), body),) if self.spell.shape else ()
        aiming = Aiming(at=titled(place), zones=zones, target=place, square=place.at)
        if place.id == self.caster.id:
            return aiming
        if not self.spell.range:
            raise RefusedError(f"{self.spell.name} works only on its caster. Leave at out.")
        return self._checked(aiming, body, place.name, place)

    def _lifting(self, aiming: Aiming, height: int | None) -> Aiming:
        """Return the aiming with the height that its target goes to: by default, the most."""
        target, spell = aiming.target, self.spell
        assert target
        floor = self.scene.floor_under(target)
        height = target.elevation + spell.lifts if height is None else height
        height = max(floor, min(height - height % SQUARE_FEET, floor + limits.HEIGHT))
        aiming = replace(aiming, height=height)
        if aiming.problem or (feet := abs(height - target.elevation)) <= spell.lifts:
            return aiming
        text = (
            f"That moves {target.name} {feet} ft, and {spell.name} allows {spell.lifts} ft a turn."
        )
        return replace(aiming, problem=CastProblem.OUT_OF_RANGE, objection=text)

    def _token_on(self, square: Square) -> Token:
        there = [
            creature
            for creature in self.scene.creatures.values()
            if self.scene.bodies[creature.id].overlaps(Body(*square, creature.elevation))
        ]
        if len(there) == 1 and isinstance(there[0], Token):
            return there[0]
        who = listed(each.name for each in there) + " are" if there else "nobody is"
        raise RefusedError(
            f"{self.spell.name} is cast on one creature, and {who} at {square}. Name it in at."
        )

    def landing(self, square: Square) -> Body:
        """Return the square that a teleport ends on, at the caster's height if it flies."""
        x, y, z = self.on_the_ground(square)
        return Body(x, y, z + (self.scene.height_of(self.caster) if self.caster.flying else 0))

    def _teleport(self, square: Square) -> Aiming:
        aiming = Aiming(at=str(square), square=square)
        return self._checked(aiming, self.landing(square), str(square))

    def _wall(self, points: Sequence[Square]) -> Aiming:
        """Lay the wall from the nearest of its squares that the spell reaches, up to any wall."""
        scene, spell = self.scene, self.spell
        at, feet = " ".join(map(str, points)), wall_length(points, scene.options.diagonals)
        if feet > limits.FEET:  # no zone may be so long, even by a DM's ruling
            shorter = " ".join(map(str, shortened(points, spell.size, scene.options.diagonals)))
            raise UnclearError(_too_long(spell, feet), at, [Reading(f"Aim at {shorter}", shorter)])
        squares = squares_through(points)
        bodies = np.array([Body(*self.on_the_ground(square)) for square in squares])
        obstacles = aim_obstacles(scene, self.caster, spell, bodies)
        ranges = ranges_to(scene, self.caster, spell, bodies)
        anchor = int(np.lexsort((ranges, obstacles != AimObstacle.NONE))[0])
        kept = unbroken_stretch(scene.board, squares, anchor)
        is_cut = any(not scene.board.solid[y, x] for x, y in set(squares) - set(kept))
        length = feet if kept == squares else wall_length(kept, "standard")
        zone = laid_along(cast_zone(spell, self.caster), kept, min(feet, length))
        zone = placed_at(zone, self.on_the_ground(kept[0]))
        remark = "A wall on the map cuts it short." if is_cut else ""
        if len(points) == 1:
            remark = "For a longer wall, give both of its ends in at."
        aiming = Aiming(at=at, zones=(zone,), square=squares[anchor], remark=remark)
        if feet > spell.size:
            return replace(aiming, problem=CastProblem.TOO_LONG, objection=_too_long(spell, feet))
        return self._checked(aiming, Body(*bodies[anchor].tolist()), str(squares[anchor]))

    def _checked(self, aiming: Aiming, body: Body, name: str, who: Token | None = None) -> Aiming:
        """Return the aiming with whatever keeps the spell from that body."""
        scene, caster, spell = self.checked, self.caster, self.spell
        obstacle = aim_obstacles(scene, caster, spell, [body], who)[0]
        if obstacle == AimObstacle.NONE:
            return aiming
        feet = format_feet(ranges_to(scene, caster, spell, np.array([body]))[0])
        away = f"{name} is {feet} from {caster.name}"
        if obstacle == AimObstacle.OUT_OF_RANGE:
            problem = CastProblem.OUT_OF_RANGE
            text = f"{away}, and the range of {spell.name} is {spell.range:,} ft."
        elif obstacle == AimObstacle.NO_CLEAR_PATH:
            problem = CastProblem.NO_CLEAR_PATH
            text = f"{away}, but behind total cover. {spell.name} needs a clear path to it."
        else:
            problem, why = CastProblem.UNSEEN, why_unseen(scene, caster, who or body)
            if why is Hindrance.OBSCURED and _has_an_opaque_wall(scene):
                why = Hindrance.TOTAL_COVER  # its words fit a wall as well as a cloud
            text = f"{spell.name} needs sight, and {caster.name} cannot see {name}: "
            text += f"{_WHY_UNSEEN[why]}."
        return replace(aiming, problem=problem, objection=text)


def needs_an_aim(spell: Spell) -> bool:
    """Return whether `at` must be given. A helpful spell on a creature defaults to its caster."""
    if spell.origin == "creature":
        return spell.purpose != "help"
    return spell.is_pointed or spell.origin in ("point", "wall", "teleport")


def _has_an_opaque_wall(scene: Scene) -> bool:
    return any(zone.squares for zone, _ in scene.obscuring)


def _square_of(place: Place) -> Square:
    return place if isinstance(place, Square) else place.at


def _too_long(spell: Spell, feet: float) -> str:
    return f"That wall is {format_feet(feet)} long, and {spell.name} can be {spell.size} ft."
