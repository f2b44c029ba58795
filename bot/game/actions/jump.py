"""Long and high jumps."""

from itertools import accumulate, pairwise

from bot.game import limits
from bot.game.describe import taken_by, with_riders
from bot.game.effects.dragging import drag
from bot.game.effects.falling import land
from bot.game.effects.free_space import square_in_view
from bot.game.effects.hazards import cross_hazards, note_secrets_met
from bot.game.effects.opportunity_attacks import provoke
from bot.game.effects.relocate import relocate
from bot.game.effects.traps import spring_traps
from bot.game.errors import RefusedError, within
from bot.game.move.cost_breakdown import cost_breakdown, other_reasons, rounded
from bot.game.move.planner import movement_for
from bot.game.move.spending import (
    carrier,
    charge,
    check_can_direct,
    check_can_pay,
    check_has_speed,
    left_text,
)
from bot.game.parsing.relative_squares import as_square
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Order, Token, Trail, TrailPoint
from bot.game.state.events import Item, Moved, MoveKind
from bot.game.turns.order import check_turn
from bot.rules.grid.square import Position, Square
from bot.rules.movement.dragging import dragged_paths
from bot.rules.movement.falling import STEP_HEIGHT, drop
from bot.rules.movement.jump import (
    LEAP_FEET,
    IllegalJumpError,
    Jump,
    JumpCharge,
    JumpPart,
    JumpProblem,
    has_run_up,
    jump_distance,
    jump_distance_now,
    plan_jump,
)
from bot.rules.movement.step_cost import Extra
from bot.rules.movement.steps import Movement

_UNSEEN = "Something that the party has not seen is in the way."


def jump(play: Play, token: Token, to: str, height: int | None) -> None:
    """Make the token, or its mount, jump to a square, or refuse and say why it cannot."""
    check_turn(play, token)
    to = as_square(play.view, to, carrier(play, token))
    square = square_in_view(play, to, "jump")
    rise = within(height or 0, 0, limits.HEIGHT, "height", " ft")
    mover, order = carrier(play, token), Order(to=to)
    check_can_direct(play, token)
    check_has_speed(play, mover, "jump")
    # A player is told only of the problems that the party knows about.
    if not play.is_dm:
        _checked_jump(
            play.fork(), movement_for(play, play.known_scene(mover), token, order), square, rise
        )
    movement = movement_for(play, play.scene_for(mover), token, order)
    try:
        planned = _checked_jump(play, movement, square, rise)
    except RefusedError:
        if play.is_dm:
            raise
        raise RefusedError(_UNSEEN) from None
    _make_jump(play, token, movement, planned)
    if planned.steps and Extra.DIFFICULT in planned.steps[-1].price.extras:
        play.tell(f"{mover.name} lands in Difficult Terrain: DC 10 Acrobatics, or Prone.", mover)
    if planned.path[-1].z < mover.elevation - STEP_HEIGHT:
        falling = relocate(play, mover, Position(*square, mover.elevation))
        land(play, falling, drop(movement.scene, falling))


def _checked_jump(play: Play, movement: Movement, square: Square, rise: int) -> Jump:
    """Return the jump if it is legal and the jumper can pay for it, or else refuse it."""
    try:
        planned = plan_jump(movement, square, rise)
    except IllegalJumpError as error:
        raise RefusedError(_why_illegal(movement, error, rise)) from None
    check_can_pay(play, play.token(movement.mover), planned.feet, "make that jump", dragging=True)
    return planned


def _why_illegal(movement: Movement, error: IllegalJumpError, rise: int) -> str:
    if error.problem in (JumpProblem.TOO_FAR, JumpProblem.TOO_HIGH):
        return _why_out_of_reach(movement, error, rise)
    name, square, feet = movement.mover.name, error.square, error.feet
    others = listed(other.name for other in error.creatures)
    return {
        JumpProblem.PRONE: f"{name} cannot jump, as it is Prone: /stand first.",
        JumpProblem.OFF_THE_GROUND: f"{name} cannot jump, as it is not on the ground.",
        JumpProblem.GOES_NOWHERE: (
            f"{name} is at {square} already. Give a height to jump straight up."
        ),
        JumpProblem.WALL: f"A wall or a narrow opening is in the way of that jump, at {square}.",
        JumpProblem.HIGH_GROUND: (
            f"The ground at {square} is {feet} ft higher. Jump with height:{feet}, or /move to "
            "climb."
        ),
        JumpProblem.CREATURE: (
            f"{others} is in the way at {square}. Clearing it takes a jump {feet} ft high."
        ),
        JumpProblem.FRIGHTENED: f"{name} is Frightened of {others}, and cannot come closer.",
        JumpProblem.LANDING_OCCUPIED: (
            f"{taken_by(square, movement.mover.size.width, error.creatures)} "
            "A jump must land on a free square."
        ),
        JumpProblem.NO_SPEED_TO_LAND: f"{name} has no speed that lets it land on {square}.",
    }[error.problem]


