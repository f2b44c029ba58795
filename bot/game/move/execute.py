"""Carries out a planned move on the true map, stopping short of anything unseen in the way."""

import dataclasses
import math
from itertools import compress

from bot.game import limits
from bot.game.battlemap.doors import door_name, update_door
from bot.game.describe import left_line, users, with_riders
from bot.game.effects.dragging import drag
from bot.game.effects.hazards import cross_hazards
from bot.game.effects.labels import introduce
from bot.game.effects.opportunity_attacks import provoke
from bot.game.effects.relocate import relocate
from bot.game.move.cost_breakdown import cost_breakdown, named_in
from bot.game.move.hidden_obstacles import hidden_attacks, secrets_met, traps_entered, true_step
from bot.game.move.plan import Plan
from bot.game.move.planner import movement_for
from bot.game.move.sight_on_the_way import Watch
from bot.game.move.spending import is_exploring, left_text
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Trail, TrailPoint
from bot.game.state.events import Item, Moved, MoveKind, StoppedOnTrap
from bot.game.visibility.audience import Passing
from bot.game.visibility.fog import is_ours
from bot.rules.grid.doors import is_level_with
from bot.rules.grid.square import Position, format_feet
from bot.rules.model.creature import Creature, Mode
from bot.rules.model.zone import Zone
from bot.rules.movement.dragging import dragged_paths
from bot.rules.movement.jump import RUN_UP_STEPS
from bot.rules.movement.square_flags import SquareFlag
from bot.rules.movement.steps import Movement, Step


def walk(play: Play, plan: Plan, walkers: int) -> bool:
    """Take a plan's steps on the true map, and say whether nothing stopped the token short.

    `walkers` is the number of tokens that the same command moves.
    """
    play.adopt(plan.prepared)
    walker = _Walker(play, plan, walkers)
    walker.go()
    walker.record()
    return not walker.halt


def _with_note(trap: Zone) -> str:
    return f"{trap.name}: {trap.note}" if trap.note else f"{trap.name}."


