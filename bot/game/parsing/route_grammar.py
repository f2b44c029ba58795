"""The grammar of routes: `G7`, `C3 then 2 north`, `next to the goblin`, `away from the ogre`.

`route_words` says what each word is. Here the words that carry no meaning are dropped, and the rest
are parsed into clauses: a list of legs, or one goal.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple, NoReturn

import lark

from bot.game.errors import Reading, RefusedError, UnclearError, reading_part
from bot.game.parsing.choices import ambiguous
from bot.game.parsing.directions import DIRECTION_NAMES
from bot.game.parsing.route_vocabulary import BY_WAY_OF, GOAL_KINDS, SYNTAX, Kind
from bot.game.parsing.route_words import Word, split_route
from bot.game.parsing.squares import loose_square
from bot.game.parsing.tokens import matching, token_reading
from bot.game.phrases import listed, quoted
from bot.game.visibility.known import Known

# In `north 2 east 3` the parser shifts, so a number goes with the direction before it.
_GRAMMAR = """
start: goal | leg (_THEN? leg)*

?leg: (SQUARE | NAME)                                  -> place
    | NEAR (SQUARE | NAME)                             -> beside
    | FROM SQUARE                                      -> origin
    | (STRIDE | AMOUNT DIRECTION | DIRECTION AMOUNT?)  -> stride
    | (STRIDE | AMOUNT? DIRECTION) (OF | FROM) _place  -> offset

goal: AMOUNT? (TOWARD | AWAY (FROM | OF)?) _places
    | (TOWARD | AWAY (FROM | OF)?) _places AMOUNT
    | AMOUNT? AWAY | AWAY AMOUNT ((FROM | OF) _places)?
    | WITHIN AMOUNT? (OF | FROM)? _place
    | AMOUNT (OF | FROM) _place
    | (BEHIND | FLANK) OF? _place
    | COVER ((FROM | OF) _places)?

_places: _place (_THEN _place)*
_place: SQUARE | NAME

