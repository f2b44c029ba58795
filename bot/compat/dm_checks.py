"""Game functions that refused anyone but a DM before the permissions table took that over.

Each checks the row of the command that calls it, then runs the function as it is now.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from bot.game import lifecycle
from bot.game.actions import opportunity_attack
from bot.game.avrae import sync as avrae
from bot.game.battlemap import doors, terrain, walls, zones
from bot.game.dm import corrections, reveal, rulings, seats, settings
from bot.game.move import single
from bot.game.permissions.roles import check_permission
from bot.game.play import Play
from bot.game.tokens import edit, place
from bot.game.turns import order


def _with_permission(
    row: str | Callable[..., str],
    function: Callable[..., object],
    options: Callable[..., dict[str, object]] = dict,
) -> Callable[..., object]:
    """`options` turns the function's arguments into the command's. `row` may depend on them too."""

    @functools.wraps(function)
    def checked(play: Play, *args: object, **kwargs: object) -> object:
        given: dict[str, Any] = inspect.signature(function).bind(play, *args, **kwargs).arguments
        check_permission(play, row if isinstance(row, str) else row(given), options(given))
        return function(play, *args, **kwargs)

    return checked


add_wall = _with_permission("wall add", walls.add_wall)
add_zone = _with_permission("zone add", zones.add_zone)
allow = _with_permission("allow", rulings.allow)
answer_attack = _with_permission("answer-attack", opportunity_attack.answer_attack)
change_fog = _with_permission("fog reveal", reveal.change_fog)
change_settings = _with_permission("encounter settings", settings.change_settings)
deny = _with_permission("deny", rulings.deny)
edit_all = _with_permission("token edit", edit.edit_tokens, lambda given: given["changes"])
end = _with_permission("encounter end", lifecycle.end)
fix = _with_permission("fix", corrections.fix)
force_move = _with_permission("move", corrections.force_move, lambda _: {"force": True})
interrupt = _with_permission("interrupt", corrections.interrupt)
move = _with_permission(
    "take-route",
    single.move,
    lambda given: {"overrules": bool(given.get("pressed") and given["pressed"].overrules)},
)
name_dm = _with_permission("encounter dm", seats.name_dm)
paint = _with_permission("terrain", terrain.paint)
place_tokens = _with_permission("place", place.place_tokens, lambda given: vars(given["placing"]))
previous_turn = _with_permission("turns back", order.previous_turn)
remove_wall = _with_permission("wall remove", walls.remove_wall)
reveal_hidden = _with_permission("reveal", reveal.reveal_hidden)
start = _with_permission("encounter start", lifecycle.start)
start_turns = _with_permission("turns start", order.start_turns)
sync = _with_permission("sync-confirmed", avrae.sync)
work_door = _with_permission(lambda given: f"door {given['action']}", doors.work_door)
