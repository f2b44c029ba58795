"""Planning a cast: where it goes, whom it catches, and which rules it would break."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from bot.game.casting.aiming import Aimer, Place, needs_an_aim
from bot.game.casting.known_spells import find_spell
from bot.game.casting.plan import Aiming, CastPlan, CastProblem
from bot.game.concentration import spells_kept_up, without_own_obstacles
from bot.game.describe import titled
from bot.game.effects.free_space import is_mapped
from bot.game.errors import Reading, RefusedError, UnclearError
from bot.game.matching import match_key
from bot.game.move.spending import check_able
from bot.game.parsing.default_token import means_me
from bot.game.parsing.directions import find_direction
from bot.game.parsing.places import compass_direction, find_group, find_places, split_off_height
from bot.game.parsing.relative_squares import as_square
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import CastOrder, Token
from bot.game.turns.order import check_turn
from bot.game.visibility.known import Known
from bot.rules.grid.distance import Body
from bot.rules.grid.square import Square
from bot.rules.targeting.caught import caught_by

_BESIDE = re.compile(r"(?i)^(?:next to|adjacent to|beside|behind|near) ")
_WANTED_IN_AT = {
    "wall": "its two ends, such as E1 E8",
    "teleport": "a square, such as C3",
    "creature": "a token",
}


class CastPlanner:
    """Plans one order, and other aims of the same spell. It changes nothing.

    If the table sees the caster, a plan holds only what the table sees, even when a DM casts.
    """

    def __init__(self, play: Play, caster: Token, order: CastOrder) -> None:
        self.play, self.caster = play, caster
        self.spell = find_spell([caster], play.view.settings.rules, order.spell)
        self._ends: tuple[str, ...] = ()
        if self.spell.concentration:
            self._ends = tuple(spells_kept_up(_view_for(play, caster), caster))
            play = without_own_obstacles(play, caster)
        self.view = _view_for(play, caster)
        if means_me(play, order.at):
            order = replace(order, at=titled(caster))
        # A direction from a big caster's top-left square would aim an area askew.
        is_a_square = caster.size.width == 1 and not compass_direction(self.view, order.at)
        if self.spell.origin == "teleport" or is_a_square:
            order = replace(order, at=as_square(self.view, order.at, caster))
        if self.spell.origin == "creature" and self.spell.light and self._is_empty(order.at):
            self.spell = self.spell.on_an_object
        self.order = replace(order, spell=self.spell.name)
        self.aimer = Aimer(self.view.scene, play.known_scene(caster), caster, self.spell)

    def _is_empty(self, at: str) -> bool:
        """Whether the text names one square, and nobody is on it."""
        try:
            places = find_places(self.view, at) if at.strip() else []
        except UnclearError:  # `plan` asks about it
            return False
        if len(places) != 1 or not isinstance(square := places[0], Square):
            return False
        bodies = self.view.scene.bodies.values()
        return not any(body.overlaps(Body(*square, body.z)) for body in bodies)

    @property
    def lacks_an_aim(self) -> bool:
        return needs_an_aim(self.spell) and not self.order.at.strip()

    @property
    def group_aimed_at(self) -> list[Token]:
        """The tokens in `at`, if it names several and the spell has one area to catch them in."""
        spell = self.spell
        has_one_area = spell.places == 1 and (spell.origin == "point" or spell.is_pointed)
        return find_group(self.view, self.order.at) if has_one_area else []

    def check_caster(self) -> None:
        """Refuse a caster that cannot act."""
        if self.spell.timing != "always":
            verb = "use" if self.spell.level is None else "cast"
            check_able(self.play, self.caster, f"{verb} {self.spell.name}")

    def plan(self) -> CastPlan:
        """Plan the order as it was given. An aim that makes no sense is refused."""
        if self.lacks_an_aim:
            raise RefusedError(f"Say where {self.spell.name} goes. {self._advice}")
        at, height = self.order.at.strip(), self.order.height
        if self.spell.is_pointed and (way := compass_direction(self.play.view, at)):
            return self._plan(self.aimer.toward(way))
        at, feet = split_off_height(at)
        if feet is not None and (not at or means_me(self.play, at)):
            at = titled(self.caster)
        places = self._places(at) if at else []
        if self.spell.origin != "creature":
            self._check_all_seen(places)
        if feet is not None:
            height = self.aimer.raised(places[0], feet)
            if self.spell.origin == "point":
                places = [each if isinstance(each, Square) else each.at for each in places]
        try:
            return self.plan_at(places, height)
        except UnclearError as question:
            question.typed, question.option = self.order.at, "at"
            raise

    @property
    def _advice(self) -> str:
        wanted = _WANTED_IN_AT.get(self.spell.origin, "a square or a token, such as C3")
        if self.spell.is_pointed:
            wanted = "a square, a token, or a direction such as north"
        if self.spell.origin == "creature" and not needs_an_aim(self.spell):
            wanted += f", or leave it out for {self.caster.name}"
        return f"In at, give {wanted}."

    def _places(self, at: str) -> list[Place]:
        if self.spell.origin == "teleport":  # its own space is refused, with the free ones by it
            at = _BESIDE.sub("", at)
        try:
            return find_places(self.play.view, at)
        except UnclearError as error:
            if error.readings:
                raise
            if self.spell.is_pointed and match_key(at) in ("up", "down"):
                find_direction(at)  # asks if it is north or south
            raise RefusedError(f"{error} {self._advice}") from None

    def _check_all_seen(self, places: Sequence[Place]) -> None:
        """Ask a DM before a public cast gives away where an unseen token is."""
        unseen = [p for p in places if isinstance(p, Token) and p.id not in self.view.tokens]
        if unseen:
            squares = " ".join(str(p.at if isinstance(p, Token) else p) for p in places)
            raise UnclearError(
                f"The party does not see {listed(token.name for token in unseen)}, and would see "
                f"where this cast goes. To cast it all the same, aim at {squares}.",
                self.order.at,
                [Reading(f"Aim at {squares}", squares)],
                "at",
            )

    def plan_at(self, places: Sequence[Place], height: int | None = None) -> CastPlan:
        """Plan the spell at those places. The plan's order names them exactly."""
        return self._plan(self.aimer.aim(places, height))

    def _plan(self, aiming: Aiming) -> CastPlan:
        ids = {each.id for zone in aiming.zones for each in caught_by(self.view.scene, zone)}
        problems = self._turn_problems()
        if aiming.problem:
            problems[aiming.problem] = aiming.objection
        elif (
            self.spell.origin == "teleport"
            and aiming.square
            and not is_mapped(self.play, aiming.square)
        ):
            problems[CastProblem.UNSEEN] = f"The party has not seen {aiming.at}, so the DM decides."
        return CastPlan(
            order=replace(self.order, at=aiming.at, height=aiming.height),
            spell=self.spell,
            caster=self.caster,
            view=self.view,
            aiming=aiming,
            caught=tuple(token for key, token in self.view.tokens.items() if key in ids),
            problems=problems,
            ends=self._ends,
        )

    def _turn_problems(self) -> dict[CastProblem, str]:
        try:
            if self.spell.timing == "own turn":
                check_turn(self.play, self.caster)
        except RefusedError as refusal:
            return {CastProblem.OUT_OF_TURN: str(refusal)}
        return {}


def _view_for(play: Play, caster: Token) -> Known:
    return play.views.players if play.is_seen(caster) else play.view


def plan_cast(play: Play, caster: Token, order: CastOrder) -> CastPlan:
    """Return what the order would do now. A rule that it breaks is among the plan's `problems`."""
    planner = CastPlanner(play, caster, order)
    planner.check_caster()
    return planner.plan()
