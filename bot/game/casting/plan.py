"""A cast as it would go, before anything has changed."""

from dataclasses import dataclass
from enum import StrEnum

from msgspec import Struct

from bot.game.state.encounter import CastOrder, Token
from bot.game.visibility.known import Known
from bot.rules.grid.distance import range_between
from bot.rules.grid.square import Position, Square, format_feet
from bot.rules.model.creature import Creature
from bot.rules.model.zone import Zone
from bot.rules.srd.spells import Spell


class CastProblem(StrEnum):
    """A rule that a cast breaks, which a DM can overrule. Rulings store these values."""

    OUT_OF_TURN = "turn"
    OUT_OF_RANGE = "range"
    NO_CLEAR_PATH = "path"
    UNSEEN = "sight"
    TOO_LONG = "length"


class CastQuote(Struct, frozen=True):
    """What a button promised: where the caster stood, in which turn, and who would be caught."""

    at: Position
    turn: int
    caught: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Aiming:
    """Where a spell goes. `zones` are its areas, whether or not they last."""

    at: str = ""  # names the same squares or token again, with no other reading
    height: int | None = None  # of an origin that is not on the ground
    zones: tuple[Zone, ...] = ()
    target: Token | None = None  # the creature that was named
    square: Square | None = None  # the first square that it goes to
    problem: CastProblem | None = None
    objection: str = ""  # the problem, as a sentence
    remark: str = ""  # what the caster may not have expected


@dataclass(frozen=True, kw_only=True)
class CastPlan:
    """`view` is the players' whenever they see the caster, even for a DM's cast."""

    order: CastOrder
    spell: Spell
    caster: Token
    view: Known
    aiming: Aiming
    caught: tuple[Token, ...]
    problems: dict[CastProblem, str]  # each with the sentence that explains it
    ends: tuple[str, ...] = ()  # what the caster would stop concentrating on

    @property
    def allies_at_risk(self) -> list[Token]:
        """Those on the caster's side, the caster included, whom a harmful area catches."""
        if self.spell.purpose != "harm":
            return []
        return [each for each in self.caught if is_on_side(self.caster, each)]

    @property
    def is_kept_up(self) -> bool:
        """Whether it only changes the height of a creature that the caster holds up already."""
        spell, target = self.spell, self.aiming.target
        return bool(spell.lifts and target and self.caster.id in target.sources_of(spell.condition))

    @property
    def missed(self) -> Token | None:
        """The creature that the area was aimed at, if it does not catch it."""
        target = self.aiming.target
        is_caught = target is not None and any(each.id == target.id for each in self.caught)
        return target if self.aiming.zones and not is_caught else None

    @property
    def shortfall(self) -> str:
        """The distance and the limit, if a cone, line or cube is too short for its target."""
        target, spell = self.missed, self.spell
        if target is None or not spell.is_pointed:
            return ""
        feet = self.view.scene.range_between(self.caster, target)
        away = f"{target.name} is {format_feet(feet)} from {self.caster.name}"
        if feet > spell.size:
            return f"{away}, and {spell.name} reaches only {spell.size} ft."
        one, other = (self.view.scene.body(each) for each in (self.caster, target))
        if (feet := range_between(one, other, "exact")) > spell.size:
            return (
                f"{target.name} is {format_feet(round(feet))} from {self.caster.name} in a "
                f"straight line, and {spell.name} reaches only {spell.size} ft."
            )
        return ""

    @property
    def objection(self) -> str:
        return " ".join(self.problems.values())

    @property
    def quote(self) -> CastQuote:
        caught = tuple(token.id for token in self.caught)
        return CastQuote(self.caster.position, self.caster.turn_number, caught)


def is_on_side(caster: Creature, other: Creature) -> bool:
    """Return whether the other is the caster's ally, or the caster itself."""
    return other.id == caster.id or caster.is_ally(other)
