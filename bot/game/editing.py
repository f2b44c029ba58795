"""Changing tokens, and taking them away."""

from collections.abc import Container
from typing import Any

from msgspec.structs import replace

from bot.game.aftermath import relocate
from bot.game.describe import stat_line
from bot.game.encounter import Token
from bot.game.labels import introduce, relabel
from bot.game.lookup import check_runs, is_own, titled
from bot.game.loose_ends import without_loose_ends
from bot.game.names import check_name
from bot.game.placing import namesakes_of
from bot.game.play import Play
from bot.game.refusal import RefusedError, listed
from bot.game.spaces import check_room
from bot.game.stats import Stats
from bot.game.zones import end_zone
from bot.rules.square import Position


def edit_all(play: Play, tokens: list[Token], stats: Stats, changes: dict[str, Any]) -> None:
    """`changes` are the name, owner, hidden and art that were given."""
    for token in tokens:
        _check_keeps(play, token)
    changes = changes | stats.fields(play.encounter.settings.rules)
    if "hidden" in changes:
        play.require_dm("hide or reveal a token")
    if "name" in changes:
        changes["name"] = _new_name(play, tokens, changes["name"])
    edited = [token for token in tokens if replace(token, **changes) != token]
    if not edited:
        names = listed(token.name for token in tokens)
        raise RefusedError(f"That changes nothing about {names}. Give what is to be new.")
    # All are changed before any is told of, so that sight is worked out once.
    seen = {token.id for token in edited if play.is_seen(token)}
    for token in edited:
        _edit(play, play.token(token), changes)
    introduce(play)
    for token in edited:
        _tell_edited(play, token, changes.keys(), secret=token.id not in seen)


def _new_name(play: Play, tokens: list[Token], text: str) -> str:
    if len(tokens) > 1:
        raise RefusedError("Rename one token at a time.")
    name, token = check_name(text), tokens[0]
    others = [other for other in namesakes_of(play, name) if other.id != token.id]
    if any(other.introduced or not play.is_seen(token) for other in others):
        raise RefusedError(f"There is already a token called {name}. Choose another name.")
    return name


def _edit(play: Play, token: Token, changes: dict[str, Any]) -> None:
    edited = replace(token, **changes)
    if edited.size != token.size:
        _resize(play, token, edited)
    play.put(token, **changes)
    if edited.hidden != token.hidden:
        set_hidden(play, token, edited.hidden)
    if edited.name != token.name:
        relabel(play, play.token(token))


def _tell_edited(play: Play, was: Token, fields: Container[str], *, secret: bool) -> None:
    now = play.token(was)
    text = f"{was.name} is now {titled(now)}" if "name" in fields else now.name
    if "owner" in fields:
        text += f", played by <@{now.owner}>"
    if now.hidden:
        text += ", hidden from its player too, and out of the order" if now.owner else ", hidden"
    if "art" in fields:
        text += ", with new artwork"
    shows_map = "art" in fields or "size" in fields
    play.tell(f"{text}: {stat_line(now)}.", now, secret=secret, shows_map=shows_map)


def set_hidden(play: Play, token: Token, hidden: bool) -> None:
    """A mount and its riders hide together. The hidden give up their labels until `introduce`."""
    for each in play.riding_party(token):
        play.put(each, hidden=hidden)
        if hidden and each.introduced:
            play.put(each, introduced=False, label="")


def _check_keeps(play: Play, token: Token) -> None:
    """Riding a token, or `control:anyone`, lets one move it, not change what it is."""
    check_runs(play, token)
    if not (is_own(play, token) or play.encounter.settings.control == "anyone"):
        play.require_dm(f"change {token.name}, or else its owner")


def _resize(play: Play, token: Token, edited: Token) -> None:
    """Check that there is room for it, and keep its height above its new floor."""
    scene = play.scene_for(token)
    too_small = any(edited.size.rank <= rider.size.rank for rider in scene.riders_of(token))
    too_large = token.mount is not None and edited.size.rank >= scene.carrier(token).size.rank
    if too_small or too_large:
        raise RefusedError("A mount must be larger than its rider. /dismount first.")
    if token.mount is not None:
        return
    if edited.size.width > token.size.width:
        check_room(play, scene, edited, token.at)
    z = play.views.truth.floor_under(edited) + scene.height_of(token)
    relocate(play, token, Position(*token.at, z), flying=token.flying)


def switch_sides(play: Play, tokens: list[Token], side: str) -> None:
    for token in tokens:
        _check_keeps(play, token)
    if all(token.side == side for token in tokens):
        raise RefusedError(f"The side is {side} already. /token edit side: sets any other.")
    for token in tokens:
        play.put(token, side=side)
    introduce(play)
    play.tell_of_each(tokens, f"is now on the side {side}.", f"are now on the side {side}.")


def remove(play: Play, tokens: list[Token]) -> None:
    for token in tokens:
        _check_keeps(play, token)
    play.tell_of_each(tokens, "is taken off the map.", "are taken off the map.")
    keys = [token.id for token in tokens]
    for zone in play.encounter.zones.values():
        if zone.follows in keys:
            end_zone(play, zone)
    play.discard("tokens", *keys)
    play.state = without_loose_ends(play.encounter)
