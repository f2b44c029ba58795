"""Long and high jumps."""

from itertools import accumulate, pairwise

from bot.game import limits
from bot.game.describe import with_riders
from bot.game.effects.dragging import drag
from bot.game.effects.falling import land
from bot.game.effects.free_space import square_in_view
from bot.game.effects.hazards import cross_hazards, note_secrets_met
from bot.game.effects.opportunity_attacks import provoke
from bot.game.effects.relocate import relocate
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
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Order, Token, Trail, TrailPoint
from bot.game.state.events import Item, Moved, MoveKind
from bot.game.turns.order import check_turn
from bot.rules.grid.square import DIRECTIONS, SQUARE_FEET, Position, Square
from bot.rules.model.creature import Mode
from bot.rules.movement.dragging import dragged_paths
from bot.rules.movement.falling import STEP_HEIGHT, drop
from bot.rules.movement.jump import LEAP_COST, LEAP_FEET, RUN_UP_STEPS, jump_distance, line
from bot.rules.movement.occupancy import in_the_way
from bot.rules.movement.step_cost import Extra, SquareFlag, price_step
from bot.rules.movement.steps import ON_FOOT, Movement, Step

_IN_THE_AIR = SquareFlag.THICK | SquareFlag.HEADWIND  # Difficult Terrain is jumped over
_KINDS = {True: "with a run-up", False: "from standing"}
_LEAP = f"a leap of up to {LEAP_FEET} ft, once a turn"


def jump(play: Play, token: Token, to: str, height: int | None) -> None:
    check_turn(play, token)
    square = square_in_view(play, to, "jump")
    rise = within(height or 0, 0, limits.HEIGHT, "height", " ft")
    mover = carrier(play, token)
    scene = play.scene_for(mover)
    check_can_direct(play, token)
    check_has_speed(play, mover, "jump")
    if mover.has("prone") or scene.height_of(mover):
        cause = "is Prone: /stand first" if mover.has("prone") else "is not on the ground"
        raise RefusedError(f"{mover.name} cannot jump, as it {cause}.")
    if square == mover.at and not rise:
        raise RefusedError(
            f"{mover.name} is at {square} already. Give a height to jump straight up."
        )
    movement = movement_for(play, scene, token, Order(to=to))
    path = _flight(movement, square, rise)
    steps = _steps(movement, path)
    items = _price(movement, steps, rise)
    check_can_pay(play, mover, sum(item.feet for item in items), "make that jump")
    _make_jump(play, token, movement, steps, items)
    if steps and Extra.DIFFICULT in steps[-1].price.extras:
        play.tell(f"{mover.name} lands in Difficult Terrain: DC 10 Acrobatics, or Prone.", mover)
    if path[-1].z < path[0].z - STEP_HEIGHT:
        falling = relocate(play, mover, Position(*square, path[0].z))
        land(play, falling, drop(scene, falling))


def _flight(movement: Movement, square: Square, rise: int) -> list[Position]:
    """Return a jump's path, level with its start until it lands. Refuse if it is blocked."""
    mover, fit = movement.mover, movement.square_flags(ON_FOOT).fit
    squares, z = line(mover.at, square), mover.elevation
    path = [Position(*each, z) for each in squares[:-1]] + [
        Position(*square, movement.floor(square))
    ]
    for start, end in pairwise(path):
        direction = (end.x - start.x, end.y - start.y)
        shut = not fit.steps.item(start.y, start.x) >> DIRECTIONS.index(direction) & 1
        if shut or movement.flags(end, ON_FOOT) & SquareFlag.CLOSED:
            raise RefusedError(
                f"A wall or a narrow opening is in the way of that jump, at {end.square}."
            )
        if (step_up := movement.floor(end) - z) > max(rise, STEP_HEIGHT):
            raise RefusedError(
                f"The ground at {end.square} is {step_up} ft higher. Jump with height:{step_up}, "
                "or /move to climb."
            )
        body = movement.body(Position(end.x, end.y, z + rise))
        for other in movement.square_flags(ON_FOOT).occupants:
            if other.pass_reason is None and end != path[-1] and body.overlaps(other.body):
                raise RefusedError(
                    f"{other.creature.name} is in the way at {end.square}. Clearing it takes "
                    f"a jump {other.body.z + other.body.tall - z} ft high."
                )
        if feared := movement.nears(start, end):
            raise RefusedError(
                f"{mover.name} is Frightened of {feared[0].name}, and cannot come closer."
            )
    if len(path) > 1 and (others := in_the_way(movement.scene, mover, path[-1])):
        names = listed(other.name for other in others)
        raise RefusedError(f"{square} is taken by {names}. A jump must land on a free square.")
    return path


