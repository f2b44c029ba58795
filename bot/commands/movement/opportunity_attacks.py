"""The buttons that answer an opportunity attack."""

from bot.commands.core.context import Context
from bot.commands.core.registry import press
from bot.game.actions import opportunity_attack
from bot.game.actions.opportunity_attack import AttackAnswer
from bot.views.reply import Reply


@press("answer-attack")
async def answer_attack(ctx: Context, attack: int, answer: AttackAnswer) -> Reply:
    return await ctx.act(lambda play: opportunity_attack.answer_attack(play, attack, answer))
