"""The pinned message that shows the map and who is up."""

import hashlib

import msgspec

from bot.commands.core.turn_controls import CATCH_UP
from bot.game.state.encounter import ORDERED, Encounter, Token
from bot.game.visibility.known import Known
from bot.game.visibility.views import known
from bot.views.map_view import MapView
from bot.views.markdown import bold
from bot.views.reply import Message
from bot.views.tokens import status_line
from bot.views.whole_map import with_whole_map_button


def wants_pin(encounter: Encounter, exists: bool) -> bool:
    """Say whether to show the board: from the start of a turn order until the encounter ends."""
    header = encounter.header
    return header.shown and not header.ended and (exists or encounter.turns.mode in ORDERED)


def pinned_message(encounter: Encounter) -> tuple[str, Message]:
    """Return a fingerprint of all that the board shows, and its message."""
    table = known(encounter, for_dm=False)
    text = f"{bold(encounter.header.name or 'The board')}\n{status_line(table)}"
    focus = [token.at for token in table.tokens_up]
    message = Message(
        text, map=MapView(table, table.settings.style, focus, overview=True), rows=[[CATCH_UP]]
    )
    return _fingerprint(table, text), with_whole_map_button(message)


def _as_drawn(token: Token) -> tuple[object, ...]:
    looks = (token.name, token.label, token.position, token.size, token.side, token.art)
    return *looks, token.mount, token.health, [held.name for held in token.conditions]


def _fingerprint(table: Known, text: str) -> str:
    tokens = [_as_drawn(token) for token in table.tokens.values()]
    zones = [msgspec.structs.replace(zone, rounds=None) for zone in table.zones]
    masks = [mask.tobytes() for mask in (table.explored, table.in_sight) if mask is not None]
    board = (table.settings.style, table.artwork, table.ground, table.doors)
    light = (
        table.marks,
        table.settings.light != "bright" and table.scene.lighting.levels.tobytes(),
    )
    shown = (text, *board, tokens, zones, masks, light)
    return hashlib.sha256(msgspec.msgpack.encode(shown)).hexdigest()[:32]
