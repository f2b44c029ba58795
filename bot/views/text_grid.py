"""The squares of the text map: one character each, and what each character means."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import chain, cycle, islice
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np

from bot.game.state.encounter import Token
from bot.rules.grid.ground import Door, Mask, Segments, Terrain
from bot.rules.grid.square import Square
from bot.rules.model.creature import PARTY
from bot.rules.model.light import Brightness
from bot.views.captions import tokens_by_interest
from bot.views.crop import Crop
from bot.views.light import LIGHT_NAMES, light_areas
from bot.views.map_view import RouteOption, route_title
from bot.views.marks import stairs_shown
from bot.views.visible import TERRAIN_NAMES, Visible, door_state

CLEAR = "."
# The same as in a text map that is read, where that has the kind.
_TERRAIN = {
    Terrain.WALL: "#",
    Terrain.PIT: "_",
    Terrain.WATER: "~",
    Terrain.CLIMB: "^",
    Terrain.NARROW: ")",
    Terrain.FURNITURE: "=",
    Terrain.UNDERGROWTH: '"',
}
_LIGHT = {Brightness.BRIGHT: CLEAR, Brightness.DIM: "·", Brightness.DARK: "¬"}
_ROUGH = ":"
_ZONES = "%÷±¶£¥¢;"
_SHARED = "&"
_UNNAMED = "@"
_ALPHABET = ascii_uppercase + ascii_lowercase + digits
_ALONG = 0.01


class TextGrid:
    """The symbol of each square, and of the walls on its `west` and `north` edges."""

    def __init__(self, visible: Visible) -> None:
        self.visible = visible
        self.symbols = np.full(visible.shown.shape, CLEAR)
        self.west: dict[Square, str] = {}
        self.north: dict[Square, str] = {}
        self.letters: dict[int, str] = {}
        self.zones = [*zip(cycle(_ZONES), visible.areas, strict=False)]
        self._meanings: dict[str, list[str]] = {}
        self._add_ground()
        self._add_walls()
        self._add_marks()
        self._add_tokens()

    @property
    def key(self) -> dict[str, str]:
        """The meaning of each symbol that is in use."""
        used = {*self.symbols.flat, *self.west.values(), *self.north.values()}
        return {
            symbol: ", ".join(dict.fromkeys(meanings))
            for symbol, meanings in reversed(self._meanings.items())
            if symbol in used
        }

    def _explain(self, symbol: str, meaning: str) -> str:
        self._meanings.setdefault(symbol, []).append(meaning)
        return symbol

    def _cover(self, area: Mask, symbol: str, meaning: str) -> None:
        if area.any():
            self.symbols[area] = self._explain(symbol, meaning)

    def _put(self, x: int, y: int, symbol: str) -> None:
        crop = self.visible.crop
        if crop.holds(x, y):
            self.symbols[y - crop.top, x - crop.left] = symbol

    def _add_ground(self) -> None:
        visible = self.visible
        kinds, heights = visible.cells["kinds"], visible.cells["height"]
        for level, lit in light_areas(visible).items():
            self._cover(lit, _LIGHT[level], LIGHT_NAMES[level])
        self._cover(heights > 0, "'", "higher ground")
        self._cover(heights < 0, ",", "lower ground")
        for kind in reversed(visible.terrain):
            self._cover(kinds & kind.value != 0, _TERRAIN.get(kind, _ROUGH), TERRAIN_NAMES[kind])
        floor = kinds & (Terrain.WALL | Terrain.PIT).value == 0
        # The smaller over the larger, so that one inside another shows.
        for symbol, area in sorted(self.zones, key=lambda zone: -zone[1].squares.sum()):
            self.symbols[area.squares & floor] = symbol
        self._cover(~visible.shown, "?", "unexplored")

    def _add_walls(self) -> None:
        self._add_edges(self.visible.windows, "¦", "¨", "window")
        self._add_edges(self.visible.walls, "|", "-", "thin wall")
        for door in sorted(self.visible.doors, key=lambda door: door.segment):
            symbol = _door_symbol(door)
            if door.square is None:
                self._add_edges(np.array([door.segment]), symbol, symbol, door_state(door))
            else:
                self._put(*door.square, self._explain(symbol, door_state(door)))

    def _add_edges(self, segments: Segments, upright: str, level: str, meaning: str) -> None:
        """Mark each edge whose two squares have a segment between their middles."""
        crop = self.visible.crop
        for x1, y1, x2, y2 in segments.tolist():
            for x, y in _crossings(x1, y1, x2, y2, crop.top, crop.bottom):
                if self.visible.shows(x, y) or self.visible.shows(x - 1, y):
                    self.west[Square(x, y)] = upright
            for y, x in _crossings(y1, x1, y2, x2, crop.left, crop.right):
                if self.visible.shows(x, y) or self.visible.shows(x, y - 1):
                    self.north[Square(x, y)] = level
        self._explain(upright, meaning)
        self._explain(level, meaning)

    def _add_marks(self) -> None:
        view = self.visible.view
        for square, _ in stairs_shown(self.visible):
            self._put(*square, self._explain("≡", "stairs"))
        if (reach := self.visible.range) is not None:
            self._cover(reach.provokes, "!", "provokes")
            self._cover(reach.with_dash & ~reach.provokes, "°", "with a Dash")
            self._cover(reach.now & ~reach.provokes, "*", "in range")
            self._cover(reach.with_dash & reach.provokes, "¡", "provokes, with a Dash")
        for route, option in view.route_options:
            symbol = "°" if option is RouteOption.SAFEST else "*"
            meaning = f"{route_title(option)} route".lstrip()
            for step, place in enumerate(route.path[1:], 1):
                mark = ("×", "too far") if route.is_beyond(step) else (symbol, meaning)
                self._put(place.x, place.y, self._explain(*mark))
        for route, _ in view.route_options:
            self._put(route.path[0].x, route.path[0].y, self._explain("¤", "start"))
            for place in route.attacks:
                self._put(place.x, place.y, self._explain("!", "provokes"))

    def _add_tokens(self) -> None:
        # Letters are given out in the order of placing, so that they rarely change between maps.
        named = {token.id for token in tokens_by_interest(self.visible)[: len(_ALPHABET)]}
        self.letters = {token.id: _UNNAMED for token, _ in self.visible.tokens}
        free = set(_ALPHABET)
        for most_tries in (1, None):  # so that a second choice never takes a first
            for token, _ in self.visible.tokens:
                if token.id in named and self.letters[token.id] == _UNNAMED:
                    letters = islice(_preferred_letters(token), most_tries)
                    self.letters[token.id] = next((w for w in letters if w in free), _UNNAMED)
                    free.discard(self.letters[token.id])
        self._explain(_UNNAMED, "other tokens")
        self._explain(_SHARED, "several tokens")
        # On a shared square the living show over the dead, and the small over the big.
        holders: dict[tuple[int, int], tuple[bool, int]] = {}
        ranked = [((not t.has("dead"), -place.columns), t, place) for t, place in self._places()]
        for rank, token, place in sorted(ranked, key=lambda entry: entry[0]):
            for y in range(place.top, place.bottom):
                for x in range(place.left, place.right):
                    is_tied = holders.get((x, y)) == rank
                    self._put(x, y, _SHARED if is_tied else self.letters[token.id])
                    holders[x, y] = rank

    def _places(self) -> Iterator[tuple[Token, Crop]]:
        """Yield each token with its squares. Each rider takes one square of its mount."""
        seated: Counter[int] = Counter()
        for token, place in self.visible.tokens:
            if token.mount is None or token.mount not in self.visible.known.tokens:
                yield token, place
                continue
            row, column = divmod(seated[token.mount] % place.columns**2, place.columns)
            seated[token.mount] += 1
            yield token, Crop.at(place.left + column, place.top + row)


def _door_symbol(door: Door) -> str:
    if door.secret:
        return "$"
    if door.open:
        return "/"
    return "§" if door.locked else "+"


def _preferred_letters(token: Token) -> Iterator[str]:
    """Yield the letters to try for a token: capitals for the party, else its number first."""
    plain = unicodedata.normalize("NFKD", token.name)
    if token.side == PARTY:
        return chain(plain.upper(), _ALPHABET)
    number = plain[-1:] if plain[-1:].isdigit() else ""
    return chain(number, plain.lower(), ascii_lowercase, digits, _ALPHABET)


def _crossings(
    x1: float, y1: float, x2: float, y2: float, first: int, beyond: int
) -> Iterator[tuple[int, int]]:
    """Yield (edge between columns, row) wherever a segment crosses the middle of a row."""
    if abs(y2 - y1) < _ALONG:
        return
    low, high = sorted((y1, y2))
    for row in range(max(first, int(low)), min(beyond, int(high) + 1)):
        if low <= row + 0.5 <= high:
            yield int(x1 + (x2 - x1) * (row + 0.5 - y1) / (y2 - y1) + 0.5013), row
