"""A request to show the map, which the picture and the text map both answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Literal

from bot.game.visibility.known import Known
from bot.rules.grid.ground import Mask
from bot.rules.grid.square import Feet, Position, Square
from bot.rules.model.look import Look

RouteKind = Literal["walk", "jump", "teleport", "push", "ruling"]


class RouteOption(Enum):
    """The safest or the cheapest route, when a player may choose between the two."""

    SAFEST = auto()
    CHEAPEST = auto()


def route_title(option: RouteOption | None) -> str:
    """Return the word that is written by a route, which is empty unless it is one of two."""
    return option.name.title() if option else ""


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
        """Return whether the mover cannot pay for this step."""
        return self.affordable is not None and step > self.affordable

    @property
    def falls_short(self) -> bool:
        return self.is_beyond(len(self.path) - 1)


@dataclass(frozen=True)
class RangeMark:
    """The top-left squares that a token can stop on, as masks of the whole map."""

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
    """A map to show. `focus` and the marks must be in the crop; with none, it shows the fight."""

    known: Known
    style: Literal["picture", "text"]
    focus: Sequence[Square] = ()
    routes: Sequence[RouteMark] = ()
    range: RangeMark | None = None
    whole: bool = False  # the whole map however large, as after an import
    room: int = 1200  # the most characters of a text map with its legend
    areas: Sequence[AreaMark] = ()
    overview: bool = False  # who is up, and the whole fight if that is legible, as a turn begins

    @cached_property
    def route_options(self) -> list[tuple[RouteMark, RouteOption | None]]:
        """The routes to draw. Two plans from one square are a choice: the longer is the safer."""
        routes = [route for route in self.routes if route.path]
        plans = [route for route in routes if route.planned and route.running]
        if len(plans) == len(routes) == 2 and plans[0].path[0] == plans[1].path[0]:
            cheapest, safest = sorted(plans, key=lambda plan: plan.running[-1])
            return [(safest, RouteOption.SAFEST), (cheapest, RouteOption.CHEAPEST)]
        return [(route, None) for route in routes]
