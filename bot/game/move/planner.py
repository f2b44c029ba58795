"""Plans a move from what the user knows, without changing the encounter."""

import dataclasses
import math
from collections.abc import Sequence
from itertools import islice

import msgspec
from msgspec.structs import replace

from bot.game import limits
from bot.game.effects.conditions import drop_conditions
from bot.game.effects.hazards import forget_earlier_hazards, is_own_turn
from bot.game.errors import RefusedError, UnclearError, within
from bot.game.move.basic_actions import dash_first, drop_prone, take_disengage, take_new_turn
from bot.game.move.goals import plan_goal
from bot.game.move.plan import AlreadyThereError, Plan
from bot.game.move.spending import carrier, charge, check_can_direct, is_exploring
from bot.game.move.why_no_route import DeadEndError, dead_end, first_fault
from bot.game.parsing.routes import Route, RoutePart, parse_route
from bot.game.play import Play
from bot.game.state.encounter import Order, Token
from bot.game.state.events import Item
from bot.game.visibility import fog
from bot.game.visibility.known import Known
from bot.rules.grid.board import board_of
from bot.rules.grid.ground import Door
from bot.rules.grid.square import SQUARE_FEET, Feet, Position
from bot.rules.model.creature import Creature, Mode
from bot.rules.movement.speed import can_stand, half_speed, own_speeds
from bot.rules.movement.square_flags import SquareFlag
from bot.rules.movement.steps import BURROWING, FLYING, ON_FOOT, SKIMMING, WALKING, Movement, Step
from bot.rules.pathfinding.budget import MOST_STEPS, Budget, SearchTooLongError
from bot.rules.pathfinding.router import NoRouteError, RouteOptions, Router
from bot.rules.scene import Scene

_ESCAPE_FEET = 5
_MOST_READINGS = 12


def new_budget(play: Play) -> Budget:
    """Return the amount of route searching that one command may do on this map."""
    ground = play.encounter.ground
    return Budget(ground.width * ground.height)


