"""A DM's two answers when a walk has stopped on a trap: reveal it, or let the walk go on."""

from msgspec.structs import replace

from bot.game.dm.reveal import reveal_zone
from bot.game.effects.traps import traps_under
from bot.game.errors import RefusedError
from bot.game.move.group import follow
from bot.game.move.planner import Planner, new_budget
from bot.game.move.single import (
    carry_out,
    check_may_move,
    check_place_and_turn,
    check_plan,
    plan_or_refuse,
)
from bot.game.move.spending import carrier, is_exploring
from bot.game.play import Play
from bot.game.state.encounter import Order, Token
from bot.game.visibility.fog import is_ours
from bot.rules.grid.square import Position


def reveal_traps(play: Play, keys: list[int]) -> None:
    traps = [zone for zone in play.view.zones if zone.id in keys and zone.hidden]
    if not traps:
        raise RefusedError("That trap has been revealed or removed already.")
    for zone in traps:
        reveal_zone(play, zone)
    play.revealed = True


def carry_on(play: Play, token: Token, at: Position, turn: int, rest: Order) -> None:
    """Leave the trap hidden, and walk the `rest` of the route, if there is any.

    If the token was leading a march, the party follows, and that trap stops none of them.
    """
    check_place_and_turn(token, at, turn)
    players = [user for user in play.view.runners(token) if user != play.actor.id]
    names = "".join(f" <@{user}>" for user in players)
    play.tell(f"{token.name} carries on.{names}", token, pings=players)
    if rest.to:
        play.traps_to_pass = frozenset(zone.id for zone in traps_under(play, carrier(play, token)))
        order = replace(rest, route="cheapest", open_doors=True)
        for_a_player = is_ours(play.encounter, token) and play.is_seen(token)
        planner = Planner(play, token, new_budget(play), for_a_player)
        if order.allowance is None:  # an extra move has spent its reaction already
            check_may_move(play, token, order)
        plan = plan_or_refuse(planner, order)
        check_plan(planner, plan)
        carry_out(play, plan)
        if rest.with_party and is_exploring(play):
            follow(play, token, new_budget(play), mode=rest.mode)
