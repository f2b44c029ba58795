"""What the bot does when a turn has waited too long: the reminder and the skip."""

from bot.commands.core.context import Context
from bot.commands.core.layout import messages
from bot.commands.core.registry import press
from bot.commands.core.turn_controls import destination_menu, turn_buttons
from bot.game.describe import users
from bot.game.errors import RefusedError
from bot.game.phrases import counted, listed
from bot.game.play import Play
from bot.game.turns import order
from bot.game.turns.order import in_order, next_turn, waiting_key
from bot.game.visibility.known import Known
from bot.views.map_view import MapView
from bot.views.markdown import bold
from bot.views.reply import Reply

_IDLE_ROUNDS = 2


def _still_waiting(play: Play, key: str) -> Known:
    if waiting_key(play.encounter) != key:
        raise RefusedError("That turn has ended.")
    if not play.views.players.up:
        raise RefusedError("The table sees nobody who is up.")
    return play.views.players


@press("remind")
async def remind(ctx: Context, key: str) -> Reply:
    """Ping whoever is up. This stores nothing, so it neither blocks an undo nor is logged."""

    def answer(play: Play) -> Reply:
        table = _still_waiting(play, key)
        up, awaited = table.tokens_up, order.awaited(table)
        names = bold(listed(token.name for token in up))
        line = f"A reminder: the table is waiting for {names}. {users(awaited)}"
        view = MapView(table, table.settings.style, [token.at for token in up], overview=True)
        rows, menu = [turn_buttons(up)], destination_menu(table)
        return Reply(
            messages([line], private=False, rows=rows, view=view, pings=awaited, menu=menu)
        )

    return await ctx.read(answer)


@press("skip")
async def skip(ctx: Context, key: str) -> Reply:
    """End a turn that has waited too long, unless nobody has played for two rounds."""

    def action(play: Play) -> None:
        table = _still_waiting(play, key)
        hours = table.settings.skip
        if play.encounter.turns.skips >= _IDLE_ROUNDS * len(in_order(table)):
            raise RefusedError("Nobody is playing, so the turn waits.")
        play.tell(f"The turn is skipped, after {counted(hours, 'hour')} of waiting.")
        next_turn(play)

    return await ctx.act(action)
