"""What the bot does unasked: the reminder, the skip, and the pinned board."""

import hashlib

import msgspec

from bot.commands.context import Context
from bot.commands.registry import press
from bot.commands.report import messages, turn_buttons
from bot.game import turns
from bot.game.describe import users
from bot.game.encounter import ORDERED, Encounter, Token
from bot.game.known import Known, known
from bot.game.play import Play
from bot.game.refusal import RefusedError, counted, listed
from bot.views.map_view import MapView
from bot.views.markdown import bold
from bot.views.reply import Message, Reply
from bot.views.tokens import status_line

_IDLE_ROUNDS = 2


def _still_waiting(play: Play, key: str) -> Known:
    if turns.waiting_key(play.encounter) != key:
        raise RefusedError("That turn has ended.")
    return play.views.table


@press("remind")
async def remind(ctx: Context, key: str) -> Reply:
    """It changes nothing, so it neither blocks a player's undo nor shows in the log."""

    def answer(play: Play) -> Reply:
        table = _still_waiting(play, key)
        up, awaited = table.tokens_up, turns.awaited(table)
        names = bold(listed(token.name for token in up))
        line = f"A reminder: the table is waiting for {names}. {users(awaited)}"
        view = MapView(table, table.settings.style, [token.at for token in up])
        rows = [turn_buttons(up)]
        return Reply(messages([line], private=False, rows=rows, view=view, pings=awaited))

    return await ctx.read(answer)


@press("skip")
async def skip(ctx: Context, key: str) -> Reply:
    def action(play: Play) -> None:
        table = _still_waiting(play, key)
        hours = table.settings.skip
        if play.encounter.turns.skips >= _IDLE_ROUNDS * len(turns.in_order(table)):
            raise RefusedError("Nobody is playing, so the turn waits.")
        play.tell(f"The turn is skipped, after {counted(hours, 'hour')} of waiting.")
        turns.next_turn(play)

    return await ctx.act(action)


def wants_pin(encounter: Encounter, exists: bool) -> bool:
    """The board goes up when an order starts, and stays for as long as the encounter."""
    header = encounter.header
    return header.shown and not header.ended and (exists or encounter.turns.mode in ORDERED)


def pin(encounter: Encounter) -> tuple[str, Message]:
    """The board, with a fingerprint of all that it shows."""
    table = known(encounter, for_dm=False)
    text = f"{bold(encounter.header.name or 'The board')}\n{status_line(table)}"
    focus = [token.at for token in table.tokens_up]
    message = Message(text, map=MapView(table, table.settings.style, focus))
    return _fingerprint(table, text), message


def _as_drawn(token: Token) -> tuple[object, ...]:
    looks = (token.name, token.label, token.position, token.size, token.side, token.art)
    return *looks, token.mount, [held.name for held in token.conditions]


def _fingerprint(table: Known, text: str) -> str:
    tokens = [_as_drawn(token) for token in table.tokens.values()]
    zones = [msgspec.structs.replace(zone, rounds=None) for zone in table.zones]
    masks = [mask.tobytes() for mask in (table.explored, table.in_sight) if mask is not None]
    board = (table.settings.style, table.artwork, table.ground, table.doors)
    shown = (text, *board, tokens, zones, masks)
    return hashlib.sha256(msgspec.msgpack.encode(shown)).hexdigest()[:32]
