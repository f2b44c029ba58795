"""One token's move, from its order to a refusal, a question or the move itself."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from bot.game.describe import users, way_to_move_again
from bot.game.errors import Reading, RefusedError, UnclearError
from bot.game.move.alternatives import Alternative, alternatives, by_air, if_it_works
from bot.game.move.execute import walk
from bot.game.move.plan import AlreadyThereError, Plan, Problem, Quote
from bot.game.move.planner import Planner, new_budget
from bot.game.move.spending import ALLOWED_WITH_A_WARNING, spend_reaction
from bot.game.move.why_illegal import closed_doors, objection
from bot.game.move.why_no_route import DeadEndError
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Order, Token
from bot.game.state.events import Said
from bot.game.turns.ending import check_may_end_turn, end_turn_afterwards, keep_turn
from bot.game.turns.order import check_turn, is_its_turn
from bot.rules.grid.square import Position, format_feet


class MoveRefusedError(RefusedError):
    """A refused move, with legal alternatives. `plan` is set if a DM could allow it anyway."""

    def __init__(self, text: str, plan: Plan | None, offered: list[Alternative]) -> None:
        super().__init__(text)
        self.plan, self.alternatives = plan, offered


class RouteQuestionError(RefusedError):
    """Asks which route to take, when the cheapest has a risk that another avoids."""

    def __init__(self, plan: Plan, offered: list[Alternative]) -> None:
        super().__init__("The shortest route has a risk, but you can afford a safer one. Choose.")
        self.plan, self.alternatives = plan, offered


class PreviewFirstError(RefusedError):
    """The bot would choose the square, so the move must be shown before it is made."""

    def __init__(self) -> None:
        super().__init__("I would choose the square for that move, so look first: preview:true.")


@dataclass(frozen=True)
class PressedButton:
    """What a pressed button promised, and whether it is a DM's `Move anyway`."""

    quote: Quote
    overrules: bool = False


def move(
    play: Play,
    token: Token,
    order: Order,
    pressed: PressedButton | None = None,
    *,
    for_a_player: bool = False,
) -> None:
    """Plan a move and make it, or raise its refusal or question.

    With `for_a_player`, a DM who sets off a player's order plans it on what the players know.
    """
    for_a_player |= order.for_a_player
    planner = Planner(play, token, new_budget(play), for_a_player and play.is_seen(token))
    if not pressed and planner.read(order).goal:
        raise PreviewFirstError
    try:
        plan = fresh_plan(planner, order, pressed.quote if pressed else None)
    except AlreadyThereError:
        if pressed or not order.end:
            raise
        stay(play, token, order)
        return
    if pressed and pressed.overrules:
        carry_out(play, plan, overruled=True)
        return
    check_plan(planner, plan)
    if plan.safer:
        raise RouteQuestionError(plan, _route_choices(planner, plan))
    carry_out(play, plan)


def stay(play: Play, token: Token, order: Order) -> None:
    """Carry out an order whose goal the token has reached already."""
    # The refusal's own words are not used: they may name a goal that the table does not see.
    play.tell(f"{token.name} stays at {play.token(token).at}.", token)
    narrate(play, token, order.say)
    if order.end:
        end_turn_afterwards(play, token)


def preview(play: Play, token: Token, order: Order) -> tuple[Plan, list[Alternative]]:
    """Plan and check a move without making it. Also return the routes to choose from, if any.

    It need not be the token's turn.
    """
    planner = Planner(play, token, new_budget(play), order.for_a_player and play.is_seen(token))
    if order.allowance is not None:
        check_may_move(play, token, order)
    plan = plan_or_refuse(planner, order)
    check_plan(planner, plan)
    return plan, _route_choices(planner, plan) if plan.safer else []


def fresh_plan(planner: Planner, order: Order, promised: Quote | None) -> Plan:
    """Plan the move as things stand, and refuse it if it is not what a button promised."""
    if promised:
        check_place_and_turn(planner.token, promised.at, promised.turn)
        order = planner.as_stored(order, promised.end)
    check_may_move(planner.play, planner.token, order)
    plan = plan_or_refuse(planner, order)
    if promised:
        check_quote(plan, promised)
    return plan


def check_quote(plan: Plan, promised: Quote) -> None:
    """Refuse a button whose move no longer has the price and risks that it showed."""
    if plan.quote != promised:
        change = "the route or its risks have changed"
        if plan.quote.feet != promised.feet:
            change = f"it now costs {format_feet(plan.feet)}, not {format_feet(promised.feet)}"
        raise _out_of_date(change)


