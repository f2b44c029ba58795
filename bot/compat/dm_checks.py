"""Game functions that refused anyone but a DM before the permissions table took that over.

Each is the function as it is now, behind the row of the command that calls it.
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


def _behind(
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


add_wall = _behind("wall add", walls.add_wall)
add_zone = _behind("zone add", zones.add_zone)
allow = _behind("allow", rulings.allow)
answer_attack = _behind("answer-attack", opportunity_attack.answer_attack)
change_fog = _behind("fog reveal", reveal.change_fog)
change_settings = _behind("encounter settings", settings.change_settings)
deny = _behind("deny", rulings.deny)
edit_all = _behind("token edit", edit.edit_tokens, lambda given: given["changes"])
end = _behind("encounter end", lifecycle.end)
fix = _behind("fix", corrections.fix)
force_move = _behind("move", corrections.force_move, lambda _: {"force": True})
interrupt = _behind("interrupt", corrections.interrupt)
move = _behind(
    "take-route",
    single.move,
    lambda given: {"overrules": bool(given.get("pressed") and given["pressed"].overrules)},
)
name_dm = _behind("encounter dm", seats.name_dm)
paint = _behind("terrain", terrain.paint)
place_tokens = _behind("place", place.place_tokens, lambda given: vars(given["placing"]))
previous_turn = _behind("turns back", order.previous_turn)
remove_wall = _behind("wall remove", walls.remove_wall)
reveal_hidden = _behind("reveal", reveal.reveal_hidden)
start = _behind("encounter start", lifecycle.start)
start_turns = _behind("turns start", order.start_turns)
sync = _behind("sync-confirmed", avrae.sync)
work_door = _behind(lambda given: f"door {given['action']}", doors.work_door)
