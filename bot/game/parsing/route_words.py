"""Splits a typed route into words, and says what each is: the lexer of the route grammar.

What a word is depends on the map, since a token may be called anything. In order, it is tried as a
name of several words, a square, an amount, a direction, an English word, and a token's name.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.game.describe import titled
from bot.game.errors import Reading, RefusedError, UnclearError, reading_part
from bot.game.matching import match_key, singulars, words_of
from bot.game.parsing import route_vocabulary as vocabulary
from bot.game.parsing.choices import ambiguous
from bot.game.parsing.directions import Step, direction_at, step_name
from bot.game.parsing.numbers import NUMBER_WORDS
from bot.game.parsing.route_slips import unknown_word
from bot.game.parsing.route_vocabulary import GOAL_KINDS, KIND_OF, SYNTAX, UNIT, Kind
from bot.game.parsing.sides import side_named
from bot.game.parsing.squares import find_square, loose_square
from bot.game.parsing.tokens import (
    exactly,
    find_place,
    matching,
    token_reading,
)
from bot.game.phrases import counted, quoted
from bot.game.state.encounter import Token
from bot.game.visibility.known import Known
from bot.rules.grid.square import Square, parse_square

_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # from East Asian keyboards
_NO_SQUARE = Square(-1, -1)
_LONGEST_NAME = 8  # words
_LETTER = r"[^\s!-/:-@\[-`{-~\u00a1-\u00bf\u2000-\u2bff\u3000-\u3002\ufe0f\U0001f000-\U0001faff]"
_WORD = re.compile(rf"[?#](?=[0-9])[0-9]+|{_LETTER}+(?:['’](?=[^\W\d]){_LETTER}+)*")
_SEPARATOR = re.compile(r"[,;>→&+\n]|\.(?![0-9])")
_UNREADABLE = re.compile(r"/(?=\s*[^\W\d]{1,2}[0-9])|(?<!\w)[-−.](?=[0-9])|[*×<]")
_GLUED_SQUARE = re.compile(r"(?i)[a-z]{1,3}[0-9]{1,4}(?=(?:[a-z][0-9]+)*(?![^\W_]))")
_NUMBER_WORD = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
_SPACED_SQUARE = re.compile(
    rf"(?i)(?:col(?:umn)?\s+)?([a-z]{{1,2}})(?:\s*[-–—_.,:]\s*|\s+)(?:row\s+)?"
    rf"([0-9]{{1,4}}|{_NUMBER_WORD})(?![^\W_]|[.,]5)"
)
_NUMBER = re.compile(
    rf"(?i)(?:for\s+)?(?:(?P<digits>[0-9]+(?:\.[0-9]+|,5(?=\s*m))?)"
    rf"|(?P<word>{_NUMBER_WORD})(?:(?<=ty)[\s-]?(?P<ones>{_NUMBER_WORD}))?\b"
    r"|an?(?=\s+(?:square|step|space|tile|block)\b(?!\s+(?:next|beside|near|adj|behind|within))))"
)
_STARTS_A_DIRECTION = re.compile(r"(?i)nort?|sout?|eas|wes|lef|righ?|dow")
_TIMES = re.compile(r"(?i)[x×*]\s*([0-9]{1,3})(?![^\W_])")
_REPEATED = re.compile(r"(?i)([nsew])\1+")
_LABEL_NUMBER = re.compile(r"\s+[0-9]+(?![^\W_])")
_SPACES = re.compile(r"\s*")


@dataclass(frozen=True)
class Word:
    """One word or phrase of a route. Which of the later fields are set depends on its kind."""

    kind: Kind
    start: int
    end: int
    square: Square = _NO_SQUARE
    tokens: tuple[Token, ...] = ()  # all that a name could mean
    is_group: bool = False  # the name is a plural or a side
    step: Step = (0, 0, 0)
    number: float = 1
    unit: str = ""
    phrase: str = ""


def split_route(view: Known, text: str) -> list[Word]:
    """Returns the words of a route. Refuses, or asks about, the first that cannot be read."""
    return list(_Lexer(view, text).read())


def leading_name(view: Known, text: str) -> Word | None:
    """Returns the name that `text` starts with, if it does. Words such as "move" are skipped."""
    with suppress(RefusedError):
        words = _Lexer(view, text).read()
        first = next((word for word in words if word.kind not in (Kind.FILLER, Kind.VIA)), None)
        if first and first.kind is Kind.NAME:
            return first
    return None


class _Lexer:
    def __init__(self, view: Known, text: str) -> None:
        self.view, self.tokens = view, list(view.tokens.values())
        self.text = text.translate(_FULL_WIDTH)
        self.words: list[Word] = []

    def read(self) -> Iterator[Word]:
        text, at = self.text, 0
        while at < len(text):
            if times := self._times(at):
                word = times
            elif _UNREADABLE.match(text, at):
                raise RefusedError(f"I cannot read {quoted(text[at:])} in that route. {SYNTAX}")
            elif _SEPARATOR.match(text, at):
                word = Word(Kind.THEN, at, at + 1)
            elif _WORD.match(text, at) or direction_at(text, at):
                word = self._word_at(at)
            else:
                at += 1
                continue
            self.words.append(word)
            at = word.end
            yield word

    def _word_at(self, start: int) -> Word:
        ends = [word.end() for word in _WORD.finditer(self.text, start)][:_LONGEST_NAME]
        if not _WORD.match(self.text, start):
            ends = [start + 1]  # an arrow
        word = (
            self._long_name(start, ends)
            or self._square(start)
            or self._amount(start, ends)
            or self._direction(start, ends)
            or self._spaced_label(start, ends[0])
            or self._english(start, ends)
            or self._name(start, ends)
            or self._repeated(start, ends[0])
        )
        if word:
            return word
        text = self.text
        if re.match(r"(?i)row\b", text[start:]):  # row 4 column D
            return Word(Kind.SQUARE, start, len(text), find_square(self.view, text[start:]))
        if (square := loose_square(text)) and self.words and self.view.ground.holds(square):
            message = f"I cannot read {quoted(text)} as a route. Did you mean {square}?"
            raise UnclearError(message, text, [Reading(str(square), str(square))])  # `6 h`
        number = self._ends_in_stray_number(ends[0])
        with reading_part(text, start, len(text)):
            raise unknown_word(self.view, text[start : ends[0]], number[0] if number else "")

    def _times(self, start: int) -> Word | None:
        """Reads the `x3` of `north x3`. Asks if the map has a square X3."""
        found = _TIMES.match(self.text, start)
        if not found:
            return None
        follows = bool(self.words) and self.words[-1].kind is Kind.DIRECTION
        if not (follows or direction_at(self.text, self._after_spaces(found.end()))):
            return None
        square = parse_square(found[0])
        if square and self.view.ground.holds(square):
            if found[0] == str(square) or not follows:
                return None
            times = Reading(counted(int(found[1]), "square"), f"{found[1]} squares")
            with reading_part(self.text, *found.span()):
                raise ambiguous(found[0], [times, Reading(f"Then square {square}", str(square))])
        if (square and exactly(self.tokens, found[0])) or not (square or follows):
            return None
        return Word(Kind.AMOUNT, *found.span(), number=int(found[1]), unit="squares")

    def _repeated(self, start: int, end: int) -> Word | None:
        """Reads `nnn` as three squares north."""
        found = _REPEATED.fullmatch(self.text, start, end)
        if not (found and (direction := direction_at(found[1]))):
            return None
        return Word(Kind.STRIDE, start, end, step=direction[0], number=end - start, unit="squares")

    def _spaced_label(self, start: int, end: int) -> Word | None:
        """Reads the `go 1` of `next to go 1` as GO1, although "go" is an English word."""
        number = _LABEL_NUMBER.match(self.text, end)
        if not (number and self.words) or self._is_measure(number.end()):
            return None
        last, has_a_goal = self.words[-1], any(word.kind in GOAL_KINDS for word in self.words)
        takes_a_name = last.kind is Kind.TO or last.phrase in vocabulary.ATTACK_WORDS or has_a_goal
        typed = match_key(self.text[start : number.end()])
        named = tuple(token for token in self.tokens if match_key(token.label) == typed)
        is_a_name = named and (takes_a_name or self._expects_a_name())
        return Word(Kind.NAME, start, number.end(), tokens=named) if is_a_name else None

    def _long_name(self, start: int, ends: list[int]) -> Word | None:
        """Reads a whole name of several words, whatever those words would mean on their own."""
        for last in reversed(ends[1:]):
            end = last + self.text.startswith(")", last)
            typed, is_titled = words_of(self.text[start:end]), "(" in self.text[start:end]
            named = [
                token
                for token in self.tokens
                if typed == words_of(token.name) or (is_titled and typed == words_of(titled(token)))
                if ("," in token.name or "," not in self.text[start:end])
            ]
            if named and not self._unit_at(end):
                found = exactly(named, self.text[start:end]) or named
                return Word(Kind.NAME, start, end, tokens=tuple(found))
        return None

    def _square(self, start: int) -> Word | None:
        found = _GLUED_SQUARE.match(self.text, start)
        square = parse_square(found[0]) if found else None
        if not found and (found := _SPACED_SQUARE.match(self.text, start)):
            square = self._spaced_square(found)
        if not (found and square and self.view.ground.holds(square)):
            return None
        if self.words and self.words[-1].end == start and self.words[-1].kind is Kind.AMOUNT:
            return None
        if re.search("(?i)[a-z]0", found[0]):
            with reading_part(self.text, *found.span()):
                find_place(self.view, found[0])  # asks if it looks like a label
        namesakes = [t for t in self.tokens if t.name.casefold() == found[0].casefold()]
        if namesakes and self._expects_a_name():
            readings = [
                *map(token_reading, namesakes),
                Reading(f"Square {square}", f"square {square}"),
            ]
            with reading_part(self.text, *found.span()):
                raise ambiguous(found[0], readings)
        return Word(Kind.SQUARE, *found.span(), square=square)

    def _expects_a_name(self) -> bool:
        """Returns whether the last word was one such as `next to` or `toward`."""
        kinds = (Kind.NEAR, Kind.FROM, Kind.OF, *GOAL_KINDS)
        return bool(self.words) and self.words[-1].kind in kinds

    def _spaced_square(self, found: re.Match[str]) -> Square | None:
        """Reads `d 4` and `D-4`, but not the `n 15` of `n 15 ft` or the `e 2` of `3 e 2 n`."""
        column, row = found[1].casefold(), NUMBER_WORDS.get(found[2].casefold(), found[2])
        square = parse_square(f"{column}{row}")
        direction = direction_at(column)
        after_amount = bool(self.words) and self.words[-1].kind is Kind.AMOUNT
        before_direction = direction_at(self.text, self._after_spaces(found.end()))
        if not square or not self.view.ground.holds(square) or self._unit_at(found.end()):
            return None
        if (direction and after_amount) or (len(column) > 1 and (direction or column in KIND_OF)):
            return None
        if before_direction and (column in KIND_OF or "," in found[0]):
            return None
        rivals = [token_reading(token) for token in exactly(self.tokens, found[0])]
        is_named_square = bool(self.words) and self.words[-1].kind is Kind.TO
        could_be_a_step = direction and not is_named_square and " " in found[0]
        if direction and could_be_a_step and (not direction[0][2] or before_direction):
            way = step_name(direction[0])
            rivals.append(Reading(f"{row} {way}", f"{row} {way}"))
            if before_direction:
                rivals.append(Reading(f"1 {way}, then {row}…", f"1 {way}, {row}"))
        if rivals:
            with reading_part(self.text, *found.span()):
                raise ambiguous(found[0], [Reading(f"Square {square}", str(square)), *rivals])
        return square

    def _after_spaces(self, at: int) -> int:
        spaces = _SPACES.match(self.text, at)
        return spaces.end() if spaces else at

    def _unit_at(self, at: int) -> re.Match[str] | None:
        found = UNIT.match(self.text, at)
        if not found or not self.text[at - 1].isalnum():
            return None
        runs_on = self.text[found.end() : found.end() + 1].isalnum() and found[0][-1].isalpha()
        return found if not runs_on or direction_at(self.text, found.end()) else None

    def _amount(self, start: int, ends: list[int]) -> Word | None:
        """Reads a number with its unit, and with its direction if that is joined on."""
        found = _NUMBER.match(self.text, start)
        if not found or (
            exactly(self.tokens, self.text[start : ends[0]]) and not self._is_measure(found.end())
        ):
            return None
        number = float(found["digits"].replace(",", ".")) if found["digits"] else 1
        if found["word"]:
            number = sum(NUMBER_WORDS[w.casefold()] for w in found.group("word", "ones") if w)
        # In `3se` the s is part of the direction, and `3m` alone is a square typed backwards.
        unit = None if direction_at(self.text, found.end()) else self._unit_at(found.end())
        end = unit.end() if unit else found.end()
        word = Word(Kind.AMOUNT, start, end, number=number, unit=(unit and unit.lastgroup) or "")
        if direction := direction_at(self.text, end):
            return replace(word, kind=Kind.STRIDE, step=direction[0], end=direction[1])
        if re.match(r"(?i)x\s", self.text[end:]):
            return replace(word, unit="squares", end=end + 1)
        return None if self.text[end : end + 1].isalpha() else word

    def _is_measure(self, at: int) -> bool:
        return bool(self._unit_at(at) or direction_at(self.text, self._after_spaces(at)))

    def _direction(self, start: int, ends: list[int]) -> Word | None:
        found = direction_at(self.text, start)
        if not found or self._phrase(start, ends)[1] > found[1]:
            return None
        step, end = found
        # `n3` is a square or a label, even off the map. `north3` is three steps.
        if self.text[end : end + 1].isdigit() and end - start <= 2 and self.text[start].isalpha():
            return None
        namesakes = exactly(self.tokens, self.text[start:end])
        return Word(Kind.DIRECTION, start, end, step=step, tokens=tuple(namesakes))

    def _phrase(self, start: int, ends: list[int]) -> tuple[str, int]:
        """Returns the longest known English phrase that starts there, and its end."""
        for end in reversed(ends[: vocabulary.LONGEST_PHRASE]):
            typed = self.text[start:end]
            if not _SEPARATOR.search(typed) and (phrase := " ".join(words_of(typed))) in KIND_OF:
                return phrase, end
        return "", start

    def _english(self, start: int, ends: list[int]) -> Word | None:
        phrase, end = self._phrase(start, ends)
        if not phrase or self._is_meant_as_a_name(start, end):
            return None
        if (
            phrase == "first"
            and len(ends) > 1
            and matching(self.tokens, self.text[start : ends[1]])
        ):
            return None if self._is_plain(ends[0], ends[1]) else Word(Kind.FILLER, start, end)
        if KIND_OF[phrase] is not Kind.UNSUPPORTED:
            return Word(KIND_OF[phrase], start, end, phrase=phrase)
        typed = self.text[start:end]
        readings = [Reading(each, each) for each in vocabulary.SOUNDS_LIKE.get(phrase, ())]
        readings += map(token_reading, exactly(self.tokens, typed))
        advice = vocabulary.UNSUPPORTED_WORDS[phrase] or SYNTAX
        with reading_part(self.text, start, end):
            raise UnclearError(
                f"I cannot use {quoted(typed)} in a route. {advice}", typed, readings
            )

    def _is_meant_as_a_name(self, start: int, end: int) -> bool:
        """Returns whether an English word is a token's name, and stands where only a name fits.

        A label such as Tom's TO must also be in capitals.
        """
        typed, rest = self.text[start:end], self.text[end:]
        named = exactly(self.tokens, typed)
        is_name = any(match_key(token.name) == match_key(typed) for token in named)
        if not (is_name or (named and typed.isupper())):
            return False
        kinds = [word.kind for word in self.words if word.kind is not Kind.FILLER]
        needs_name = (Kind.NEAR, Kind.TO, Kind.VIA, Kind.FROM, Kind.OF, *GOAL_KINDS)
        if not _WORD.search(rest):
            return is_name or not self.words or not self.text.isupper() or kinds[-1:] == [Kind.NEAR]
        ends_clause = is_name or re.match(r"(?i)\s*(?:[,;>→]|then\b|to\b)", rest)
        stands_alone = is_name and _SEPARATOR.match(rest.lstrip(" -"))
        return bool(stands_alone or (kinds and kinds[-1] in needs_name and ends_clause))

    def _is_plain(self, start: int, end: int) -> bool:
        """Returns whether the word between two ends can only be part of a name."""
        between = self.text[start:end]
        word = between.strip(" -_(")
        square = parse_square(word)
        return not (
            _SEPARATOR.search(between.lstrip(".") if word.lstrip(". ").isdigit() else between)
            or (match_key(word) in KIND_OF and match_key(word) != "no")
            or ((direction := direction_at(word.lstrip("0123456789"))) and direction[1])
            or (square and self.view.ground.holds(square))
            or self._unit_at(end)
        )

    def _name(self, start: int, ends: list[int]) -> Word | None:
        """Reads the longest run of words that names a token or a group, or is short for one."""
        count = 1
        while count < len(ends) and self._is_plain(ends[count - 1], ends[count]):
            count += 1
        for end in reversed(ends[:count]):
            typed = self.text[start:end]
            found, side = matching(self.tokens, typed), side_named(typed, self.view.sides)
            exact = exactly(self.tokens, typed)
            if not exact and _STARTS_A_DIRECTION.fullmatch(typed) and not self._expects_a_name():
                return None  # `nort` is as much north as Norton
            members = tuple(token for token in self.tokens if token.side == side)
            if members and not found:
                return Word(Kind.NAME, start, end, tokens=members, is_group=True)
            if found and not self._ends_in_stray_number(end):
                last = (singulars(typed) or [""])[0].split()[-1:]
                is_plural = not exact and any(set(last) & {*words_of(t.name)} for t in found)
                return Word(Kind.NAME, start, end, tokens=tuple(found), is_group=is_plural)
        return None

    def _ends_in_stray_number(self, end: int) -> re.Match[str] | None:
        """Finds the 7 of `Goblin 7`, when there is no such goblin."""
        return re.compile(r"\s*#?[0-9]+(?=\W*$|\s*[,;]|\s+then\b)").match(self.text, end)