def _steps(movement: Movement, path: list[Position]) -> list[Step]:
    """Price each square of a jump as a level step. Terrain counts only where it lands."""
    steps, odd = [], movement.odd_diagonal
    for start, end in pairwise(path):
        direction = (end.x - start.x, end.y - start.y)
        flags, diagonal = movement.flags(end, ON_FOOT, direction), all(direction)
        length = movement.diagonal_feet[odd] if diagonal else SQUARE_FEET
        if end == path[-1]:
            price = next(iter(movement.prices(ON_FOOT, flags, length, 0)), None)
        else:
            flags &= _IN_THE_AIR
            price = price_step(movement.pace, Mode.WALK, flags, length, 0)
        if price is None:
            raise RefusedError(
                f"{movement.mover.name} has no speed with which to land on {end.square}."
            )
        odd ^= diagonal and movement.alternates
        steps.append(Step(start, end, ON_FOOT, price, flags, 0, odd, True))
    return steps


def _price(movement: Movement, steps: list[Step], rise: int) -> list[Item]:
    mover, gap, items = movement.mover, steps[:-1], []
    running = mover.turn.run_up >= RUN_UP_STEPS
    distance, kind = jump_distance(movement.scene, mover, running=running), _KINDS[running]
    if gap:
        extras = dict.fromkeys(reason for step in gap for reason in other_reasons(movement, step))
        reasons = (f"a long jump {kind}, of up to {distance.long} ft", *extras)
        items.append(Item(sum(step.price.feet for step in gap), _span(movement, gap), reasons))
    for landing in steps[-1:]:
        (last,) = cost_breakdown(movement, [landing])
        items.append(Item(landing.price.feet, last.where, ("the landing", *last.reasons)))
    # From standing its length counts too, or a 1-ft hop would buy a square again and again.
    if rise and ((running and not gap) or rise >= sum(item.feet for item in items)):
        reason = f"a high jump {kind}, of up to {distance.high} ft"
        items = [Item(rise, _span(movement, steps[-1:]), (reason,))]
    needed = SQUARE_FEET * len(gap)
    plain = needed <= distance.long and rise <= distance.high
    may_leap = movement.scene.effect(mover).leaps and not mover.turn.leapt
    may_leap &= max(needed, rise) <= LEAP_FEET
    if may_leap and (not plain or sum(item.feet for item in items) > LEAP_COST):
        # The longest leap takes it over the gap only, and then the landing is a step of its own.
        if needed == LEAP_FEET:
            return [Item(LEAP_COST, _span(movement, gap), (_LEAP,)), items[-1]]
        return [Item(LEAP_COST, _span(movement, steps), (_LEAP,))]
    if not plain:
        raise RefusedError(_too_weak(movement, needed, rise, running))
    return items


def _span(movement: Movement, steps: list[Step]) -> str:
    squares = [step.end.square for step in steps] or [movement.mover.at]
    return "–".join(dict.fromkeys(map(str, (squares[0], squares[-1]))))


def _too_weak(movement: Movement, needed: int, rise: int, running: bool) -> str:
    mover = movement.mover
    now, best = (jump_distance(movement.scene, mover, running=each) for each in (running, True))
    text = f"That is {rise} ft high, and {mover.name} jumps {now.high} ft"
    if needed > now.long:
        text = f"The gap is {needed} ft, and {mover.name} clears {now.long} ft"
    text += f" {_KINDS[running]}, with Strength {mover.strength}."
    if movement.scene.effect(mover).leaps:
        used = ", and is used this turn" if mover.turn.leapt else ""
        text += f" Its leap is {LEAP_FEET} ft{used}."
    if not running and needed <= best.long and rise <= best.high:
        text += " A run-up would do it: move 10 ft on foot just before."
    else:
        text += " If a check earns more, a DM moves it with force:true."
    return text


def _make_jump(
    play: Play, token: Token, movement: Movement, steps: list[Step], items: list[Item]
) -> None:
    scene, mover = movement.scene, play.token(movement.mover)
    path, feet = [mover.position, *(step.end for step in steps)], sum(item.feet for item in items)
    *on_the_way, _ = accumulate((step.price.feet for step in steps), initial=0.0)
    running = [*(min(feet, cost) for cost in on_the_way), feet]
    odds = [movement.odd_diagonal, *(step.odd_diagonal for step in steps)]
    dragged, was_seen = dragged_paths(scene, mover, path), play.is_seen(mover)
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
    play.update_turn(mover, run_up=0, leapt=mover.turn.leapt or _LEAP in items[0].reasons)
    play.emit(
        Moved(
            tokens=(mover.id, *(rider.id for rider in riders)),
            secret=not was_seen,
            name=with_riders(mover, riders),
            how=MoveKind.JUMP,
            path=tuple(path),
            running=tuple(running),
            items=rounded(items),
            left=left_text(play, mover),
            width=mover.size.width,
        )
    )
    drag(play, scene, mover, dragged)
    for index, attacker in movement.threats.along((*step, False) for step in pairwise(path)):
        seen = was_seen and play.is_seen(attacker)
        provoke(play, play.token(token), trail, index, attacker, seen=seen)
    cross_hazards(play, scene, mover, path, [True] * (len(steps) - 1) + [False])
    note_secrets_met(play, mover, path[-2:])