class _Walker:
    """One walk in progress. `go` finds how far it gets, and `record` stores and reports that."""

    def __init__(self, play: Play, plan: Plan, walkers: int) -> None:
        self.play, self.plan = play, plan
        self.mover = play.token(plan.mover)
        self.seen = play.is_seen(self.mover)
        # A rider whom the table does not see is not named in a line about its mount.
        self.name = (plan.token if play.is_seen(plan.token) or not self.seen else self.mover).name
        self.steps: list[Step] = []
        self.attacks: dict[int, tuple[int, Creature]] = {}
        self.halt = self.reason = ""  # what the table is told of a stop, and what the DM is
        self.needs_a_dm = False
        self.traps: list[Zone] = []
        self.traps_passed: dict[int, Zone] = {}
        self.movement = self._true_movement()
        self.watch = Watch(play, self.mover, len(plan.steps), walkers)

    def _true_movement(self) -> Movement:
        play, plan = self.play, self.plan
        scene = play.views.not_hidden if self.seen else play.views.everything
        if scene is plan.movement.scene:
            return plan.movement
        return movement_for(play, scene, plan.token, plan.order, plan.first)

    def go(self) -> None:
        plan, has_seen_an_enemy = self.plan, False
        for index, planned in enumerate(plan.steps):
            if index in plan.openings and not self._open_doors(index):
                return
            step = true_step(self.movement, plan.movement, planned, self.steps)
            if isinstance(step, str):
                self._stop_short(step)
                # Nobody can look up stairs or go round them, so only a DM can get the party on.
                self.needs_a_dm = planned.takes_stairs
                return
            if self.seen and (secrets := secrets_met(self.play, plan, step)):
                self._stop_short(f"the hidden {listed(secrets)}")
                self.needs_a_dm = True
                return
            self.steps.append(step)
            for attacker in self.movement.threats.provoked(
                step.start, step.end, flying=step.flying
            ):
                self.attacks.setdefault(attacker.id, (index, attacker))
            has_seen_an_enemy |= self.watch.sees_an_enemy(step.end, index)
            self.traps = traps_entered(self.play, plan, step) if self.seen else []
            if self.traps and self.play.traps_to_pass >= {zone.id for zone in self.traps}:
                self.traps_passed |= {zone.id: zone for zone in self.traps}
                self.traps = []
            if self.traps:
                self.halt, self.play.revealed = "something happens there", True
                return
            # It gets out of another creature's space first, where it could not have chosen to stop.
            if (
                has_seen_an_enemy
                and step.end != plan.path[-1]
                and not step.flags & SquareFlag.TAKEN
            ):
                self.halt = "an enemy comes into view"
                return

    def _stop_short(self, reason: str) -> None:
        self.halt, self.reason = "something unseen is in the way", reason
        self.play.revealed = True

    def _open_doors(self, index: int) -> bool:
        """Open the doors that a step passes through, and say whether the walk goes on."""
        play, at = self.play, self.plan.steps[index].start
        for planned in self.plan.openings[index]:
            door = play.encounter.doors.get(planned.id)
            if door is None:  # the party only remembers it
                continue
            in_reach = is_level_with(door, self.movement.body(at), play.view.scene.board.heights)
            if not (door.open or in_reach or play.is_dm):
                self.halt = f"{door_name(door)} is too far above or below to open"
                return False
            if door.locked:
                self.halt = f"{door_name(door)} is locked"
                play.revealed = True
                return False
            if not door.open:
                update_door(play, door, open=True)
                text = f"{self.name} opens {door_name(door)}."
                play.tell(text, self.mover, Passing(self.mover.id, [at]))
        self.movement = self._true_movement()
        if self.watch.sees_an_enemy(at, None):
            self.halt = "an enemy comes into view"
        return not self.halt

    def record(self) -> None:
        play, plan, mover, movement = self.play, self.plan, self.mover, self.movement
        made = dataclasses.replace(plan, movement=movement, steps=self.steps)
        path, scene = made.path, movement.scene
        flying = [step.flying for step in self.steps]
        sighted = self.watch.sighted(movement, path)
        dragged = dragged_paths(scene, mover, path)
        chances = hidden_attacks(play, movement, self.steps)
        trail = self._trail(made, dragged)
        if self.steps:
            relocate(play, mover, path[-1], flying=flying[-1])
            self._pay(trail)
        self.watch.remember()
        if any(sighted) and not self.seen:
            self._tell_of_glimpse(list(compress(path, sighted))[-1])
        if self.steps or plan.first:
            self._tell(made)
        drag(play, scene, mover, dragged)
        for step, attacker in (*self.attacks.values(), *chances):
            entering = movement.threats.is_entering(attacker, path[step], path[step + 1])
            provoke(play, play.token(plan.token), trail, step, attacker, entering=entering)
        cross_hazards(play, scene, mover, path, flying, own_turn=movement.own_turn)
        for zone in self.traps_passed.values():
            play.tell(f"{mover.name} crosses the trap {_with_note(zone)}", mover, zone)
        if self.traps:
            self._tell_of_traps(made)
        elif self.halt:
            self._tell_halt(path[-1])

    def _trail(self, made: Plan, dragged: dict[int, list[Position]]) -> Trail:
        """Record each place on the route, so that the move can be interrupted there later."""
        mover, footfalls = self.mover, []
        met, odd, flying = mover.turn.hazards_met, mover.turn.odd_diagonal, mover.flying
        for index, (at, cost) in enumerate(zip(made.path, made.running, strict=True)):
            if index:
                step = self.steps[index - 1]
                odd, flying = step.odd_diagonal, step.flying
                zones = self.movement.hazards.met(step.start, at, flying=step.flying)
                met = tuple(dict.fromkeys([*met, *(zone.id for zone in zones)]))
            held = tuple((key, places[index]) for key, places in dragged.items())
            footfalls.append(TrailPoint(at, cost, odd, flying, held, met))
        return Trail(
            id=self.play.new_id(),
            turn_number=mover.turn_number,
            charged=self.movement.allowance is None,
            footfalls=tuple(footfalls),
        )

    def _pay(self, trail: Trail) -> None:
        turn, last = self.mover.turn, self.steps[-1]
        needed = turn.foot_steps_needed
        for step in self.steps:
            on_foot = step.price.mode is Mode.WALK and not step.price.climbed
            on_foot &= not step.flags & (SquareFlag.STEEP | SquareFlag.ABOVE | SquareFlag.BELOW)
            on_foot &= self.movement.pace.walks_on_water or not step.flags & SquareFlag.WATER
            needed = max(0, needed - 1) if on_foot else RUN_UP_STEPS
        self.play.update_token(self.mover, trail=trail)
        run_up = 0 if self.movement.pace.crawling else turn.run_up + len(self.steps)
        self.play.update_turn(self.mover, run_up=run_up, foot_steps_needed=needed)
        if trail.charged:
            self.play.update_turn(self.mover, spent=last.spent, odd_diagonal=last.odd_diagonal)

    def _tell(self, made: Plan) -> None:
        play, allowance = self.play, self.plan.order.allowance
        mover = play.token(self.mover)
        riders = play.scene_for(mover).riders_of(mover)
        if allowance is not None:
            left = f"An extra move, of up to {format_feet(allowance)}."
        elif is_exploring(play):
            left = left_text(play, mover)
        else:
            mode = self.steps[-1].price.mode if self.steps else None
            left = f"{left_line(play.scene_for(mover), mover, mode)}."
        end = made.path[-1]
        play.emit(
            Moved(
                tokens=(mover.id, *(rider.id for rider in riders)),
                name=with_riders(mover, riders),
                how=MoveKind.WALK,
                path=made.path,
                running=made.running,
                items=self._items_to_tell(made),
                left=left,
                width=mover.size.width,
                above_ground=end.z - self.movement.floor(end),
            )
        )

    def _items_to_tell(self, made: Plan) -> tuple[Item, ...]:
        """Return the lines of the price. In public they name only what the table sees."""
        play, plan = self.play, self.plan
        named = named_in(made.movement, made.steps)
        if play.table_sees(*named) or not play.table_sees(Passing(self.mover.id, made.path)):
            return made.items
        seen = movement_for(play, play.scene_for(self.mover), plan.token, plan.order, plan.first)
        return cost_breakdown(seen, made.steps, plan.first)

    def _tell_of_glimpse(self, last_seen: Position) -> None:
        play = self.play
        introduce(play, self.mover)
        if not play.is_seen(self.mover):
            text = f"{play.token(self.mover).name} is glimpsed, last at {last_seen.square}."
            play.tell(text, Passing(self.mover.id, [last_seen]))
            play.revealed = True

    def _tell_of_traps(self, made: Plan) -> None:
        play, plan, mover = self.play, self.plan, self.mover
        allowance = plan.order.allowance
        rest = [str(step.end.square) for step in plan.steps[len(self.steps) :]]
        rest = rest if len(rest) <= limits.ROUTE_PARTS else rest[-1:]
        event = StoppedOnTrap(
            tokens=(plan.token.id,),
            name=plan.token.name,
            at=made.path[-1],
            zones=tuple(zone.id for zone in self.traps),
            rest=" ".join(rest),
            pings=tuple(dm for dm in play.encounter.header.dms if dm != play.actor.id),
            crawling=plan.order.mode == "crawl",
            with_party=plan.order.with_party,
            allowance=None if allowance is None else max(1, math.ceil(allowance - made.feet)),
            disengaged=allowance is not None and plan.order.disengage,
        )
        # When a DM's own creature treads on one, the table need not learn of it.
        is_the_dms = play.is_dm and not is_ours(play.encounter, mover)
        play.emit(event, *(self.traps if is_the_dms else ()))
        for zone in self.traps:
            play.tell(f"{mover.name} is on the trap {_with_note(zone)}", mover, zone)

    def _tell_halt(self, at: Position) -> None:
        play, mover = self.play, self.mover
        dms = [dm for dm in play.encounter.header.dms if dm != play.actor.id]
        text = f"{self.name} stops at {at.square}: {self.halt}."
        if self.reason and play.is_dm and not is_ours(play.encounter, mover):
            # When a DM's own creature stops short, the table need not learn that there was a cause.
            play.tell_dm(text, mover)
        else:
            called = dms if self.needs_a_dm else []
            text += f" {users(called)}: /log shows you what it is." if called else ""
            play.tell(text, mover, pings=called, shows_map=True)
        if self.reason:
            ahead = self.plan.steps[len(self.steps)].end.square
            play.tell_dm(f"{mover.name} was stopped before {ahead}: {self.reason}.", mover)