@dataclasses.dataclass(frozen=True)
class Planner:
    """Plans one token's moves. With `for_a_player`, a DM gets the plan that a player would."""

    play: Play
    token: Token
    budget: Budget
    for_a_player: bool = False

    def plan(self, order: Order, target: Token | None = None) -> Plan:
        """Plan the cheapest route, with a safer one attached if the cheapest has a risk.

        A plan that breaks a rule is returned with its `problem`. If `target` is given, the route
        goes to that token and `order.to` is not read.
        """
        route = Route([RoutePart(target, order.to)]) if target else self.read(order)
        parts, order = list(route.parts), _with_verbs(order, route)
        trial = self.play.fork()
        first = prepare(trial, self.token, order)
        scene = self.scene(trial)
        doors = self._shut_doors(trial) if order.open_doors else []
        if doors:
            scene = self._with_open(trial, scene, doors)
        movement = movement_for(trial, scene, self.token, order, first)
        router = Router(movement, route_options_for(movement, order), self.budget)
        try:
            if route.goal:
                return plan_goal(route.goal, order, self.view, movement, self.budget, self.plan)
            steps = router.cheapest([part.leg for part in parts]).steps
        except NoRouteError as error:
            shut = [door for door in self._doors(trial) if door not in doors]
            raise dead_end(
                movement, first_fault(movement, error, shut, self.budget), order
            ) from None
        except SearchTooLongError:
            raise RefusedError(
                f"That route is too long to work out: the limit is {MOST_STEPS:,} steps, and less "
                "through a maze. Move in stages, or give waypoints."
            ) from None
        _check_steps(movement, steps, order, parts)
        plan = Plan(self.token, order, parts, trial, first, movement, steps, doors)
        if order.stop_after is not None:
            return plan.cut(order.stop_after)
        if (
            plan.problem
            or order.route == "cheapest"
            or not (plan.attacks or plan.triggered_hazards)
        ):
            return plan
        return _with_safer(plan, router)

    @property
    def view(self) -> Known:
        """The encounter in which names are looked up."""
        return self.play.views.players if self.for_a_player else self.play.view

    def read(self, order: Order) -> Route:
        """Read the order's route, as it applies to this token."""
        return parse_route(self.view, order.to, order.unit, self.view.tokens.get(self.token.id))

    def as_stored(self, order: Order, end: Position) -> Order:
        """Return a stored order, reworded if its route has several readings by now.

        Nobody can be asked what it meant, so the reading that still ends at `end` is taken.
        """
        waiting = [order]
        for each in islice(waiting, _MOST_READINGS):
            try:
                self.read(each)
            except UnclearError as error:
                waiting += [replace(order, to=r.text) for r in error.readings if not r.options]
                continue
            if each is order or ((plan := self.attempt(each)) and plan.path[-1] == end):
                return each
        return order

    def attempt(self, order: Order) -> Plan | None:
        """Return the plan, or None if there is no route at all."""
        try:
            return self.plan(order)
        except RefusedError:
            return None

    def through_doors(self, order: Order) -> Plan | None:
        """Return a plan for the same order that opens doors, if it would open any."""
        if order.open_doors or not self._shut_doors(self.play):
            return None
        plan = self.attempt(replace(order, open_doors=True))
        return plan if plan and plan.openings else None

    def scene(self, play: Play) -> Scene:
        """Return the scene to plan on. A visible token's route ignores everything hidden."""
        if not play.is_seen(self.token):
            return play.views.everything
        return play.views.players_scene if self._uses_players_view else play.views.not_hidden

    @property
    def _uses_players_view(self) -> bool:
        """Without fog, the players know all that is not hidden, so their view serves a DM too."""
        return self.for_a_player or not self.play.is_dm or self.play.encounter.settings.fog == "off"

    def _doors(self, play: Play) -> Sequence[Door]:
        """Return the doors as they are known in `scene`."""
        if not play.is_seen(self.token):
            return list(play.encounter.doors.values())
        return (
            play.views.players.doors if self._uses_players_view else fog.table_doors(play.encounter)
        )

    def _shut_doors(self, play: Play) -> list[Door]:
        unseen = not play.is_seen(self.token)
        return [door for door in self._doors(play) if not door.open and (unseen or not door.secret)]

    def _with_open(self, play: Play, scene: Scene, opened: list[Door]) -> Scene:
        keys = {door.id for door in opened}
        doors = [door for door in self._doors(play) if door.id not in keys]
        return dataclasses.replace(scene, board=board_of(scene.board.ground, doors), measured={})


def _with_verbs(order: Order, route: Route) -> Order:
    """Return the order with the options that its words ask for, as in `dash to D4`."""
    if not route.options:
        return order
    return msgspec.convert(route.options | msgspec.to_builtins(order), Order)


def _with_safer(plan: Plan, router: Router) -> Plan:
    """Attach a safer route to a plan, or return it instead if the safest was asked for."""
    way = router.safest([part.leg for part in plan.parts])
    if way is None:
        return plan
    safer = dataclasses.replace(plan, steps=way.steps)
    if safer.problem or _risk(safer) >= _risk(plan):
        return plan
    return safer if plan.order.route == "safest" else dataclasses.replace(plan, safer=safer)


def _risk(plan: Plan) -> tuple[int, int]:
    return len(plan.attacks), sum(len(triggered.places) for triggered in plan.triggered_hazards)


def prepare(play: Play, token: Token, order: Order) -> tuple[Item, ...]:
    """Do what comes before the first step, such as a Dash or standing up, and return its cost."""
    _check_order(order)
    if order.new_turn:
        take_new_turn(play, token)
    if order.allowance is None:
        forget_earlier_hazards(play, carrier(play, token))
    mover = carrier(play, token)
    if mover.has("dead"):
        raise RefusedError(
            f"{mover.name} is dead. /push moves the body, and /condition remove revives it."
        )
    check_can_direct(play, token)
    if order.dash:
        mover = dash_first(play, mover)
    if order.disengage and order.allowance is None and not mover.turn.disengaged:
        take_disengage(play, mover)
    items, scene = [], play.scene_for(mover)
    if scene.effect(mover).slips_free and (mover.has("grappled") or mover.has("restrained")):
        mover = drop_conditions(play, mover, "grappled", "restrained")
        items.append(Item(_ESCAPE_FEET, "", ("slips free, by Freedom of Movement",)))
    if order.mode == "crawl" and not mover.has("prone"):
        if mover.flying and scene.height_of(mover) > 0:
            raise RefusedError(f"{mover.name} is flying, and cannot crawl. Land first: height:0.")
        drop_prone(play, mover)
    elif order.mode != "crawl" and mover.has("prone") and can_stand(scene, mover):
        reason = "stands up for half the Speed: no longer Prone"
        items.append(Item(half_speed(scene, mover), "", (reason,)))
        drop_conditions(play, mover, "prone")
    if items and order.allowance is None:
        charge(play, mover, sum(item.feet for item in items))
    return tuple(items)


