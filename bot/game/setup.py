"""Starting and ending an encounter, its settings, and its DMs."""

from typing import Any

from msgspec.structs import replace

from bot.game import limits
from bot.game.describe import users
from bot.game.encounter import Encounter, Header, Token
from bot.game.events import Note
from bot.game.play import Play
from bot.game.refusal import RefusedError, listed, within
from bot.rules.creature import PARTY
from bot.rules.ground import Ground

USUAL_SIDE = 20
_MOST_DMS = 20
_MOST_HOURS = 24 * 365
_FARTHEST_SIGHT = 2_000


def blank(width: int = USUAL_SIDE, height: int = USUAL_SIDE) -> Encounter:
    within(width, 1, limits.MAP_SIDE, "A map's width", " squares")
    within(height, 1, limits.MAP_SIDE, "A map's height", " squares")
    if width * height > limits.MAP_SQUARES:
        raise RefusedError(
            f"{width}×{height} is {width * height:,} squares, and the limit is "
            f"{limits.MAP_SQUARES:,}. Make one side shorter."
        )
    return Encounter(header=Header(), ground=Ground.blank(width, height))


def start(play: Play, encounter: Encounter) -> None:
    """Put it in the channel, with the actor as its DM. The caller says so to the table."""
    if play.running:
        play.require_dm("replace the running encounter")
    header = replace(encounter.header, id=play.version + 1, dms=(play.actor.id,), ended=False)
    play.state = replace(encounter, header=header)


def end(play: Play) -> None:
    encounter = play.require_dm("end the encounter")
    play.tell("The encounter has ended. /undo brings it back; /encounter start begins another.")
    play.change(header=replace(encounter.header, ended=True))


def change_settings(play: Play, changes: dict[str, Any]) -> None:
    settings = play.require_dm("change the settings").settings
    within(changes.get("sight", 0), 0, _FARTHEST_SIGHT, "sight", " ft")
    for name in ("remind", "skip"):
        if not 0 <= changes.get(name, 0) <= _MOST_HOURS:
            raise RefusedError(f"{name} is in hours, from 0 for never to {_MOST_HOURS:,}.")
    play.change(settings=replace(settings, **changes))
    said = listed((f"{name}: {setting_text(value)}" for name, value in changes.items()), most=20)
    play.tell(f"The settings now have {said}.", shows_map=bool({"fog", "sight"} & changes.keys()))


def setting_text(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def name_dm(play: Play, user: int, *, remove: bool = False) -> None:
    # A manager may rescue even an encounter that is not shown yet, so `encounter` will not do.
    managed = play.state if play.running and play.actor.manages_channel else None
    encounter = managed or play.require_dm("name a DM, as can whoever manages this channel")
    dms = encounter.header.dms
    if (user in dms) != remove:
        raise RefusedError(f"<@{user}> is {'not' if remove else 'already'} a DM here.")
    if len(dms) >= _MOST_DMS and not remove:
        raise RefusedError(f"There are {_MOST_DMS} DMs, the limit. Remove one first.")
    dms = tuple(dm for dm in dms if dm != user) if remove else (*dms, user)
    play.state = replace(encounter, header=replace(encounter.header, dms=dms))
    text = f"<@{user}> is {'no longer' if remove else 'now'} a DM here."
    if not dms:
        text += " None is left: whoever manages this channel can name one with /encounter dm."
    play.events.append(Note(text=text, secret=not encounter.header.shown and play.is_dm))


def become_player(play: Play, tokens: list[Token]) -> None:
    """Whoever started an encounter by `/place` takes the tokens and leaves the DM's seat."""
    if not play.is_dm:
        raise RefusedError("You are a player already.")
    for token in tokens:
        # A name such as Scout is a monster's too, and was taken for an enemy's.
        play.put(token, owner=play.actor.id, side=PARTY if token.monster else token.side)
    header = play.encounter.header
    names = listed(token.name for token in tokens)
    play.tell(f"<@{play.actor.id}> plays {names}. Whoever runs the game: press I'm the DM.")
    dms = tuple(dm for dm in header.dms if dm != play.actor.id)
    play.change(header=replace(header, dms=dms))


def become_dm(play: Play) -> None:
    header = play.encounter.header
    if header.dms:
        dms = users(header.dms)
        raise RefusedError(f"The DM's seat is taken, by {dms}. A DM can add one: /encounter dm.")
    play.change(header=replace(header, dms=(play.actor.id,)))
    play.tell(f"<@{play.actor.id}> is the DM.")