def check_place_and_turn(token: Token, at: Position, turn: int) -> None:
    """Refuse a button if its token has moved or ended its turn since it was made."""
    if token.position != at:
        raise _out_of_date(f"{token.name} has moved since, to {token.at}")
    if token.turn_number != turn:
        raise _out_of_date(f"that turn of {token.name} has ended")


def _out_of_date(change: str) -> RefusedError:
    return RefusedError(f"That button is out of date: {change}. Nothing moved. Use /move again.")


def check_may_move(play: Play, token: Token, order: Order) -> None:
    """Refuse a move out of turn, unless it has an allowance. That spends the reaction."""
    if order.allowance is None:
        check_turn(play, token, "To move now as a reaction, add allowance: with the feet.")
    elif not is_its_turn(play, token):
        if order.end:
            check_may_end_turn(play, token)
        spend_reaction(play, token, "move out of turn")
        play.tell(f"{token.name} spends the reaction to move out of turn.", token)


def plan_or_refuse(planner: Planner, order: Order, target: Token | None = None) -> Plan:
    """Plan a move. If there is no route, refuse it and offer to open a door or to fly."""
    try:
        return planner.plan(order, target)
    except DeadEndError as error:
        if through := planner.through_doors(order):
            raise _door_refusal(planner, through) from None
        play, text = planner.play, str(error)
        if play.is_dm and any(door.secret for door in play.view.doors):
            text += " A secret door blocks visible tokens until you /reveal it."
        level: Sequence[Reading] = [] if target else planner.read(order).level_readings
        if level := [r for r in level if planner.attempt(replace(order, to=r.text))]:
            meant = listed((r.label.removeprefix("Go ") for r in level), "or")
            raise UnclearError(f"{text} Did you mean {meant}?", order.to, level, "to") from None
        raise MoveRefusedError(text, None, by_air(planner, order)) from None


def check_plan(planner: Planner, plan: Plan) -> None:
    """Refuse a plan with a problem, unless the table only wants to be warned of it."""
    warns = planner.play.encounter.settings.enforce == "warn"
    if plan.problem is None or (warns and not plan.crowd):
        return
    offered = alternatives(planner, plan)
    through = None if plan.problem is Problem.OCCUPIED else planner.through_doors(plan.order)
    text = objection(plan)
    if not plan.has_speed:
        text += way_to_move_again(plan.movement.scene, plan.mover)
    if through and not through.problem:
        offered.insert(0, Alternative("Open the door", through))
        text += f" Another way costs {format_feet(through.feet)}, but {closed_doors(through)}."
    raise MoveRefusedError(text, plan, offered)


def _door_refusal(planner: Planner, through: Plan) -> MoveRefusedError:
    text = f"No way through: {closed_doors(through)}."
    if not through.problem:
        return MoveRefusedError(text, None, [Alternative("Open the door", through)])
    offered = alternatives(planner, through)
    for index, alternative in enumerate(offered):
        # Going as far as the movement lasts is the same thing, once that is past the door.
        if alternative.plan.order.stop_after and alternative.plan.openings:
            offered.insert(index, Alternative("Open the door", alternative.plan))
            break
    return MoveRefusedError(f"{text} Opening is not enough. {objection(through)}", through, offered)


def _route_choices(planner: Planner, plan: Plan) -> list[Alternative]:
    assert plan.safer
    order = plan.order
    offered = [
        Alternative("Safest", plan.safer.ordered(replace(order, route="safest"))),
        Alternative("Cheapest", plan.ordered(replace(order, route="cheapest"))),
    ]
    if plan.attacks:
        disengaged = replace(order, disengage=True, route="cheapest")
        offered += if_it_works(planner, "Disengage and move", disengaged)
    return offered


def carry_out(play: Play, plan: Plan, *, overruled: bool = False, walkers: int = 1) -> bool:
    """Make a planned move, and say whether it went all the way. Report any rule that it breaks."""
    arrived = walk(play, plan, walkers)
    token = play.token(plan.token)
    if plan.problem:
        by_a_dm = f"Ruling: allowed anyway by {users([play.actor.id])}."
        allowed = by_a_dm if overruled else ALLOWED_WITH_A_WARNING
        text = f"{allowed} {objection(plan)}"
        if play.is_seen(token) and not play.table_sees(*plan.objectors):
            play.tell(allowed, token)
        play.tell(text, token, *plan.objectors)
    narrate(play, token, plan.order.say)
    if plan.order.end and not plan.order.with_party:
        if arrived:
            end_turn_afterwards(play, token)
        else:
            keep_turn(play, token, "the move was cut short")
    return arrived


def narrate(play: Play, token: Token, text: str) -> None:
    """Post the words that a player gave with the move, if any."""
    if text:
        play.emit(Said(tokens=(token.id,), name=token.name, text=text))
