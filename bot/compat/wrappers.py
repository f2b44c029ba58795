"""Released functions and methods that the project no longer uses, written with those it does."""

from typing import Any

from msgspec.structs import replace

from bot.game.effects import opportunity_attacks
from bot.game.parsing.areas import Region
from bot.game.permissions import roles
from bot.game.play import Play
from bot.game.state.encounter import Encounter, Token, Trail
from bot.game.visibility.audience import OnTheMap
from bot.maps.decoding import encoding_of
from bot.rules.grid.ground import Door
from bot.rules.model.creature import Creature
from bot.rules.model.zone import Zone
from bot.views.map_view import MapView, RouteMark, RouteOption, route_title

AS_A_WARNING = "as a warning, under enforce:warn"


def store(self: Play, field: str, *records: Any) -> None:
    self.save(*records)


def discard(self: Play, field: str, *keys: int) -> None:
    records = getattr(self.encounter, field)
    self.delete(*(records[key] for key in keys if key in records))


def require_dm(self: Play, deed: str) -> Encounter:
    roles.require_dm(self, deed)
    return self.encounter


def tell(self: Play, text: str, *about: Creature, secret: bool, **options: Any) -> None:
    self.tell(text, *about, **options)
    if secret:
        self.events[-1] = replace(self.events[-1], secret=True)


def tell_of_map(play: Play, patch: Region, text: str, *, secret: bool = False) -> None:
    play.tell(text, patch.squares, squares=patch.corners)
    if secret:
        play.events[-1] = replace(play.events[-1], secret=True)


def is_known(play: Play, zone: Zone) -> bool:
    return play.table_sees(zone)


def is_known_door(play: Play, door: Door) -> bool:
    return play.table_sees(OnTheMap(door))


def provoke(
    play: Play, mover: Token, trail: Trail, step: int, attacker: Creature, *, seen: bool
) -> None:
    if seen:
        opportunity_attacks.provoke(play, mover, trail, step, attacker)
    else:
        opportunity_attacks.tell_dm_of_attack(play, mover, attacker, trail.footfalls[step].at)


def wide_encoding(data: bytes) -> str | None:
    encoding = encoding_of(data)
    return encoding if encoding.startswith(("utf-16", "utf-32")) else None


SAFEST, CHEAPEST = route_title(RouteOption.SAFEST), route_title(RouteOption.CHEAPEST)


def _titled_routes(self: MapView) -> list[tuple[RouteMark, str]]:
    return [(route, route_title(option)) for route, option in self.route_options]


titled_routes = property(_titled_routes)
