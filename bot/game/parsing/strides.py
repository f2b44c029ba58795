"""Reads the legs of a route that are a distance and a direction, such as `15 ft north`."""

import math
import re
from collections.abc import Sequence
from typing import Literal

from bot.game.errors import Reading, RefusedError, UnclearError
from bot.game.parsing.directions import DIRECTION_NAMES, step_name
from bot.game.parsing.route_grammar import Clause, TypedRoute
from bot.game.parsing.route_vocabulary import OPTION_WORDS, UNITS, Kind
from bot.game.parsing.route_words import Word
from bot.game.parsing.squares import loose_square
from bot.game.parsing.tokens import token_reading
from bot.game.phrases import counted, listed, quoted
from bot.rules.grid.square import SQUARE_FEET
from bot.rules.pathfinding.budget import MOST_STEPS
from bot.rules.pathfinding.router import Stride

Unit = Literal["feet", "squares"]


class UnitUnknownError(RefusedError):
    """A bare multiple of five, which some players mean as feet and others as squares."""

    def __init__(self, number: int, way: str) -> None:
        squares = counted(number // SQUARE_FEET, "square")
        super().__init__(
            f"Is “{number}{' ' * (len(way) > 2)}{way}” {number} feet ({squares}) or "
            f"{number} squares? I will remember. “{number}ft {way}” and “{number}sq {way}” "
            "always work."
        )


class StrideReader:
    """Reads the strides and distances of one route. `unit` is what a bare `5n` means."""

    def __init__(self, line: TypedRoute, unit: Unit | None) -> None:
        self.line, self.view, self.text, self.unit = line, line.view, line.text, unit
        self.unsure: UnitUnknownError | None = None  # to be raised once all else has been read
        self.vertical: list[Word] = []

    def stride(self, clauses: Sequence[Clause], index: int) -> Stride:
        """Returns the stride of one clause, whose neighbours may change its meaning."""
        clause = clauses[index]
        amount, way = clause.amount, clause.direction
        assert way
        if amount is None:
            self._check_single_step(clauses, index)
        dx, dy, dz = way.step
        if dz and self._is_beside_left_or_right(clauses, index):
            dy, dz = -dz, 0
        elif dz:
            self.vertical.append(way)
        name = self.line.typed(way).lstrip("0123456789").lower()
        return Stride(dx, dy, dz, self.squares(amount, name) if amount else 1)

    def _check_single_step(self, clauses: Sequence[Clause], index: int) -> None:
        """Asks if a direction with no number could be a name, or belong with the stride before."""
        way = clauses[index].words[0]
        name = step_name(way.step)
        if way.tokens:
            step = Reading(f"One square {name}", f"1 {self.line.typed(way)}")
            self.line.ask([way], [*map(token_reading, way.tokens), step])
        if dictated := re.search(r"(?i)\bto (to) $", self.text[: way.start]):
            text = f"{self.text[: dictated.start(1)]}2 {self.text[way.start :]}"
            raise UnclearError(f"Did you mean 2 {name}?", self.text, [Reading(f"2 {name}", text)])
        before = clauses[index - 1]
        amount, first = before.amount, before.direction
        if not (index and before.rule == "stride" and amount and first):
            return
        between = self.text[before.words[-1].end : way.start].strip().casefold()
        far, one, other = self.line.typed(amount), self.line.typed(first), self.line.typed(way)
        if before.words[-1].kind is Kind.AMOUNT and not between:
            texts = [f"1 {one}, {far} {other}", f"{far} {one}, 1 {other}"]
            self.line.ask([first, way], [Reading(text, text) for text in texts])
        dx, dy = (
            first.step[0] + way.step[0],
            first.step[1] + way.step[1] - first.step[2] - way.step[2],
        )
        if between.startswith(("and", "&")) and abs(dx) == abs(dy) == 1 and amount is not first:
            texts = [f"{far} {DIRECTION_NAMES[dx, dy]}", f"{far} {one}, 1 {other}"]
            self.line.ask([before.words[0], way], [Reading(text, text) for text in texts])

    def _is_beside_left_or_right(self, clauses: Sequence[Clause], index: int) -> bool:
        """Returns whether `up` or `down` is as on a screen. `fly up` never is."""
        verb = self.line.before(clauses[index].words[0])
        if verb and OPTION_WORDS.get(verb.phrase, ("", ""))[1] in ("fly", "climb", "burrow"):
            return False
        for neighbours in (clauses[index + 1 :], clauses[:index][::-1]):
            ways = (clause.direction for clause in neighbours)
            level = next((way for way in ways if not (way and way.step[2])), None)
            if level and re.search("(?i)left|right", self.line.typed(level)):
                return True
        return False

    def squares(self, amount: Word, way: str) -> int:
        """Returns an amount as a whole number of squares."""
        number, unit, typed = amount.number, amount.unit, self.line.typed(amount)
        if not unit:
            could_be_feet = number > 0 and number % SQUARE_FEET == 0
            if could_be_feet and not self.unit:
                self.unsure = self.unsure or UnitUnknownError(int(number), way)
            unit = (self.unit or "feet") if could_be_feet else "squares"
        squares = number / UNITS[unit][1]
        if not 0 < squares <= MOST_STEPS:
            raise RefusedError(f"{quoted(typed)}: a route has from 1 to {MOST_STEPS:,} steps.")
        if not squares.is_integer():
            way = f" {step_name(amount.step)}" if amount.kind is Kind.STRIDE else ""
            near = [n for n in (math.floor(squares), math.ceil(squares)) if n]
            readings = [
                Reading(f"{counted(n, 'square')} ({n * SQUARE_FEET} ft)", f"{n}sq{way}")
                for n in near
            ]
            size = "1.5 m" if unit == "metres" else "5 ft"
            message = f"{quoted(typed)} is not a whole number of squares, of {size} each."
            self.line.ask([amount], readings, message)
        return int(squares)

    def level_readings(self) -> list[Reading]:
        """Returns the route with `4d` as D4, and with up and down as north and south."""
        readings, text = [], self.text
        for word in reversed(self.vertical):
            typed = self.line.typed(word)
            square = loose_square(typed) if word.kind is Kind.STRIDE and not word.unit else None
            if square and self.view.ground.holds(square):
                corrected = f"{self.text[: word.start]}{square}{self.text[word.end :]}"
                readings.append(Reading(str(square), corrected))
            compass = "north" if word.step[2] > 0 else "south"
            level = re.sub(r"(?i)(?:up|down|u|d)(?:wards?)?$", f" {compass} ", typed)
            text = text[: word.start] + level + text[word.end :]
        ways = dict.fromkeys("north" if w.step[2] > 0 else "south" for w in self.vertical)
        return [*readings, Reading(f"Go {listed(ways)}", text)] if ways else []
