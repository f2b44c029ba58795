"""Reads a typed route into the legs to take, or into a goal for the bot to work out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from bot.game import limits
from bot.game.describe import titled
from bot.game.errors import Reading, RefusedError, UnclearError, reading_part
from bot.game.matching import words_of
from bot.game.parsing.directions import step_name
from bot.game.parsing.route_grammar import Clause, TypedRoute
from bot.game.parsing.route_vocabulary import ATTACK_WORDS, GOAL_KINDS, OPTION_WORDS, SYNTAX, Kind
from bot.game.parsing.route_words import Word
from bot.game.parsing.squares import find_square
from bot.game.parsing.stairs import STAIRS, other_end, stairs_underfoot
from bot.game.parsing.strides import StrideReader, Unit
from bot.game.parsing.tokens import exactly, the_one, token_reading
from bot.game.phrases import quoted
from bot.game.state.encounter import Token
from bot.game.visibility.known import Known
from bot.rules.grid.distance import squares_apart
from bot.rules.grid.square import SQUARE_FEET, Square, parse_square
from bot.rules.pathfinding.router import Leg, Stride

_OF_A_STRIDE = (Kind.STRIDE, Kind.AMOUNT, Kind.DIRECTION)


class RoutePart(NamedTuple):
    """One leg of a route, and the text that it was read from."""

    leg: Leg
    text: str


@dataclass(frozen=True)
class Goal:
    """A place to be, which the bot has to work out. No `targets` means the enemies in sight."""

    kind: Kind  # one of GOAL_KINDS
    targets: tuple[Token | Square, ...]
    feet: int | None = None


@dataclass(frozen=True)
class Route:
    """A route as it was read: either `parts` or a `goal`."""

    parts: Sequence[RoutePart] = ()
    goal: Goal | None = None
    options: dict[str, object] = field(default_factory=dict)  # from verbs, such as "dash to D4"
    level_readings: Sequence[Reading] = ()  # what `up` or `down` may mean, if not vertical


def parse_route(view: Known, text: str, unit: Unit | None, mover: Token | None = None) -> Route:
    """Reads a route or a goal, or raises a refusal or a question. `unit` is that of a bare `5n`."""
    if len(text) > limits.ROUTE_TEXT:
        raise RefusedError(f"A route may have {limits.ROUTE_TEXT} characters. Move in parts.")
    square = parse_square(text)
    if square and view.ground.holds(square) and str(square) == text.upper():
        return Route([RoutePart(square, text)])
    if STAIRS.fullmatch(text) and not exactly(list(view.tokens.values()), text):
        return Route([RoutePart(other_end(view, text, mover), text)])
    return _Reader(view, text, unit, mover).read()


def read_route(view: Known, text: str, unit: Unit | None) -> list[RoutePart]:
    """Returns the legs of a route that is spelled out. A goal is refused."""
    route = parse_route(view, text, unit)
    if route.goal:
        raise RefusedError(f"A goal such as {quoted(text)} will not do here. {SYNTAX}")
    return list(route.parts)


def leg_text(leg: Leg, view: Known) -> str:
    """Returns text that is read back as this leg, whatever comes before or after it."""
    if isinstance(leg, Stride):
        return f"{leg.squares}sq {step_name((leg.dx, leg.dy, leg.dz))}"
    return str(leg) if isinstance(leg, Square) else titled(view.tokens[leg.id])


class _Reader:
    """Turns one typed route into a `Route`."""

    def __init__(self, view: Known, text: str, unit: Unit | None, mover: Token | None) -> None:
        self.view, self.text, self.mover = view, text, mover
        self.line = TypedRoute(view, text)
        self.words, self.strides = self.line.words, StrideReader(self.line, unit)

    def read(self) -> Route:
        self._name_by_square()
        self._check_who_moves()
        clauses = self.line.clauses()
        options = dict(OPTION_WORDS[w.phrase] for w in self.words if w.kind is Kind.OPTION)
        if len(clauses) > limits.ROUTE_PARTS:
            raise RefusedError(f"A route may have {limits.ROUTE_PARTS} parts. Move in stages.")
        if goal := self._goal(clauses):
            route = Route(goal=goal, options=options)
        else:
            for first, second in pairwise(clauses):
                self._check_is_a_second_leg(first, second)
            parts = [part for i in range(len(clauses)) if (part := self._part(clauses, i))]
            if not parts:
                raise RefusedError(f"That does not say where to go. {SYNTAX}")
            level = self.strides.level_readings()
            if level and len(parts) == 1:
                level = [*stairs_underfoot(self.view, self.mover), *level]
            self._check_is_not_said_twice(parts)
            route = Route(parts, None, options, level)
        if self.strides.unsure:
            raise self.strides.unsure
        return route

    def _check_who_moves(self) -> None:
        """Asks about `Bram to D4`, in which Bram is more likely the mover than a waypoint."""
        words = [word for word in self.words if word.kind not in (Kind.FILLER, Kind.OPTION)]
        is_commanded = bool(words) and words[0].phrase.startswith("mov")
        name, *rest = words[is_commanded:] or [Word(Kind.FILLER, 0, 0)]
        if name.kind is not Kind.NAME or not rest or all(w.kind is Kind.THEN for w in rest):
            return
        if self.mover and name.tokens == (self.mover,):
            self.words.remove(name)
            return
        # "Go to Bram" and "approach Bram" make him a place, whatever follows.
        if any(
            word.phrase not in ("", "the", "move", "please")
            for word in self.words[: self.words.index(name)]
        ):
            return
        is_sentence = rest[0].kind in (Kind.TO, Kind.NEAR, *GOAL_KINDS) or rest[0].phrase == "moves"
        if self.mover and (is_sentence or (is_commanded and rest[0].kind is not Kind.THEN)):
            token, route = self._token(name), self.text[name.end :].strip()
            readings = [
                Reading(f"Move {token.name}", route, {"token": titled(token)}),
                Reading(f"Go by way of {token.name}", f"via {titled(token)}, {route}"),
            ]
            question = f"Does {token.name} move, or does {self.mover.name} go by way of them?"
            raise UnclearError(question, self.text, readings)

    def _name_by_square(self) -> None:
        """Makes one name of `the goblin at L8`."""
        words = [word for word in self.words if word.kind not in (Kind.FILLER, Kind.TO)]
        for name, square in pairwise(words):
            there = tuple(token for token in name.tokens if token.at == square.square)
            between = self.text[name.end : square.start].split()
            if (
                name.kind is Kind.NAME
                and name in self.words
                and there
                and between
                and between[0].casefold() != "to"
            ):
                place = slice(self.words.index(name), self.words.index(square) + 1)
                self.words[place] = [replace(name, tokens=there, end=square.end)]

    def _check_is_a_second_leg(self, first: Clause, second: Clause) -> None:
        """Asks when words that would make one more leg may only describe the leg beside them."""
        start, end = first.words[-1].end, second.words[0].start
        between = [word for word in self.words if start <= word.start < end]
        is_joined = all(word.kind is not Kind.THEN for word in between)
        last, words = second.words[-1], [*first.words, *second.words]
        kinds = [word.kind for word in words]
        if is_joined and sorted(kinds) == sorted([Kind.NAME, Kind.DIRECTION]):
            name, way = sorted(words, key=lambda word: word.kind is Kind.DIRECTION)
            if len(side := self.line.typed(way)) > 2:  # "Tom's left", "the north goblin"
                token = self._token(name)
                steps = [titled(token), f"1 {side}"][:: 1 if name is words[0] else -1]
                readings = [
                    Reading(f"Next to {token.name}", titled(token)),
                    Reading(f"{side.capitalize()} of {token.name}", f"{side} of {titled(token)}"),
                    Reading("One, then the other", ", ".join(steps)),
                ]
                self.line.ask(words, readings[:: 2 if way.step[2] else 1])
        joined_by_and = [word.phrase for word in between if word.kind is Kind.THEN] == ["and"]
        if joined_by_and and first.rule == "beside" and kinds[1:] == [Kind.NAME, Kind.NAME]:
            names = [titled(self._token(word)) for word in words[1:]]
            readings = [Reading(f"Next to {name}", f"next to {name}") for name in names]
            readings.append(Reading("One, then the other", ", ".join(names)))
            self.line.ask(words, readings, "To stand next to both, give that square. Or choose:")
        attacks = any(word.phrase in ATTACK_WORDS for word in between)
        if last.kind is Kind.NAME and (attacks or (is_joined and second.rule == "beside")):
            token, stop = self._token(last), first.words[-1]
            gaps = (squares_apart(stop.square[i], 1, token.at[i], token.size.width) for i in (0, 1))
            if stop.kind is Kind.SQUARE and max(gaps) == 1:
                return  # both readings end there
            before, after = self.text[:start], self.text[last.end :]
            readings = [
                Reading(f"Stop after {self.line.typed(*first.words)}", before + after),
                Reading(f"Go on to {token.name}", f"{before}, {titled(token)}{after}"),
            ]
            raise UnclearError(f"Does the move go on to {token.name}?", self.text, readings)

    def _check_is_not_said_twice(self, parts: Sequence[RoutePart]) -> None:
        """Asks about `H5, 15 ft north` when H5 is itself 15 ft north of the mover."""
        match parts:
            case [RoutePart(Square() as square, _), RoutePart(Stride() as stride, typed)]:
                east, south = stride.dx * stride.squares, stride.dy * stride.squares
                start = Square(square.x - east, square.y - south)
                is_in_words = len(words_of(typed)[-1]) > 2 if words_of(typed) else False
                is_in_order = any(word.kind is Kind.THEN and word.phrase for word in self.words)
                if (
                    self.mover
                    and self.mover.at == start != square
                    and is_in_words
                    and not is_in_order
                ):
                    first = next(word for word in self.words if word.kind is Kind.SQUARE)
                    last = [w for w in self.words if w.kind in _OF_A_STRIDE][-1]
                    readings = [
                        Reading(f"Stop at {square}", str(square)),
                        Reading("Go on from there", f"{square} then {typed}"),
                    ]
                    question = f"{square} is {typed} from here. Does the move end there?"
                    self.line.ask([first, last], readings, question)

    def _token(self, word: Word) -> Token:
        """Returns the one token that a name means, or asks. Others come before the mover."""
        tokens = [token for token in word.tokens if token != self.mover] or list(word.tokens)
        before = self.line.before(word)
        if self.mover and before and before.kind is Kind.NEAREST:
            alive = [token for token in tokens if not token.has("dead")] or tokens
            feet = [self.view.scene.range_between(self.mover, token) for token in alive]
            tokens = [token for token, far in zip(alive, feet, strict=True) if far == min(feet)]
        with reading_part(self.text, word.start, word.end):
            return the_one(tokens, self.line.typed(word))

    def _place(self, word: Word) -> Token | Square:
        return word.square if word.kind is Kind.SQUARE else self._token(word)

    def _goal(self, clauses: Sequence[Clause]) -> Goal | None:
        clause = clauses[0]
        places = [word for word in clause.words if word.kind in (Kind.SQUARE, Kind.NAME)]
        if clause.rule == "beside" and len(clauses) == 1:
            # A token as a leg means "within reach of it", which is not beside it for a long reach.
            long_reach = self.mover and max(self.mover.reaches, default=0) > SQUARE_FEET
            if long_reach or places[0].kind is Kind.SQUARE:
                return Goal(Kind.WITHIN, (self._place(places[0]),), SQUARE_FEET)
        if clause.rule != "goal":
            return None
        keyword, amount = clause.word(*GOAL_KINDS), clause.word(Kind.AMOUNT)
        kind, feet = keyword.kind if keyword else Kind.WITHIN, None
        if amount:
            is_range = kind is Kind.WITHIN and not amount.unit and amount.number % SQUARE_FEET == 0
            amount = replace(amount, unit="feet") if is_range else amount
            feet = self.strides.squares(amount, kind.value) * SQUARE_FEET
        elif kind is Kind.WITHIN:
            if not any(word.phrase in ("reach", "melee") for word in self.words):
                raise RefusedError("Say how near, as in within 30 ft of Ogre.")
            feet = max((SQUARE_FEET, *(self.mover.reaches if self.mover else ())))
        takes_several, targets = kind in (Kind.AWAY, Kind.COVER), list[Token | Square]()
        for word in places:
            is_picked = any(each.kind is Kind.NEAREST for each in self.words)
            several = takes_several and word.is_group and not is_picked
            targets += (
                [t for t in word.tokens if t != self.mover] if several else [self._place(word)]
            )
        if len(targets) > 1 and not takes_several:
            raise RefusedError(f"Name just one to go {kind.value}.")
        return Goal(kind, tuple(targets), feet)

    def _part(self, clauses: Sequence[Clause], index: int) -> RoutePart | None:
        rule, words = clauses[index]
        last = words[-1]
        if rule == "origin":
            if index or (self.mover and self.mover.at != last.square):
                where = f"{self.mover.name} is at {self.mover.at}. " if self.mover else ""
                raise RefusedError(f"{where}A route starts there, so just say where to go.")
            return None
        leg: Leg
        if rule == "stride":
            leg = self.strides.stride(clauses, index)
        elif rule == "offset":
            leg = self._offset(clauses[index])
        elif rule == "beside" and last.kind is Kind.SQUARE:
            raise RefusedError(
                f"Give the very square to go through, not one next to {last.square}."
            )
        else:
            leg = self._place(last)
            typed = self.line.typed(last)
            is_guess = isinstance(leg, Token) and len(typed) < 3 and not exactly([leg], typed)
            if isinstance(leg, Token) and is_guess and len(clauses) > 1:
                message = f"I cannot read {quoted(typed)} in that route. Did you mean {leg.name}?"
                self.line.ask([last], [token_reading(leg)], message)
        return RoutePart(leg, self.line.typed(*words))

    def _offset(self, clause: Clause) -> Square:
        """Returns the square for `north of the ogre` or `2 left of D4`."""
        amount, way = clause.amount, clause.direction
        assert way
        if way.step[2]:
            raise RefusedError(f"Say north or south of it. For a height, use height. {SYNTAX}")
        gap = self.strides.squares(amount, step_name(way.step)) if amount else 1
        place, own = self._place(clause.words[-1]), self.mover.size.width if self.mover else 1
        corner, width = (place, 1) if isinstance(place, Square) else (place.at, place.size.width)
        start = self.mover.at if self.mover else corner

        def along(axis: int) -> int:
            if way.step[axis]:
                return corner[axis] + (width - 1 + gap if way.step[axis] > 0 else 1 - own - gap)
            return min(max(start[axis], corner[axis]), corner[axis] + width - 1)

        square = Square(along(0), along(1))
        if min(square) < 0:
            raise RefusedError(f"{quoted(self.line.typed(*clause.words))} is off the map.")
        return find_square(self.view, str(square))
