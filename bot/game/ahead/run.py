"""Running queued orders, inside the action that starts their turn.

Each order is planned again as the user who gave it, and is made only if it is no worse than what
that user was shown. Otherwise it is handed back, with any order after it.
"""

from collections import Counter
from collections.abc import Callable

from msgspec.structs import replace

from bot.game.after_action import apply_consequences
from bot.game.ahead.hand_back import Reason, WorseError, hand_back
from bot.game.ahead.queue import targets_of_cast, targets_of_move
from bot.game.ahead.readied import drop_lapsed_moves
from bot.game.casting.execute import make_cast
from bot.game.casting.plan import CastPlan, CastProblem, is_on_side
from bot.game.casting.single import CastRefusedError, preview_cast
from bot.game.errors import RefusedError
from bot.game.move.plan import AlreadyThereError, Plan, Problem
from bot.game.move.planner import Planner, new_budget
from bot.game.move.single import carry_out, stay
from bot.game.move.why_no_route import DeadEndError
from bot.game.permissions.tokens import may_run
from bot.game.phrases import listed
from bot.game.play import Actor, Play
from bot.game.state.encounter import ORDERED, Queue, QueuedCast, QueuedMove, QueuedOrder, Token
from bot.game.state.events import TurnBegan
from bot.game.turns.ending import end_turn_afterwards, has_found_an_enemy, has_sprung_a_trap
from bot.game.turns.order import awaited, is_its_turn
from bot.rules.grid.square import TOLERANCE, format_feet
from bot.rules.pathfinding.router import Stride

_MOVE_PROBLEMS = {
    Problem.NARROW: (Reason.BLOCKED, "the way is too narrow now"),
    Problem.BLOCKED: (Reason.BLOCKED, "a creature blocks the way now"),
    Problem.FEAR: (Reason.IMPOSSIBLE, "it would come closer to what it is Frightened of"),
    Problem.OCCUPIED: (Reason.BLOCKED, "the square is taken now"),
    Problem.TOO_FAR: (Reason.COST, "there is no longer enough movement for it"),
}
_CAST_PROBLEMS = {
    CastProblem.OUT_OF_RANGE: (Reason.OUT_OF_RANGE, ""),
    CastProblem.NO_CLEAR_PATH: (Reason.BLOCKED, "there is no longer a clear path for it"),
    CastProblem.UNSEEN: (Reason.TARGETS, "its target is out of sight now"),
}


def run_orders_ahead(play: Play, d20: Callable[[], int]) -> None:
    """Run the queued orders of whoever is up, and of those who come up as these end their turns."""
    if not play.is_open or (play.state is play.before and not play.events):
        return
    if play.encounter.turns.mode not in ORDERED:
        play.delete(*play.encounter.queues.values())
    has_run = False
    while due := [queue for queue in play.encounter.queues.values() if _is_due(play, queue)]:
        has_run = True
        play.delete(*due)
        # Tokens that share a turn all act before it ends, and one that is held up keeps it open.
        held_up = {queue.id for queue in due if not _run_queue(play, queue, d20)}
        for queue in due:
            token = play.token(queue.id)
            is_free = held_up.isdisjoint(each.id for each in play.turn_group(token))
            ender = next((each.user for each in queue.orders if each.ends_turn), None)
            if ender is not None and is_free and token.turn_number == queue.turn:
                with play.next_action(Actor(ender)):
                    end_turn_afterwards(play, token)
                    apply_consequences(play, d20)
    if has_run:
        _announce_only_who_is_up(play)
    drop_lapsed_moves(play)


def _is_due(play: Play, queue: Queue) -> bool:
    token = play.encounter.tokens.get(queue.id)
    if token is None or not play.is_seen(token) or not play.encounter.header.shown:
        return False
    # After `/turns back`, the turn that is up comes before the one that the queue is for.
    return queue.turn <= token.turn_number and is_its_turn(play, token)


def _run_queue(play: Play, queue: Queue, d20: Callable[[], int]) -> bool:
    """Run a token's orders in turn, and say whether all of them went as planned."""
    is_late = queue.turn < play.token(queue.id).turn_number
    why = WorseError(Reason.LATE) if is_late else None
    for index, queued in enumerate(queue.orders):
        with play.next_action(Actor(queued.user)):
            token = play.token(queue.id)
            if not (play.is_seen(token) and may_run(play, token)):
                return False
            try:
                if why:
                    raise why
                if not _run_order(play, token, queued, d20, is_first=index == 0):
                    why = WorseError(Reason.SURPRISE)
            except RefusedError as refusal:
                hand_back(play, token, queue.orders[index:], _explained(refusal))
                return False
    return why is None


