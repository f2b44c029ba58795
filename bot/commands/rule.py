"""/rule."""

from collections.abc import Iterable

from bot.commands.core.context import Context
from bot.commands.core.layout import in_rows, messages, private
from bot.commands.core.registry import command
from bot.game import limits
from bot.game.phrases import listed, quoted
from bot.game.play import Play
from bot.game.state.encounter import Settings
from bot.game.state.offer import Offer
from bot.views.reply import Button, Reply
from bot.views.rulebook.as_played import as_played
from bot.views.rulebook.contents import find_topic, nearest, suggestions


async def _topics(ctx: Context, typed: str) -> list[str]:
    return [topic.title for topic in suggestions(typed)[: limits.MENU_CHOICES]]


@command("rule", complete={"topic": _topics})
async def rule(ctx: Context, topic: str) -> Reply:
    """Look up a rule as this encounter plays it, in private.

    Args:
        topic: Such as opportunity attacks, diagonals, prone or spike growth; or topics for a list
    """

    def answer(play: Play) -> Reply:
        found = find_topic(topic)
        if found is None:
            near = [each.title for each in nearest(topic)]
            advice = f"Did you mean {listed(near, 'or')}?" if near else "Topics lists them all."
            text = f"There is no topic called {quoted(topic)}. {advice}"
            return private(text, _topic_buttons([*near, "Topics"]))
        text = as_played(found, play.encounter.settings if play.is_open else Settings())
        related = _topic_buttons(title for title in found.see if title != found.title)
        return Reply(messages([text], private=True, rows=related))

    return await ctx.read(answer)


def _topic_buttons(titles: Iterable[str]) -> list[list[Button]]:
    return in_rows(Button(title, Offer("rule", {"topic": title})) for title in titles)
