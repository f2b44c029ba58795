"""Naming and removing the encounter's DMs."""

from msgspec.structs import replace

from bot.game.describe import users
from bot.game.errors import RefusedError
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.rules.model.creature import PARTY

_MOST_DMS = 20


def name_dm(play: Play, user: int, *, remove: bool = False) -> None:
    """Add a DM, or remove one."""
    # A manager may rescue an encounter that is not shown yet, which `play.encounter` refuses.
    encounter = play.state
    assert encounter is not None
    dms = encounter.header.dms
    if (user in dms) != remove:
        raise RefusedError(f"<@{user}> is {'not' if remove else 'already'} a DM here.")
    if len(dms) >= _MOST_DMS and not remove:
        raise RefusedError(f"There are {_MOST_DMS} DMs, the limit. Remove one first.")
    dms = tuple(dm for dm in dms if dm != user) if remove else (*dms, user)
    play.state = replace(encounter, header=replace(encounter.header, dms=dms, seat_locked=not dms))
    text = f"<@{user}> is {'no longer' if remove else 'now'} a DM here."
    if not dms:
        text += " None is left: whoever manages this channel can name one with /encounter dm."
    play.tell(text)


def become_player(play: Play, tokens: list[Token]) -> None:
    """Whoever started an encounter by `/place` takes the tokens and leaves the DM's seat."""
    if not play.is_dm:
        raise RefusedError("You are a player already.")
    for token in tokens:
        # A name such as Scout is a monster's too, and was taken for an enemy's.
        play.update_token(token, owner=play.actor.id, side=PARTY if token.monster else token.side)
    header = play.encounter.header
    names = listed(token.name for token in tokens)
    play.tell(f"<@{play.actor.id}> plays {names}. Whoever runs the game: press I'm the DM.")
    dms = tuple(dm for dm in header.dms if dm != play.actor.id)
    play.update(header=replace(header, dms=dms))


def become_dm(play: Play) -> None:
    header = play.encounter.header
    if header.dms:
        dms = users(header.dms)
        raise RefusedError(f"The DM's seat is taken, by {dms}. A DM can add one: /encounter dm.")
    if header.seat_locked:
        raise RefusedError(
            "That button has been used. Whoever manages this channel can name a DM with "
            "/encounter dm."
        )
    play.update(header=replace(header, dms=(play.actor.id,)))
    play.tell(f"<@{play.actor.id}> is the DM.")