def _run_order(
    play: Play, token: Token, queued: QueuedOrder, d20: Callable[[], int], *, is_first: bool
) -> bool:
    """Carry an order out, and say whether it brought no surprise. A refusal changes nothing."""
    trial = play.fork()
    if is_first:
        trial.tell(f"{token.name} acts on queued orders.", token)
    if isinstance(queued, QueuedMove):
        finished = _move(trial, token, queued)
    else:
        make_cast(trial, _cast_no_worse(trial, token, queued))
        finished = True
    apply_consequences(trial, d20)
    play.adopt(trial)
    play.revealed |= play.is_dm  # or a player could end a turn, see the DM's plan, and undo
    token = play.token(token)
    return finished and not (has_found_an_enemy(play, token) or has_sprung_a_trap(play, token))


def _explained(refusal: RefusedError) -> WorseError:
    if isinstance(refusal, WorseError):
        return refusal
    if isinstance(refusal, DeadEndError):
        return WorseError(Reason.BLOCKED, "there is no longer a way to get there")
    if isinstance(refusal, CastRefusedError):
        problem = next(iter(refusal.plan.problems))
        if problem in _CAST_PROBLEMS:
            return WorseError(*_CAST_PROBLEMS[problem])
    return WorseError(Reason.IMPOSSIBLE)


def _move(play: Play, token: Token, queued: QueuedMove) -> bool:
    try:
        plan = Planner(play, token, new_budget(play)).plan(queued.order)
    except AlreadyThereError:
        stay(play, token, queued.order)
        return True
    if plan.safer and not _how_move_is_worse(plan.safer, queued):
        plan = plan.safer
    if worse := _how_move_is_worse(plan, queued):
        raise worse
    return carry_out(play, plan)


def _how_move_is_worse(plan: Plan, queued: QueuedMove) -> WorseError | None:
    quote = plan.quote
    if plan.problem:
        return WorseError(*_MOVE_PROBLEMS[plan.problem])
    if targets_of_move(plan) != queued.targets:
        return WorseError(Reason.TARGETS, "its target is dead or gone")
    if quote.at != queued.start and any(isinstance(part.leg, Stride) for part in plan.parts):
        return WorseError(Reason.IMPOSSIBLE, "its steps would start from another square now")
    if quote.feet > queued.feet + TOLERANCE:
        prices = f"{format_feet(quote.feet)}, not {format_feet(queued.feet)}"
        return WorseError(Reason.COST, f"it now costs {prices}")
    if new := [each.name for _, each in plan.attacks if each.id not in queued.attackers]:
        return WorseError(Reason.ATTACK, f"{Reason.ATTACK} from {listed(new)}")
    if more := Counter(quote.hazards) - Counter(queued.hazards):
        zones = dict.fromkeys(e.zone.name for e in plan.triggered_hazards if e.zone.id in more)
        return WorseError(Reason.HAZARD, f"it would now be affected by {listed(zones)}")
    return None


def _cast_no_worse(play: Play, caster: Token, queued: QueuedCast) -> CastPlan:
    """Plan a cast again. It may gain targets of the kind that it is meant for, but no others."""
    plan = preview_cast(play, caster, queued.order)
    if plan.problems:
        raise CastRefusedError(plan, None, play.is_dm)
    is_meant_for: Callable[[Token, Token], bool] = {
        "harm": Token.is_enemy,
        "help": is_on_side,
        "other": lambda *_: False,
    }[plan.spell.purpose]
    now, before = set(targets_of_cast(plan)), set(queued.targets)
    if any(not is_meant_for(caster, play.token(key)) for key in now - before):
        raise WorseError(Reason.TARGETS, "it would now catch someone that it was not meant for")
    lost = [plan.view.tokens.get(key) for key in before - now]
    if any(t is None or plan.spell.purpose == "other" or is_meant_for(caster, t) for t in lost):
        raise WorseError(Reason.TARGETS, "it would no longer catch all of its targets")
    return plan


def _announce_only_who_is_up(play: Play) -> None:
    """Drop the announcements of turns that queued orders have ended, so that they ping nobody."""
    began = [event for event in play.events if isinstance(event, TurnBegan)]
    table = play.views.players
    waited_for = awaited(table)
    called = {user for event in began for user in event.pings}
    play.events = [event for event in play.events if not isinstance(event, TurnBegan)]
    if began and table.up:
        names = tuple(token.name for token in table.tokens_acting)
        pings = tuple(user for user in waited_for if user in called)
        now = replace(began[-1], tokens=table.up, names=names, awaited=waited_for, pings=pings)
        play.emit(now)
