"""Runs a command, a button press or an autocomplete, and turns errors into answers."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.commands.core import questions, registry
from bot.commands.core.context import Context, stamped
from bot.commands.core.layout import private
from bot.game import limits
from bot.game.describe import titled
from bot.game.effects.free_space import NoRoomError
from bot.game.errors import RefusedError, UnclearError
from bot.game.parsing.default_token import WhichTokenError
from bot.game.state.offer import Offer
from bot.service import Alarm, AlreadyDoneError, Call, Service, StoreError
from bot.views.reply import Button, Choice, Menu, Message, Reply

log = logging.getLogger(__name__)

FAULT = (
    "Something went wrong on my side, and the encounter is as it was. Try again; if it keeps "
    "happening, tell whoever hosts the bot, whose log has the details."
)


async def run(ctx: Context, name: str, arguments: dict[str, Any]) -> Reply:
    """Runs a command and stores its reply's buttons. It never raises.

    The reply is empty if the call has been answered already.
    """
    try:
        try:
            reply = await registry.handler(name)(ctx, **arguments)
        except WhichTokenError as question:
            reply = _which_token(ctx, question, name, arguments)
        except UnclearError as question:
            reply = questions.ask(question, ctx.user, name, arguments)
        except NoRoomError as refusal:
            reply = _elsewhere(ctx, refusal, name, arguments)
        reply = stamped(reply, ctx.met)
        await ctx.service.keep(ctx.call, reply)
    except Exception as error:
        return _answer_to(error, name)
    return reply


async def run_offer(service: Service, call: Call, message_id: str, index: int, *more: int) -> Reply:
    try:
        offer = await service.offer(call.channel, message_id, index)
        for other in more:  # the further choices of a menu that takes several
            offer = offer.joined(await service.offer(call.channel, message_id, other))
        if offer.user not in (None, call.actor.id):
            raise RefusedError(f"That button is for <@{offer.user}> to press.")
    except Exception as error:
        return _answer_to(error, "a button")
    call = replace(call, settles=message_id if offer.single_use else None)
    return await run(Context(service, call, offer.encounter), offer.command, offer.arguments)


async def ring(service: Service, alarm: Alarm) -> Sequence[Message]:
    """Returns what to post for a reminder or a skip. After a StoreError it will be due again."""
    ctx = Context(service, alarm.call)
    try:
        reply = stamped(await registry.handler(alarm.kind)(ctx, key=alarm.key), ctx.met)
    except StoreError:
        raise
    except Exception as error:
        reply = _answer_to(error, alarm.kind)
    return await service.silence(alarm, [each for each in reply.messages if not each.private])


async def suggest(ctx: Context, name: str, option: str, typed: str) -> list[str]:
    completer = registry.completer(name, option)
    try:
        return await completer(ctx, typed) if completer else []
    except Exception as error:
        _answer_to(error, f"completing {name}")
        return []


def _answer_to(error: Exception, doing: str) -> Reply:
    if isinstance(error, AlreadyDoneError):
        return Reply()
    if isinstance(error, StoreError):
        log.warning("In %s: %s", doing, error)
    if isinstance(error, RefusedError | StoreError):
        return private(str(error))
    # Its text stays out of the channel: it could name something hidden.
    log.error("Unexpected fault in %s.", doing, exc_info=error)
    return private(FAULT)


def _elsewhere(ctx: Context, refusal: NoRoomError, name: str, arguments: dict[str, Any]) -> Reply:
    """Returns the refusal, with buttons that repeat the command on nearby squares with room."""
    buttons = [
        Button(
            f"Use {square}",
            Offer(name, arguments | {option: str(square)}, ctx.user, single_use=True),
        )
        for option in ("at", "to")
        if isinstance(arguments.get(option), str)
        for square in refusal.nearest
    ]
    return private(str(refusal), [buttons])


def _which_token(
    ctx: Context, question: WhichTokenError, name: str, arguments: dict[str, Any]
) -> Reply:
    choices = [
        Choice(
            token.name,
            Offer(name, arguments | {question.option: titled(token)}, ctx.user, single_use=True),
            f"{token.label}, at {token.at}",
        )
        for token in question.tokens[: limits.MENU_CHOICES]
    ]
    text = "Which token?"
    if len(question.tokens) > limits.MENU_CHOICES:
        text += f" These are the first {limits.MENU_CHOICES}; name any other with the option "
        text += f"{question.option}."
    return Reply([Message(text, private=True, menu=Menu("Choose a token", choices))])
