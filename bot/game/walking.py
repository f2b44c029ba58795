"""Carrying a plan out. Only here does a move meet the truth, and it stops short of a surprise."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from bot.game import actions, fog
from bot.game.aftermath import cross_hazards, provoke, relocate
from bot.game.describe import left_line, users
from bot.game.doors import door_name, swing
from bot.game.encounter import Footfall, Token, Trail
from bot.game.events import Moved
from bot.game.plan import Plan
from bot.game.planning import course_for
from bot.game.play import Play
from bot.game.refusal import listed
from bot.rules.course import Course, Obstacle, Step
from bot.rules.creature import Creature, Mode
from bot.rules.dragging import dragged_paths
from bot.rules.reach import Threats
from bot.rules.square import TOLERANCE, Position, format_feet

# A very long walk under fog looks round only this many times.
_MOST_LOOKS = 60


def walk(play: Play, plan: Plan) -> None:
    play.adopt(plan.prepared)
    walker = _Walker(play, plan)
    walker.go()
    walker.record()


class _Walker:
    def __init__(self, play: Play, plan: Plan) -> None:
        self.play, self.plan = play, plan
        self.mover = play.token(plan.mover)
        self.seen = play.is_seen(self.mover)
        self.steps: list[Step] = []
        self.attacks: dict[int, tuple[int, Creature]] = {}
        self.halt = self.reason = ""  # what the table is told of a stop, and what the DM is
        self.course = self._true_course()
        self.watch = _Watch(play, self.mover, len(plan.steps))

    def _true_course(self) -> Course:
        play, plan = self.play, self.plan
        scene = play.views.in_the_open if self.seen else play.views.truth
        if scene is plan.course.scene:
            return plan.course
        return course_for(play, scene, plan.token, plan.order, plan.first)

    def go(self) -> None:
        plan = self.plan
        for index, planned in enumerate(plan.steps):
            if index in plan.openings and not self._open_doors(index):
                return
            step = self._true_step(planned)
            if step is None or self._meets_a_secret(step):
                self.halt = "something unseen is in the way"
                self.play.revealed = True
                return
            self.steps.append(step)
            for attacker in self.course.threats.provoked(step.start, step.end, flying=step.flying):
                self.attacks.setdefault(attacker.id, (index, attacker))
            if self.watch.sees_an_enemy(step.end, index) and step.end != plan.path[-1]:
                self.halt = "an enemy comes into view"
                return

    def _open_doors(self, index: int) -> bool:
        play, at = self.play, self.plan.steps[index].start
        for door in (play.encounter.doors[each.id] for each in self.plan.openings[index]):
            if door.locked:
                self.halt, play.revealed = f"{door_name(door)} is locked", True
                return False
            if not play.encounter.doors[door.id].open:
                swing(play, door, open=True)
                play.tell(f"{self.plan.token.name} opens {door_name(door)}.", self.mover)
        self.course = self._true_course()
        if self.watch.sees_an_enemy(at, None):
            self.halt = "an enemy comes into view"
        return not self.halt

    def _true_step(self, planned: Step) -> Step | None:
        """The step as it really is, unless that is worse than it was thought to be."""
        course, thought = self.course, self.plan.course
        if course is thought:
            return planned
        last = self.steps[-1] if self.steps else course
        step = course.step(planned.start, planned.end, planned.gait, last.spent, last.odd_diagonal)
        end = planned.end
        if isinstance(step, Obstacle) or course.floor(end) != thought.floor(end):
            self.reason = "the ground there is not as the party thought"
            return None
        zones = course.hazards.met(step.start, end, flying=step.flying)
        unknown = [zone.name for zone in zones if zone not in thought.scene.all_zones]
        body = course.body(end)
        unknown += [
            other.creature.name
            for other in course.footings(step.gait).occupants
            if other.creature.id not in thought.scene.creatures and body.overlaps(other.body)
        ]
        dearer = step.price.feet > planned.price.feet + TOLERANCE
        worse = planned.affordable > step.affordable or step.obstacle not in (
            None,
            planned.obstacle,
        )
        if unknown or dearer or worse:
            self.reason = (
                f"{listed(unknown)} is there" if unknown else "it costs more than it seemed to"
            )
            return None
        return step

    def _meets_a_secret(self, step: Step) -> bool:
        """A hidden token or zone on the next square, or a hidden source of its fear."""
        play, truth, open_scene = self.play, self.play.views.truth, self.course.scene
        if not self.seen or (
            len(truth.creatures) == len(open_scene.creatures)
            and len(truth.zones) == len(open_scene.zones)
        ):
            return False
        start, body = self.course.body(self.plan.path[0]), self.course.body(step.end)
        # A DM's own creature knows where its hidden friends are, and may pass them.
        passes = play.is_dm and self.mover.owner is None and step.end != self.plan.path[-1]
        met: list[str] = []
        for other in play.encounter.tokens.values():
            if other.hidden and not other.has("dead"):
                space = truth.bodies[other.id]
                bumps = body.overlaps(space) and not start.overlaps(space)
                feared = other.id in self.mover.sources_of("frightened")
                nearer = feared and truth.range_between(
                    replace(self.mover, at=step.end.square), other
                ) < truth.range_between(replace(self.mover, at=step.start.square), other)
                if nearer or (bumps and not (passes and other.is_ally(self.mover))):
                    met.append(f"{other.name} ({other.label})")
        for zone in truth.zones_affecting(self.mover):
            if zone not in open_scene.all_zones:
                area = truth.space_of(zone)
                over = zone.tall == 0 and (step.flying or step.end.z != self.course.floor(step.end))
                if area.touches(body) and not area.touches(start) and not over:
                    met.append(zone.name)
        if met:
            self.reason = f"the hidden {listed(met)}"
        return bool(met)

    def record(self) -> None:
        play, plan, mover, course = self.play, self.plan, self.mover, self.course
        made = dataclasses.replace(plan, course=course, steps=self.steps)
        path, scene = made.path, course.scene
        flying = [step.flying for step in self.steps]
        sighted = self.watch.sighted(course, path)
        dragged = dragged_paths(scene, mover, path)
        hidden_attacks = self._hidden_attacks()
        trail = self._trail(made, dragged)
        if self.steps:
            height = path[-1].z - course.floor(path[-1])
            relocate(play, mover, path[-1], flying=flying[-1] and height > 0)
            self._pay(trail)
            for key, places in dragged.items():
                relocate(play, play.token(key), places[-1])
        self.watch.remember()
        if self.steps or plan.first:
            self._tell(made, secret=not all(sighted))
        for key, places in dragged.items():
            if places[-1] != places[0]:
                held = play.token(key)
                play.tell(f"{held.name} is dragged to {places[-1].square}.", held, mover)
            cross_hazards(play, scene, scene.creatures[key], places, [False] * len(flying))
        for step, attacker in self.attacks.values():
            known = sighted[step] and mover.introduced and play.is_seen(attacker)
            provoke(play, play.token(plan.token), trail, step, attacker, seen=known)
        for step, attacker in hidden_attacks:
            provoke(play, play.token(plan.token), trail, step, attacker, seen=False)
        cross_hazards(play, scene, mover, path, flying)
        if self.halt:
            self._tell_halt(path[-1])

    def _hidden_attacks(self) -> list[tuple[int, Creature]]:
        truth, mover = self.play.views.truth, self.course.mover
        if len(truth.creatures) == len(self.course.scene.creatures):
            return []
        threats = Threats(truth, mover, disengaged=mover.turn.disengaged)
        found: dict[int, tuple[int, Creature]] = {}
        for index, step in enumerate(self.steps):
            for attacker in threats.provoked(step.start, step.end, flying=step.flying):
                if attacker.id not in self.course.scene.creatures:
                    found.setdefault(attacker.id, (index, attacker))
        return list(found.values())

    def _trail(self, made: Plan, dragged: dict[int, list[Position]]) -> Trail:
        mover, footfalls = self.mover, []
        met, odd, flying = mover.turn.hazards_met, mover.turn.odd_diagonal, mover.flying
        for index, (at, cost) in enumerate(zip(made.path, made.running, strict=True)):
            if index:
                step = self.steps[index - 1]
                odd, flying = step.odd_diagonal, step.flying and at.z > self.course.floor(at)
                zones = self.course.hazards.met(step.start, at, flying=step.flying)
                met = tuple(dict.fromkeys([*met, *(zone.id for zone in zones)]))
            held = tuple((key, places[index]) for key, places in dragged.items())
            footfalls.append(Footfall(at, cost, odd, flying, held, met))
        return Trail(
            id=self.play.new_id(),
            turn_number=mover.turn_number,
            charged=self.course.allowance is None,
            footfalls=tuple(footfalls),
        )

    def _pay(self, trail: Trail) -> None:
        run_up, last = self.mover.turn.run_up, self.steps[-1]
        for step in self.steps:
            on_foot = step.price.mode is Mode.WALK and not step.price.climbed
            run_up = run_up + 1 if on_foot and not self.course.pace.crawling else 0
        self.play.put(self.mover, trail=trail)
        self.play.put_turn(self.mover, run_up=run_up)
        if trail.charged:
            self.play.put_turn(self.mover, spent=last.spent, odd_diagonal=last.odd_diagonal)

    def _tell(self, made: Plan, *, secret: bool) -> None:
        play, allowance, mover = self.play, self.plan.order.allowance, self.play.token(self.mover)
        riders = self.course.scene.riders_of(mover)
        if allowance is not None:
            left = f"An allowance of {format_feet(allowance)}, not counted as spent."
        elif actions.is_exploring(play):
            left = actions.left_text(play, mover)
        else:
            mode = self.steps[-1].price.mode if self.steps else None
            left = f"{left_line(play.scene_for(mover), mover, mode)}."
        end = made.path[-1]
        play.emit(
            Moved(
                secret=secret,
                tokens=(mover.id, *(rider.id for rider in riders)),
                name=f"{listed(r.name for r in riders)} on {mover.name}" if riders else mover.name,
                how="moves",
                path=made.path,
                running=made.running,
                items=made.items,
                left=left,
                width=mover.size.width,
                above_ground=end.z - self.course.floor(end),
            )
        )

    def _tell_halt(self, at: Position) -> None:
        play, mover = self.play, self.mover
        dms = [dm for dm in play.encounter.header.dms if dm != play.actor.id]
        called = dms if self.reason.startswith("the hidden") else []
        text = f"{self.plan.token.name} stops at {at.square}: {self.halt}."
        text += f" {users(called)}: /log says what." if called else ""
        play.tell(text, mover, pings=called, shows_map=True)
        if self.reason:
            ahead = self.plan.steps[len(self.steps)].end.square
            play.tell(
                f"{mover.name} was stopped before {ahead}: {self.reason}.", mover, secret=True
            )


class _Watch:
    """What the party sees of a walk under fog, and what it sees along the way."""

    def __init__(self, play: Play, mover: Token, steps: int) -> None:
        self._play, self._mover = play, mover
        self._foggy = play.encounter.settings.fog == "on" and play.encounter.header.shown
        along = [mover, *play.views.truth.riders_of(mover)]
        self._eyes = [
            token for token in map(play.token, along) if fog.is_ours(play.encounter, token)
        ]
        self._every = 1 + steps // _MOST_LOOKS
        if self._foggy and self._eyes:
            self._known = set(play.views.table.tokens)
            self._explored = fog.unpack(play.encounter.fog.explored, play.encounter.ground)
            self._lookout = fog.Lookout(play.encounter)

    def sees_an_enemy(self, at: Position, step: int | None) -> bool:
        """With no `step`, a door has just opened."""
        if not (self._foggy and self._eyes) or (step or 0) % self._every:
            return False
        if step is None:
            self._lookout = fog.Lookout(self._play.encounter)
        viewer = self._eyes[-1]
        squares, tokens = self._lookout.look(viewer, self._lookout.scene.body(viewer, at))
        self._explored |= squares
        new = (token for token in tokens if token.id not in self._known)
        return any(viewer.is_enemy(token) and not token.has("dead") for token in new)

    def remember(self) -> None:
        if self._foggy and self._eyes:
            before = self._play.encounter.fog
            if (explored := fog.pack(self._explored)) != before.explored:
                self._play.change(fog=replace(before, explored=explored))
                self._play.revealed = True

    def sighted(self, course: Course, path: Sequence[Position]) -> list[bool]:
        """For each place, whether the table would see the mover there."""
        seen = self._play.is_seen(self._mover)
        in_sight = self._play.views.table.in_sight if self._foggy and not self._eyes else None
        if in_sight is None or self._mover.hidden:
            return [seen] * len(path)
        places = (bool(in_sight[fog.squares_under(course.body(at))].any()) for at in path[1:])
        return [seen, *places]