%declare SQUARE NAME AMOUNT DIRECTION STRIDE _THEN NEAR OF FROM
%declare TOWARD AWAY WITHIN BEHIND FLANK COVER
"""
_GOAL_SYNTAX = (
    "A goal is a whole route on its own: toward Ogre, away from Ogre, within 30 ft of Ogre, "
    "behind Ogre, flank Ogre or cover from Ogre."
)
_DROPPED = (Kind.FILLER, Kind.TO, Kind.VIA, Kind.OPTION, Kind.NEAREST)


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr")


class Clause(NamedTuple):
    """One leg or goal as it was parsed: the name of its grammar rule, and its words."""

    rule: str
    words: list[Word]

    def word(self, *kinds: Kind) -> Word | None:
        return next((word for word in self.words if word.kind in kinds), None)

    @property
    def amount(self) -> Word | None:
        return self.word(Kind.AMOUNT, Kind.STRIDE)

    @property
    def direction(self) -> Word | None:
        return self.word(Kind.DIRECTION, Kind.STRIDE)


class TypedRoute:
    """The text of one route, and its words."""

    def __init__(self, view: Known, text: str) -> None:
        self.view, self.text, self.words = view, text, split_route(view, text)

    def clauses(self) -> list[Clause]:
        """Returns the route's clauses, or refuses words that make no route."""
        return self._in_walking_order(self._parse(self._meaningful_words()))

    def _in_walking_order(self, clauses: list[Clause]) -> list[Clause]:
        """Puts the destination of `F6 via H6` last. `H6 via G6 to F6` is in order already."""
        via = next((word for word in self.words if word.phrase in BY_WAY_OF), None)
        if via is None or any(w.kind is Kind.TO and w.start > via.start for w in self.words):
            return clauses
        before = [clause for clause in clauses if clause.words[0].start < via.start]
        if not before or before[-1].rule == "origin":
            return clauses
        if any(clause.rule == "stride" for clause in clauses[len(before) - 1 :]):
            raise RefusedError("Give the parts of that route in the order in which to walk them.")
        return [*before[:-1], *clauses[len(before) :], before[-1]]

    def before(self, word: Word) -> Word | None:
        """Returns the word before this one, skipping filler."""
        earlier = [w for w in self.words if w.end <= word.start and w.kind is not Kind.FILLER]
        return earlier[-1] if earlier else None

    def typed(self, *words: Word) -> str:
        """Returns the text from the first of these words to the last."""
        return self.text[words[0].start : words[-1].end]

    def ask(
        self, words: Sequence[Word], readings: Sequence[Reading], message: str = ""
    ) -> NoReturn:
        """Raises a question about these words, whose readings take their place in the route."""
        typed = self.typed(*words)
        with reading_part(self.text, words[0].start, words[-1].end):
            raise UnclearError(message, typed, readings) if message else ambiguous(typed, readings)

    def _meaningful_words(self) -> list[Word]:
        """Returns the words without filler, and without separators that separate nothing."""
        kept: list[Word] = []
        for index, word in enumerate(self.words):
            if word.kind in _DROPPED or self._is_only_a_heading(index, kept):
                continue
            if word.kind is Kind.TOWARD and self._is_before_a_direction(index):
                continue
            if word.kind is not Kind.THEN or (kept and kept[-1].kind is not Kind.THEN):
                kept.append(word)
        return kept[:-1] if kept and kept[-1].kind is Kind.THEN else kept

    def _is_before_a_direction(self, index: int) -> bool:
        """Returns whether this is the "toward" of `toward the north`, not of `toward West`."""
        after = [word for word in self.words[index + 1 :] if word.kind is not Kind.FILLER]
        return bool(after) and after[0].kind is Kind.DIRECTION and not after[0].tokens

    def _is_only_a_heading(self, index: int, before: Sequence[Word]) -> bool:
        """Returns whether a direction is no step, as in `up to the ogre` or `right behind it`."""
        if self.words[index].kind is not Kind.DIRECTION:
            return False
        if (before and before[-1].kind is Kind.AMOUNT) or self._names_a_token(index):
            return False
        after = [
            Kind.NAME if self._names_a_token(later) else word.kind
            for later, word in enumerate(self.words)
            if later > index and word.kind is not Kind.FILLER
        ]
        return after[:1] in ([Kind.NEAR], *([kind] for kind in GOAL_KINDS)) or (
            after[:1] == [Kind.TO] and after[1:2] not in ([], [Kind.DIRECTION])
        )

    def _names_a_token(self, index: int) -> bool:
        """Returns whether a direction is a token's name, and follows a word such as `behind`."""
        word = self.words[index]
        before = [each.kind for each in self.words[:index] if each.kind is not Kind.FILLER]
        if word.kind is Kind.DIRECTION and word.tokens and before[-1:] == [Kind.TO]:
            # `up to west` and `go to West` mean the token, and `2 to the west` does not.
            is_as_written = any(self.typed(word) == token.name for token in word.tokens)
            is_direct = self.words[index - 1].kind is Kind.TO and Kind.AMOUNT not in before[-2:]
            return is_direct and (is_as_written or before[-2:-1] == [Kind.DIRECTION])
        needs_name = (Kind.NEAR, Kind.OF, Kind.FROM, Kind.BEHIND, Kind.FLANK, Kind.TOWARD)
        return bool(self.words[index].tokens and before and before[-1] in needs_name)

    def _parse(self, words: list[Word]) -> list[Clause]:
        words = [
            replace(w, kind=Kind.NAME) if self._names_a_token(self.words.index(w)) else w
            for w in words
        ]
        parser = _parser().parse_interactive()
        try:
            for index, word in enumerate(words):
                terminal = "_THEN" if word.kind is Kind.THEN else word.kind.name
                parser.feed_token(lark.Token(terminal, str(index)))
            tree = parser.feed_eof()  # type: ignore[no-untyped-call]
        except lark.UnexpectedToken:
            raise self._ungrammatical(words) from None
        return [
            Clause(clause.data, [words[int(index)] for index in clause.children])
            for clause in tree.children
        ]

    def _ungrammatical(self, words: Sequence[Word]) -> RefusedError:
        """Returns the refusal of known words that make no route, with what may be missing."""
        text, kinds = self.text, [word.kind for word in words]
        problem, readings = f"I cannot read {quoted(text)} as a route.", []
        if any(kind in GOAL_KINDS for kind in kinds):
            return RefusedError(f"{problem} {_GOAL_SYNTAX}")
        if not words:
            problem = "That does not say where to go." if text.strip() else "That route is empty."
        if not words or kinds == [Kind.AMOUNT]:
            readings = [token_reading(t) for t in matching(self.view.tokens.values(), text)]
        if (square := loose_square(text)) and self.view.ground.holds(square):
            readings.append(Reading(str(square), str(square)))
        elif sorted(kinds) == [Kind.AMOUNT, Kind.SQUARE] and any(word.unit for word in words):
            named = str(words[kinds.index(Kind.SQUARE)].square)  # `H5 (15 ft)`
            readings.append(Reading(named, named))
        advice = (
            f"Did you mean {listed((r.label for r in readings), 'or')}?" if readings else SYNTAX
        )
        if kinds == [Kind.AMOUNT] and not readings:
            amount = self.typed(*words)
            problem, advice = f"Which way is {quoted(amount)}?", "Give a direction with it."
            before, after = text[: words[0].end], text[words[0].end :]
            ways = DIRECTION_NAMES.values()
            readings = [Reading(way.capitalize(), f"{before} {way}{after}") for way in ways]
        return UnclearError(f"{problem} {advice}", text, readings)
