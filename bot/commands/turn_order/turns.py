"""/endturn, /turns, /initiative, /away and /back."""

from bot.commands.core import completion
from bot.commands.core.context import Context
from bot.commands.core.orders_ahead import orders_ahead
from bot.commands.core.paging import paged
from bot.commands.core.registry import UserId, command, group, press
from bot.game.errors import RefusedError
from bot.game.parsing.default_token import own_token, own_tokens, usual_token
from bot.game.parsing.dice import initiative_score
from bot.game.parsing.tokens import those_still_there
from bot.game.permissions.tokens import check_runs, mine_among
from bot.game.play import Play
from bot.game.state.encounter import TurnMode
from bot.game.turns import order
from bot.game.turns.absences import come_back, leave
from bot.game.turns.alongside import share_turn
from bot.game.turns.kept_by_avrae import check_turns_are_kept_here
from bot.game.turns.order import end_turns, is_its_turn, previous_turn, set_initiative, start_turns
from bot.views.reply import Reply
from bot.views.tokens import order_lines, status_line, unseen_lines

_SEVERAL = {"token": completion.several_tokens}

group("turns", "The turn order")


@command("endturn", complete=_SEVERAL)
async def endturn(ctx: Context, token: str | None = None) -> Reply:
    """End your turn. To move and end it in one go, use /move with end:true.

    Args:
        token: Whose turn, if not your only token's; or several: GO1,GO2 or GO* or a side
    """

    def action(play: Play) -> None:
        check_turns_are_kept_here(play)
        tokens = own_tokens(play, token)
        # Of a group, those whose turn it is not are left alone.
        up = [each for each in tokens if is_its_turn(play, each, in_a_row=len(tokens) > 1)]
        end_turns(play, up or tokens, in_a_row=len(tokens) > 1)

    return await ctx.act(action)


@press("end-turn")
async def end_turn(ctx: Context, turns: list[tuple[int, int]]) -> Reply:
    """End turns by button. `turns` pairs each token with its turn number at the time."""
    return await ctx.act(lambda play: _end_pressed(play, dict(turns)))


def _end_pressed(play: Play, numbers: dict[int, int]) -> None:
    check_turns_are_kept_here(play)
    tokens = those_still_there(play.view, list(numbers))
    mine = mine_among(play, tokens) or [check_runs(play, tokens[0])]
    current = [token for token in mine if token.turn_number == numbers[token.id]]
    if not current:
        raise RefusedError("That turn has ended already. /turns show says who is up.")
    end_turns(play, current)


@command("turns start")
async def start(ctx: Context, mode: TurnMode) -> Reply:
    """DM: choose how turns go, and begin round 1.

    Args:
        mode: free has no turn order; explore also lifts the limit on movement
    """
    return await ctx.act(lambda play: start_turns(play, mode))


@command("turns next")
async def next_turn(ctx: Context) -> Reply:
    """DM: end the turn of whoever is up. In free turns, everyone's, and the round."""
    return await ctx.act(order.next_turn)


@command("turns back")
async def back_a_turn(ctx: Context) -> Reply:
    """DM: go back to the turn before, with the movement that was spent in it."""
    return await ctx.act(previous_turn)


@command("turns show")
async def show(ctx: Context) -> Reply:
    """See the order, and who is up, in private."""
    return await order_page(ctx)


@press("turns-page")
async def order_page(ctx: Context, page: int | None = None) -> Reply:
    def answer(play: Play) -> Reply:
        table = play.views.players
        lines = [status_line(table), *order_lines(table), *unseen_lines(play.view)]
        lines += orders_ahead(play, play.view.tokens.values())[0]
        return paged(lines, "turns-page", page)

    return await ctx.read(answer)


@command("initiative", complete=_SEVERAL | {"alongside": completion.own_tokens})
async def initiative(
    ctx: Context, value: str | None = None, token: str | None = None, alongside: str | None = None
) -> Reply:
    """Set or roll initiative, before the order starts or after.

    Args:
        value: A number, or dice such as 1d20+3. Left out: rolled with the token's modifier
        token: Whose, if not your only token's; or several: GO1,GO2 or GO* or a side
        alongside: Share this token's turn instead, as a familiar, summon or mount does
    """
    if alongside is not None:
        if value is not None:
            raise RefusedError("A token that shares a turn needs no value. Leave one of them out.")
        return await ctx.act(lambda play: _share_turn(play, token, alongside))

    def action(play: Play) -> None:
        tokens = own_tokens(play, token)
        # Rolling for a whole group leaves its familiars with their leaders.
        keys = {each.id for each in tokens}
        scores = {
            each.id: initiative_score(value, each.initiative_modifier, ctx.dice)
            for each in tokens
            if each.alongside not in keys
        }
        set_initiative(play, scores)

    return await ctx.act(action)


def _share_turn(play: Play, token: str | None, alongside: str) -> None:
    """The caller must run the leader too, since ending either token's turn ends both."""
    leader = own_token(play, alongside)
    others = [each for each in play.view.tokens.values() if each.id != leader.id]
    share_turn(play, own_tokens(play, token) if token else [usual_token(play, others)], leader)


@command("away")
async def away(ctx: Context, to: UserId | None = None) -> Reply:
    """Lend your tokens to another player, or have their turns skipped.

    Args:
        to: Who runs them until you are back. Left out: they are skipped
    """
    return await ctx.act(lambda play: leave(play, to))


@command("back")
async def back(ctx: Context) -> Reply:
    """Take your tokens, and their turns, back."""
    return await ctx.act(come_back)
