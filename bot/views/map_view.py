"""A request to show the map, which the picture and the text map both answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from bot.game.visibility.known import Known
from bot.rules.grid.ground import Mask
from bot.rules.grid.square import Feet, Position, Square
from bot.rules.model.look import Look

RouteKind = Literal["walk", "jump", "teleport", "push", "ruling"]
SAFEST, CHEAPEST = "Safest", "Cheapest"


@dataclass(frozen=True)
class RouteMark:
    """A route of top-left squares, for a creature `width` squares wide."""

    path: Sequence[Position]
    running: Sequence[Feet] = ()  # the cost so far at each place; empty if it was free
    width: int = 1
    kind: RouteKind = "walk"
    planned: bool = False  # not taken yet: the token still stands at the start
    affordable: int | None = None  # how many steps can be paid for, if not all
    attacks: Sequence[Position] = ()  # where opportunity attacks fire

    def is_beyond(self, step: int) -> bool:
        return self.affordable is not None and step > self.affordable

    @property
    def falls_short(self) -> bool:
        return self.is_beyond(len(self.path) - 1)


@dataclass(frozen=True)
class RangeMark:
    """Masks of the whole map, [y, x], of the top-left squares that a token can stop on."""

    token: int
    now: Mask
    with_dash: Mask  # only those that need the Dash
    provokes: Mask  # those of either kind that no safe route reaches


@dataclass(frozen=True)
class AreaMark:
    """The area of a cast, with those whom it catches. Several together are aims to choose from.

    If a zone covers the same squares, as after a lasting spell, the two are drawn as one.
    """

    squares: Mask  # of the whole map, [y, x]
    look: Look = "plain"
    label: str = ""
    caught: Sequence[int] = ()  # token ids
    planned: bool = False  # not cast yet


@dataclass(frozen=True)
class MapView:
    """`focus` and the marks say what must be in the crop; with none, show what matters most."""

    known: Known
    style: Literal["picture", "text"]
    focus: Sequence[Square] = ()
    routes: Sequence[RouteMark] = ()
    range: RangeMark | None = None
    whole: bool = False  # the whole map however large, as after an import
    room: int = 1200  # the most characters of a text map with its legend
    areas: Sequence[AreaMark] = ()

    @cached_property
    def titled_routes(self) -> list[tuple[RouteMark, str]]:
        """Two plans from one square are a choice, and are titled as its buttons are."""
        routes = [route for route in self.routes if route.path]
        plans = [route for route in routes if route.planned and route.running]
        if len(plans) == len(routes) == 2 and plans[0].path[0] == plans[1].path[0]:
            cheapest, safest = sorted(plans, key=lambda plan: plan.running[-1])
            return [(safest, SAFEST), (cheapest, CHEAPEST)]
        return [(route, "") for route in routes]
