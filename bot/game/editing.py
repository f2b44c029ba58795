"""Changing tokens, and taking them away."""

from typing import Any

from msgspec.structs import replace

from bot.game.aftermath import relocate
from bot.game.describe import stat_line
from bot.game.encounter import Token
from bot.game.labels import introduce, relabel
from bot.game.lookup import check_runs, is_own
from bot.game.names import check_name
from bot.game.placing import namesakes_of
from bot.game.play import Play
from bot.game.refusal import RefusedError, listed
from bot.game.spaces import check_room
from bot.game.stats import Stats
from bot.game.zones import end_zone
from bot.rules.scene import Scene
from bot.rules.square import Position


def edit_all(play: Play, tokens: list[Token], stats: Stats, changes: dict[str, Any]) -> None:
    """`changes` are the name, owner, hidden and art that were given."""
    before = play.state
    for token in tokens:
        _edit(play, play.token(token), changes | stats.fields(play.encounter.settings.rules))
    if play.state is before:
        names = listed(token.name for token in tokens)
        raise RefusedError(f"That changes nothing about {names}. Give what is to be new.")


def _edit(play: Play, token: Token, changes: dict[str, Any]) -> None:
    _check_keeps(play, token)
    if "hidden" in changes:
        play.require_dm("hide or reveal a token")
    if "name" in changes:
        name = changes["name"] = check_name(changes["name"])
        others = [t for t in namesakes_of(play, name) if t.id != token.id]
        if any(other.introduced or not play.is_seen(token) for other in others):
            raise RefusedError(f"There is already a token called {name}. Choose another name.")
    scene, seen, edited = play.scene_for(token), play.is_seen(token), replace(token, **changes)
    if edited == token:
        return
    if edited.size != token.size:
        _check_resize(play, scene, token, edited)
    play.put(token, **changes)
    if edited.hidden != token.hidden:
        set_hidden(play, token, edited.hidden)
    if edited.name != token.name:
        relabel(play, play.token(token))
    if edited.size != token.size and token.mount is None:
        truth = play.views.truth
        z = truth.floor_under(edited) + scene.height_of(token)
        relocate(play, edited, Position(*token.at, z), flying=token.flying)
    now = play.token(token)
    text = f"{token.name} is now {now.name} ({now.label})" if "name" in changes else now.name
    text += f", played by <@{now.owner}>" if "owner" in changes else ""
    text += ", hidden" if now.hidden else ""
    text += " from its player too, and out of the order" if now.hidden and now.owner else ""
    text += ", with new artwork" if "art" in changes else ""
    shows_map = bool({"art", "size"} & changes.keys())
    play.tell(f"{text}: {stat_line(now)}.", now, secret=not seen, shows_map=shows_map)


def set_hidden(play: Play, token: Token, hidden: bool) -> None:
    """A mount and its riders hide together. The hidden give up their labels and numbers."""
    mount = token.id if token.mount is None else token.mount
    for each in play.encounter.tokens.values():
        if mount in (each.id, each.mount):
            play.put(each, hidden=hidden)
            if hidden and each.introduced:
                play.put(each, introduced=False, label="")
    introduce(play)


def _check_keeps(play: Play, token: Token) -> None:
    """Riding a token, or `control:anyone`, lets one move it, not change what it is."""
    check_runs(play, token)
    if not (is_own(play, token) or play.encounter.settings.control == "anyone"):
        play.require_dm(f"change {token.name}, or else its owner")


def _check_resize(play: Play, scene: Scene, token: Token, edited: Token) -> None:
    mount = scene.carrier(token)
    riders = [rider.size.rank for rider in scene.riders_of(token)]
    if edited.size.rank <= max(riders, default=-1) or (
        token.mount is not None and edited.size.rank >= mount.size.rank
    ):
        raise RefusedError("A mount must be larger than its rider. /dismount first.")
    if edited.size.width > token.size.width and token.mount is None:
        check_room(play, scene, edited, token.at)


def switch_sides(play: Play, tokens: list[Token], side: str) -> None:
    for token in tokens:
        _check_keeps(play, token)
    if all(token.side == side for token in tokens):
        raise RefusedError(f"The side is {side} already. /token edit side: sets any other.")
    for token in tokens:
        play.put(token, side=side)
    introduce(play)
    moved = [play.token(token) for token in tokens]
    play.tell_of_each(moved, f"is now on the side {side}.", f"are now on the side {side}.")


def remove(play: Play, tokens: list[Token]) -> None:
    for token in tokens:
        _check_keeps(play, token)
    play.tell_of_each(tokens, "is taken off the map.", "are taken off the map.")
    keys, encounter = [token.id for token in tokens], play.encounter
    for zone in encounter.zones.values():
        if zone.follows in keys:
            end_zone(play, zone)
    for other in encounter.tokens.values():
        _forget(play, other, keys)
    play.discard("rulings", *(r.id for r in encounter.rulings.values() if r.token in keys))
    attacks = encounter.attacks.values()
    play.discard("attacks", *(a.id for a in attacks if a.attacker in keys or a.mover in keys))
    play.discard("tokens", *keys)


def _forget(play: Play, token: Token, gone: list[int]) -> None:
    """Drop what it has to do with those who are gone. A grapple is ended aloud, on settling."""
    conditions = tuple(
        replace(held, source=None) if held.source in gone and held.name != "grappled" else held
        for held in token.conditions
    )
    dragged = token.trail and any(key in gone for key, _ in token.trail.footfalls[0].dragged)
    mount = None if token.mount in gone else token.mount
    play.put(token, conditions=conditions, mount=mount, trail=None if dragged else token.trail)