def _check_order(order: Order) -> None:
    if order.height is not None:
        within(order.height, -limits.HEIGHT, limits.HEIGHT, "height", " ft")
        if order.height % SQUARE_FEET:
            raise RefusedError(f"Heights go in steps of 5 ft, and {order.height} is not one.")
    if order.allowance is not None:
        within(order.allowance, 1, limits.FEET, "An allowance", " ft")
        if order.dash:
            raise RefusedError("A Dash does not add to an allowance. Leave out dash or allowance.")


def movement_for(
    play: Play, scene: Scene, token: Token, order: Order, first: Sequence[Item] = ()
) -> Movement:
    """Build the rules for pricing this order, for the token or the mount that carries it."""
    mover = carrier(play, token)
    if riders := scene.riders_of(mover):
        mover = replace(mover, side=riders[0].side)
    # Nobody strikes at a hidden creature. A granted move that is free of opportunity attacks is
    # not the Disengage action, so not even a Sentinel strikes at that.
    provokes = not (mover.hidden or (order.disengage and order.allowance is not None))
    if order.disengage:
        mover = replace(mover, turn=replace(mover.turn, disengaged=True))
    allowance: Feet | None = math.inf if is_exploring(play) else None
    if order.allowance is not None:
        allowance = order.allowance - sum(item.feet for item in first)
    own_turn = order.allowance is None or is_own_turn(play, mover)
    return Movement(scene, mover, allowance, own_turn=own_turn, provokes=provokes)


def route_options_for(movement: Movement, order: Order) -> RouteOptions:
    """Turn an order's mode and height into options for the router, or refuse them."""
    scene, mover, mode = movement.scene, movement.mover, order.mode
    own, height = own_speeds(scene, mover), scene.height_of(mover)
    if not own:
        raise RefusedError(f"{mover.name} has no speed at all. /token edit speed: gives it one.")
    if mode in ("fly", "burrow") and Mode(mode) not in own:
        raise RefusedError(
            f"{mover.name} has no {mode.title()} Speed, and cannot {mode} without one. "
            f"/token edit speed: gives it one, as in 30 ft., {mode.title()} 30 ft."
        )
    if mode in ("walk", "climb") and (height < 0 or (height > 0 and mover.flying)):
        place = "in the air" if height > 0 else "under the surface"
        raise RefusedError(f"{mover.name} is {place}, and cannot {mode} there. Use height:0 first.")
    gaits = {"walk": WALKING, "climb": ON_FOOT, "fly": FLYING, "burrow": BURROWING}
    # What can barely walk, such as a bird or a ghost, keeps to its wings even on the ground.
    grounded = Mode.FLY not in own or own.get(Mode.WALK, 0) > SQUARE_FEET or mode is not None
    return RouteOptions(
        gait=gaits.get(mode or ""),
        on_the_ground=ON_FOOT if grounded else SKIMMING,
        climbing=mode == "climb",
        height=order.height,
    )


def _check_steps(
    movement: Movement, steps: Sequence[Step], order: Order, parts: list[RoutePart]
) -> None:
    mover, goal = movement.mover, parts[-1].leg
    if not steps:
        there = f"within reach of {goal.name}" if isinstance(goal, Creature) else f"at {mover.at}"
        raise AlreadyThereError(f"{mover.name} is {there} already.")
    wanted = {"swim": SquareFlag.WATER, "climb": SquareFlag.STEEP | SquareFlag.ABOVE}.get(
        order.mode or ""
    )
    if wanted and not any(step.flags & wanted or step.price.climbed for step in steps):
        lack = "no deep water" if order.mode == "swim" else "nothing to climb"
        raise DeadEndError(f"There is {lack} on that route. Try again without mode.")
