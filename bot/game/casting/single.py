"""One cast, from its order to a refusal, a question or the cast itself."""

from bot.game.casting.execute import make_cast
from bot.game.casting.plan import CastPlan, CastProblem, CastQuote
from bot.game.casting.planner import CastPlanner
from bot.game.casting.suggestions import (
    aim_that_spares_allies,
    best_aims,
    can_suggest_aims,
    nearest_legal_aim,
)
from bot.game.describe import users
from bot.game.effects.free_space import check_room
from bot.game.errors import RefusedError
from bot.game.move.spending import ALLOWED_WITH_A_WARNING
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import CastOrder, Token
from bot.rules.srd.spells import Spell


class CastRefusedError(RefusedError):
    """A cast breaks a rule. A DM could allow `plan` anyway, and `nearest` would work as it is."""

    def __init__(self, plan: CastPlan, nearest: CastPlan | None, by_a_dm: bool) -> None:
        super().__init__(plan.objection)
        self.plan, self.nearest, self.by_a_dm = plan, nearest, by_a_dm


class AimQuestionError(RefusedError):
    """No aim was given. `aims` are the best ones, if any were found."""

    def __init__(self, spell: Spell, aims: list[CastPlan]) -> None:
        advice = "Choose an aim, or give one in at."
        if not aims:
            whom = "an ally" if spell.purpose == "help" else "an enemy in sight, and no ally"
            advice = f"No aim was found that catches {whom}. Give a square or a token in at."
        super().__init__(f"Where does {spell.name} go? {advice}")
        self.aims = aims


class AllyQuestionError(RefusedError):
    """A harmful area catches an ally. `other` is an aim that spares all of them."""

    def __init__(self, plan: CastPlan, other: CastPlan | None) -> None:
        names = listed(token.name for token in plan.allies_at_risk)
        super().__init__(f"{plan.spell.name} would catch {names} too.")
        self.plan, self.other = plan, other


class ReachQuestionError(RefusedError):
    """A cone, line or cube falls short of the creature named, and would catch nobody."""

    def __init__(self, plan: CastPlan, aims: list[CastPlan]) -> None:
        super().__init__(f"{plan.shortfall} It would catch nobody in sight.")
        self.plan, self.aims = plan, aims


class CastChangedError(RefusedError):
    """A button's cast would no longer catch those whom it promised."""

    def __init__(self, plan: CastPlan) -> None:
        super().__init__("Its targets have changed since, so nothing was cast. It is now:")
        self.plan = plan


def cast(play: Play, caster: Token, order: CastOrder, promised: CastQuote | None = None) -> None:
    """Plan a cast and make it, or raise its refusal or question.

    A button's `promised` targets have been shown, so allies among them are not asked about again.
    """
    planner, plan = _fresh_plan(play, caster, order, promised)
    _check_problems(planner, plan, set(plan.problems))
    if promised and plan.quote != promised:
        raise CastChangedError(plan)
    if plan.allies_at_risk and not promised:
        raise AllyQuestionError(plan, aim_that_spares_allies(planner, plan))
    if plan.shortfall and not (promised or plan.caught or plan.spell.lasts):
        raise ReachQuestionError(plan, best_aims(planner))
    make_cast(play, plan)
    if plan.problems:
        play.tell_from_view(f"{ALLOWED_WITH_A_WARNING} {plan.objection}", caster)


def preview_cast(play: Play, caster: Token, order: CastOrder, *, forced: bool = False) -> CastPlan:
    """Plan and check a cast without making it. It need not be the caster's turn."""
    planner, plan = _fresh_plan(play, caster, order, None, checks_caster=not forced)
    if not forced:
        _check_problems(planner, plan, plan.problems.keys() - {CastProblem.OUT_OF_TURN})
    return plan


def force_cast(
    play: Play, caster: Token, order: CastOrder, promised: CastQuote | None = None
) -> None:
    """Make a cast on a DM's word, with no checks and no question about allies."""
    _, plan = _fresh_plan(play, caster, order, promised, checks_caster=False)
    make_cast(play, plan)
    if plan.problems:
        play.tell(f"Ruling: allowed anyway by {users([play.actor.id])}.", caster)


def _fresh_plan(
    play: Play,
    caster: Token,
    order: CastOrder,
    promised: CastQuote | None,
    *,
    checks_caster: bool = True,
) -> tuple[CastPlanner, CastPlan]:
    if promised:
        check_still_holds(caster, promised)
    planner = CastPlanner(play, caster, order)
    if checks_caster:
        planner.check_caster()
    if planner.lacks_an_aim and can_suggest_aims(planner.spell):
        raise AimQuestionError(planner.spell, best_aims(planner))
    if (group := planner.group_aimed_at) and (aims := best_aims(planner, group)):
        raise AimQuestionError(planner.spell, aims)
    plan = planner.plan()
    square = plan.aiming.square
    if plan.spell.origin == "teleport" and square and not (plan.problems or caster.flying):
        check_room(play, play.known_scene(caster), caster, square)
    return planner, plan


def check_still_holds(caster: Token, promised: CastQuote) -> None:
    """Refuse a button if its caster has moved or ended its turn since it was made."""
    if caster.position != promised.at:
        change = f"{caster.name} has moved since, to {caster.at}"
    elif caster.turn_number != promised.turn:
        change = f"that turn of {caster.name} has ended"
    else:
        return
    raise RefusedError(f"That button is out of date: {change}. Nothing was cast. Use /cast again.")


def _check_problems(planner: CastPlanner, plan: CastPlan, problems: set[CastProblem]) -> None:
    """Refuse a plan with these problems. A table that only warns still keeps to its turns."""
    out_of_turn = CastProblem.OUT_OF_TURN in problems
    if out_of_turn or (problems and planner.view.settings.enforce != "warn"):
        nearest = None if out_of_turn else nearest_legal_aim(planner, plan)
        raise CastRefusedError(plan, nearest, planner.play.is_dm)
