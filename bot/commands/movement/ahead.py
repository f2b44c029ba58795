"""The buttons that queue a move, cancel an order, and make a readied move."""

from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from bot.commands.core.context import Context
from bot.commands.core.dispatch import run as run_command
from bot.commands.core.layout import messages, private
from bot.commands.core.orders_ahead import cancel_button, readied_line, trigger_button
from bot.commands.core.registry import press
from bot.commands.movement.pad import new_pad
from bot.commands.movement.replies import answered, pressed_token, preview_reply
from bot.game.ahead.queue import Kind, cancel_order, order_text, orders_of, queue_move
from bot.game.ahead.readied import find_readied_move, order_of, ready_move
from bot.game.move import single
from bot.game.move.plan import Quote
from bot.game.move.single import PreviewFirstError
from bot.game.parsing.default_token import own_token
from bot.game.play import Play
from bot.game.state.encounter import Order, QueuedCast, QueuedMove
from bot.game.state.offer import Offer
from bot.views.markdown import bold, escape
from bot.views.reply import Button, Reply


@press("queue-move")
async def press_queue_move(ctx: Context, token: int, order: object, terms: object) -> Reply:
    wanted, promised = msgspec.convert(order, Order), msgspec.convert(terms, Quote)
    return await answered(
        ctx.act(
            lambda play: queue_move(play, pressed_token(play, token), wanted, promised),
            lambda play, _: queued_reply(ctx, play, token, QueuedMove),
        )
    )


def queued_reply(ctx: Context, play: Play, key: int, kind: Kind) -> Reply:
    """Confirm a queued order in private. If its turn had come already, report it as it was run."""
    token = play.token(key)
    orders = orders_of(play, token)
    if not orders:
        return ctx.report(play)
    steps = ", then ".join(order_text(replace(o, ends_turn=False)) for o in orders)
    ending = ", and end the turn" * any(each.ends_turn for each in orders)
    lines = [
        f"Queued for {bold(token.name)}'s turn: {escape(steps)}{ending}.",
        "-# Only you and the DM see this. If its cost or risk rises, I stop and ping you.",
    ]
    buttons = [cancel_button(token, each) for each in orders if isinstance(each, kind)]
    return Reply(messages(lines, private=True, rows=[buttons]))


@press("cancel-order")
async def press_cancel(ctx: Context, token: int, kind: Literal["move", "cast", "readied"]) -> Reply:
    def cancel(play: Play) -> str:
        mover = pressed_token(play, token)
        if kind != "readied":
            return order_text(
                cancel_order(play, mover, QueuedMove if kind == "move" else QueuedCast)
            )
        play.delete(find_readied_move(play, mover))
        play.tell_dm(f"{mover.name}'s readied move is cancelled.", mover)
        return "the readied move"

    return await ctx.act(cancel, lambda _, text: private(f"Cancelled: {text}."))


@press("show-handed-back")
async def show_handed_back(
    ctx: Context, reason: str, previews: list[tuple[str, dict[str, Any]]]
) -> Reply:
    """Give the full reason in private, and preview the order. A second order gets a button."""
    (name, arguments), *rest = previews
    later = [Button(f"Show my {each}", Offer(each, given, ctx.user)) for each, given in rest]
    told = private(f"Your queued {name} was not made: {reason}.", [later])
    preview = await run_command(ctx, name, arguments)
    return Reply([*told.messages, *preview.messages])


async def answer_ready(ctx: Context, token: str | None, order: Order, trigger: str) -> Reply:
    """Ready a move. The table hears only of the turn's end, if that was asked for."""

    def answer(play: Play, key: int) -> Reply:
        told = [each for each in ctx.report(play).messages if not each.private]
        if key not in play.encounter.readied:  # its next turn has started at once
            return Reply(told)
        mover = play.token(key)
        lines = [
            readied_line(mover, play.encounter.readied[key]),
            "-# Only you and the DM see this. Either of you can make it until your next turn.",
        ]
        cancel = cancel_button(mover, play.encounter.readied[key])
        return Reply(
            [*told, *messages(lines, private=True, rows=[[trigger_button(mover), cancel]])]
        )

    return await ctx.act(
        lambda play: ready_move(play, own_token(play, token), order, trigger).id, answer
    )


@press("make-readied-move")
async def make_readied_move(ctx: Context, token: int) -> Reply:
    """Make a readied move. One with no route opens the pad, and a goal is previewed."""

    def make(play: Play) -> None:
        mover = pressed_token(play, token)
        move = find_readied_move(play, mover)
        if not move.order.to:
            raise PreviewFirstError
        play.delete(move)
        single.move(play, mover, order_of(play, move))

    def show(play: Play) -> Reply:
        mover = pressed_token(play, token)
        order = order_of(play, find_readied_move(play, mover))
        return preview_reply(play, mover, order) if order.to else new_pad(play, mover, order)

    try:
        return await answered(ctx.act(make))
    except PreviewFirstError:
        return await answered(ctx.read(show))