def _why_out_of_reach(movement: Movement, error: IllegalJumpError, rise: int) -> str:
    """Say how far or how high the jumper can go, and whether a run-up would be enough."""
    scene, mover, high = movement.scene, movement.mover, error.problem is JumpProblem.TOO_HIGH
    now, best = jump_distance_now(scene, mover), jump_distance(scene, mover, running=True)
    if high:
        text = f"That is {rise} ft high, and {mover.name} jumps {now.high} ft"
    else:
        text = f"The gap is {error.feet} ft, and {mover.name} clears {now.long} ft"
    text += f" {_run_up_text(movement, high=high)}, with Strength {mover.strength}."
    if scene.effect(mover).leaps:
        used = ", but was used this turn" if mover.turn.leapt else ""
        text += f" Its leap is {LEAP_FEET} ft{used}."
    if error.feet <= best.long and rise <= best.high:
        return f"{text} A run-up would do it: move 10 ft on foot just before."
    return f"{text} To try for more, ask the DM, who can force the move."


def _run_up_text(movement: Movement, *, high: bool) -> str:
    running = has_run_up(movement.scene, movement.mover, high=high)
    return "with a run-up" if running else "from standing"


def _item(movement: Movement, part: JumpCharge) -> Item:
    """Word one charge of a jump as a line of its cost."""
    squares = [step.end.square for step in part.steps] or [movement.mover.at]
    where = "–".join(dict.fromkeys(map(str, (squares[0], squares[-1]))))
    distance = jump_distance_now(movement.scene, movement.mover)
    run_up = _run_up_text(movement, high=part.part is JumpPart.HEIGHT)
    match part.part:
        case JumpPart.GAP:
            extras = (reason for step in part.steps for reason in other_reasons(movement, step))
            reasons = [f"a long jump {run_up}, of up to {distance.long} ft", *dict.fromkeys(extras)]
        case JumpPart.LANDING:
            (landing,) = cost_breakdown(movement, part.steps)
            where, reasons = landing.where, ["the landing", *landing.reasons]
        case JumpPart.HEIGHT:
            reasons = [f"a high jump {run_up}, of up to {distance.high} ft"]
        case JumpPart.LEAP:
            reasons = [f"a leap of up to {LEAP_FEET} ft, once a turn"]
    return Item(part.feet, where, tuple(reasons))


def _make_jump(play: Play, token: Token, movement: Movement, planned: Jump) -> None:
    """Move the jumper, charge it, and apply what the jump sets off."""
    scene, mover = movement.scene, play.token(movement.mover)
    path, steps, feet = planned.path, planned.steps, planned.feet
    *on_the_way, _ = accumulate((step.price.feet for step in steps), initial=0.0)
    running = [*(min(feet, cost) for cost in on_the_way), feet]
    odds = [movement.odd_diagonal, *(step.odd_diagonal for step in steps)]
    dragged = dragged_paths(scene, mover, path)
    trail = Trail(
        id=play.new_id(),
        turn_number=mover.turn_number,
        charged=movement.allowance is None,
        footfalls=tuple(
            TrailPoint(
                at,
                running[index],
                odds[index],
                dragged=tuple((key, places[index]) for key, places in dragged.items()),
                hazards_met=mover.turn.hazards_met,
            )
            for index, at in enumerate(path)
        ),
    )
    relocate(play, mover, path[-1])
    play.update_token(charge(play, mover, feet), trail=trail)
    if trail.charged:
        play.update_turn(mover, odd_diagonal=odds[-1])
    riders = scene.riders_of(mover)
    play.update_turn(mover, run_up=0, leapt=mover.turn.leapt or planned.uses_leap)
    play.emit(
        Moved(
            tokens=(mover.id, *(rider.id for rider in riders)),
            name=with_riders(mover, riders),
            how=MoveKind.JUMP,
            path=tuple(path),
            running=tuple(running),
            items=rounded([_item(movement, part) for part in planned.charges]),
            left=left_text(play, mover),
            width=mover.size.width,
        )
    )
    drag(play, scene, mover, dragged)
    for index, attacker in movement.threats.along((*step, False) for step in pairwise(path)):
        entering = movement.threats.is_entering(attacker, path[index], path[index + 1])
        provoke(play, play.token(token), trail, index, attacker, entering=entering)
    cross_hazards(play, scene, mover, path, [True] * (len(steps) - 1) + [False])
    note_secrets_met(play, mover, path[-2:])
    spring_traps(play, mover, [path[0], path[-1]])
