"""Places to go without typing them out: the turn message's menu, and the suggestions for `to`."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

import msgspec
from msgspec.structs import replace

from bot.commands.core.completion import Suggestion, best
from bot.commands.core.context import Context
from bot.commands.core.registry import press
from bot.commands.movement.pad import token_to_move
from bot.commands.movement.replies import answered, preview_reply
from bot.game.ahead.queue import is_early, looking_ahead
from bot.game.describe import titled
from bot.game.errors import RefusedError
from bot.game.move.nearby import nearest_creatures
from bot.game.move.plan import AlreadyThereError, Problem
from bot.game.move.planner import Planner, new_budget
from bot.game.move.single import MoveRefusedError
from bot.game.move.why_no_route import DeadEndError
from bot.game.parsing.default_token import own_token
from bot.game.parsing.routes import read_route
from bot.game.parsing.strides import Unit, UnitUnknownError
from bot.game.parsing.tokens import exactly, still_there
from bot.game.play import Play
from bot.game.state.encounter import Order, QueuedMove, Token
from bot.game.state.offer import Offer
from bot.rules.grid.square import format_feet, parse_square
from bot.rules.model.creature import Creature
from bot.views.plans import price_tag
from bot.views.reply import Button, Reply

_SEPARATOR = " · "
_MOST_PRICED = 4  # creatures; each takes a search, and the list is asked for at every keystroke
_MOST_LISTED = 10
_GOAL_AND_NAME = re.compile(
    r"(?i)(towards?|away from|behind|flank|cover from|next to|within .{1,12} of)\b\s*(.*)"
)
_OPTIONS_THAT_PRICE = ("dash", "disengage", "mode", "height", "route", "allowance")


@press("preview-destination")
async def preview_destination(
    ctx: Context,
    tokens: list[int],
    target: int,
    away: bool,
    token: str | None = None,
    dash: bool = False,
) -> Reply:
    """Preview a choice from the menu. For an enemy who is too far, that is the way toward it."""

    def preview(play: Play) -> Reply:
        mover, name = token_to_move(play, tokens, token), titled(still_there(play.view, target))
        if away:
            return preview_reply(play, mover, Order(to=f"away from {name}"))
        try:
            return preview_reply(play, mover, Order(to=name, dash=dash))
        except MoveRefusedError as refusal:
            if not (refusal.plan and refusal.plan.problem is Problem.TOO_FAR):
                raise
            chosen = {"tokens": [mover.id], "target": target, "away": False, "dash": True}
            dashing = Button("Dash there", Offer("preview-destination", chosen, ctx.user))
            can_dash = any(each.plan.order.dash for each in refusal.alternatives)
            with suppress(RefusedError):
                closer = Order(to=f"toward {name}")
                return preview_reply(play, mover, closer, more=[dashing] * can_dash)
            raise

    return await answered(ctx.read(preview))


def without_price(route: str) -> str:
    """Cut a suggestion's label back to its route. Discord sends the label once it is edited."""
    return route.partition(_SEPARATOR)[0].strip()


async def suggest_routes(ctx: Context, typed: str) -> list[str]:
    """Price the route that is being typed, and suggest the creatures that it could name."""
    suggest = partial(_suggestions, typed=without_price(typed), filled=ctx.filled)
    try:
        return await ctx.read(partial(suggest, unit=None))
    except UnitUnknownError:
        unit = await ctx.service.unit(ctx.user)
        return await ctx.read(partial(suggest, unit=unit)) if unit else []


def _suggestions(
    play: Play, typed: str, filled: Mapping[str, object], unit: Unit | None
) -> list[str]:
    try:
        mover = own_token(play, str(filled["token"]) if filled.get("token") else None)
        options = {name: filled[name] for name in _OPTIONS_THAT_PRICE if name in filled}
        order = msgspec.convert(options | {"to": typed, "unit": unit}, Order)
    except (RefusedError, msgspec.ValidationError):  # nothing can be priced yet
        names = [_name(play, token) for token in play.view.tokens.values()]
        return [typed, *best(names, typed)] if typed else best(names, "")
    if is_early(play, mover, order):
        play = looking_ahead(play, mover, QueuedMove)
        mover = play.token(mover)
    planner = Planner(play, mover, new_budget(play))

    by_title = {titled(t): (t, feet) for t, feet in nearest_creatures(play.view, [mover])}
    creatures = [by_title[title] for title in best(by_title, typed)[:_MOST_LISTED]]
    found: list[str] = []
    # What was typed comes first, so that Enter never swaps a square for a creature.
    if typed and not (creatures and _is_only_a_name(play, order)):
        found.append(_priced(planner, order))
    for index, (creature, feet) in enumerate(creatures):
        name = _name(play, creature)
        if index < _MOST_PRICED:
            # The search for a safer route is the slowest part, and /move itself will offer it.
            there = replace(order, to=name, route=order.route or "cheapest")
            found.append(_priced(planner, there))
        else:
            found.append(Suggestion(name, f"{name}{_SEPARATOR}{format_feet(feet)} away"))
    if goal := _GOAL_AND_NAME.fullmatch(typed):
        named = [by_title[title][0] for title in best(by_title, goal[2])[:_MOST_LISTED]]
        routes = (f"{goal[1]} {_name(play, creature)}" for creature in named)
        found += [route for route in routes if route.casefold() != typed.casefold()]
    return found


def _name(play: Play, token: Token) -> str:
    """Return the token's name, with its label if the name alone could be read as something else."""
    is_plain = exactly(play.view.tokens.values(), token.name) == [token]
    return token.name if is_plain and not parse_square(token.name) else titled(token)


def _is_only_a_name(play: Play, order: Order) -> bool:
    """Say whether the text is at most the start of a name, and not a square or a direction."""
    try:
        parts = read_route(play.view, order.to, order.unit)
    except RefusedError:
        return True
    return len(parts) == 1 and isinstance(parts[0].leg, Creature)


def _priced(planner: Planner, order: Order) -> Suggestion:
    try:
        tags = price_tag(planner.plan(order))
    except UnitUnknownError:
        raise
    except AlreadyThereError:
        tags = ["there already"]
    except DeadEndError:
        tags = ["behind a closed door" if planner.through_doors(order) else "no way there"]
    except RefusedError:  # it may be half typed, and the command itself explains the rest
        tags = []
    return Suggestion(order.to, _SEPARATOR.join([order.to, *tags]))
