"""Editing and removing tokens."""

from collections.abc import Container

from msgspec.structs import replace

from bot.game.battlemap.zones import end_zone
from bot.game.concentration import end_spells_of
from bot.game.describe import stat_line, titled
from bot.game.effects.conditions import end_conditions
from bot.game.effects.free_space import check_room
from bot.game.effects.labels import introduce, relabel
from bot.game.effects.relocate import relocate
from bot.game.effects.size_changes import intended_size
from bot.game.errors import RefusedError
from bot.game.parsing.names import check_name
from bot.game.parsing.stats import Stats
from bot.game.permissions.tokens import check_may_edit, check_may_give, check_may_remove
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.changes import TokenChanges
from bot.game.state.dangling_references import without_dangling_references
from bot.game.state.encounter import Token
from bot.game.tokens.forms import leaving_a_form, taking_a_form
from bot.game.tokens.place import namesakes_of
from bot.game.visibility.audience import AsBefore
from bot.rules.grid.square import Position
from bot.rules.movement.free_space import room_to_grow
from bot.rules.srd.bestiary import find_monster


def edit_tokens(play: Play, tokens: list[Token], stats: Stats, changes: TokenChanges) -> None:
    """Edit the tokens. `changes` holds whichever of name, owner, hidden and art were given."""
    for token in tokens:
        check_may_edit(play, token)
        if (owner := changes.get("owner")) is not None:
            check_may_give(play, token, owner)
    changes = changes | stats.fields(play.encounter.settings.rules, play.view.sides)
    if "name" in changes:
        changes["name"] = _new_name(play, tokens, changes["name"])
    each = {token.id: _changes_for(token, stats, changes) for token in tokens}
    edited = [token for token in tokens if replace(token, **each[token.id]) != token]
    if not edited:
        names = listed(token.name for token in tokens)
        raise RefusedError(f"That changes nothing about {names}. Give what is to be new.")
    # Change every token before announcing any, so that sight is worked out once.
    for token in edited:
        _edit(play, play.token(token), each[token.id])
    introduce(play)
    for token in edited:
        _tell_edited(play, token, each[token.id].keys())
        now = play.token(token)
        if immune := [held for held in now.conditions if held.name in now.immunities]:
            end_conditions(play, now, immune, ", being immune")


def _changes_for(token: Token, stats: Stats, given: TokenChanges) -> TokenChanges:
    """Add to the changes that were given what taking or leaving a monster's form means for it."""
    changes: TokenChanges = {}
    if stats.is_no_monster:
        changes = leaving_a_form(token)
    elif "monster" in given:
        changes = taking_a_form(token, given["monster"])
    if "size" in given:
        changes["natural_size"] = None
    old_form = find_monster(token.monster, "2024") if changes and token.light else None
    if old_form and old_form.facts.get("light") == token.light:
        changes["light"] = None
    return changes | stats.keeping(token, given)


def _new_name(play: Play, tokens: list[Token], text: str) -> str:
    if len(tokens) > 1:
        raise RefusedError("Rename one token at a time.")
    name, token = check_name(text), tokens[0]
    others = [other for other in namesakes_of(play, name) if other.id != token.id]
    if any(other.introduced or not play.is_seen(token) for other in others):
        raise RefusedError(f"There is already a token called {name}. Choose another name.")
    return name


def _edit(play: Play, token: Token, changes: TokenChanges) -> None:
    edited = replace(token, **changes)
    if edited.size != token.size:
        _resize(play, token, edited)
    play.update_token(token, **changes)
    if edited.hidden != token.hidden:
        set_hidden(play, token, edited.hidden)
    if edited.name != token.name:
        relabel(play, play.token(token))


def _tell_edited(play: Play, was: Token, fields: Container[str]) -> None:
    now = play.token(was)
    text = f"{was.name} is now {titled(now)}" if "name" in fields else now.name
    if "owner" in fields:
        text += f", played by <@{now.owner}>"
    if now.hidden:
        text += ", hidden from its player too, and out of the order" if now.owner else ", hidden"
    if "art" in fields:
        text += ", with new artwork"
    is_dark = play.encounter.settings.light != "bright"
    sees_anew = "light" in fields or "senses" in fields
    shows_map = "art" in fields or "size" in fields or (is_dark and sees_anew)
    now = replace(now, size=intended_size(now, play.encounter.settings.rules))
    stats = stat_line(now, with_senses=is_dark or was.senses != now.senses)
    if was.light and not now.light:
        stats += ", no light"
    if now.at != was.at:
        stats += f". Its top-left square is now {now.at}"
    play.tell(f"{text}: {stats}.", now, AsBefore(was.id), shows_map=shows_map)


def set_hidden(play: Play, token: Token, hidden: bool) -> None:
    """Hide or reveal a token with its mount and riders. A hidden token gives up its label."""
    for each in play.riding_party(token):
        play.update_token(each, hidden=hidden)
        if hidden and each.introduced:
            play.update_token(each, introduced=False, label="")


def _resize(play: Play, token: Token, edited: Token) -> None:
    """Check that the token fits at its new size, and keep its height above the floor."""
    scene = play.scene_for(token)
    too_small = any(edited.size.rank <= rider.size.rank for rider in scene.riders_of(token))
    too_large = token.mount is not None and edited.size.rank >= scene.carrier(token).size.rank
    if too_small or too_large:
        raise RefusedError("A mount must be larger than its rider. /dismount first.")
    if token.mount is not None:
        return
    square = token.at
    if edited.size.width > token.size.width:
        if edited.monster != token.monster:  # a new form spreads to whichever side has room
            square = room_to_grow(scene, token, edited.size) or square
        check_room(play, scene, edited, square)
    z = play.views.everything.floor_under(edited, square) + scene.height_of(token)
    relocate(play, token, Position(*square, z), flying=token.flying)


def set_side(play: Play, tokens: list[Token], side: str) -> None:
    for token in tokens:
        check_may_edit(play, token)
    if all(token.side == side for token in tokens):
        raise RefusedError(f"The side is {side} already. /token edit side: sets any other.")
    for token in tokens:
        play.update_token(token, side=side)
    introduce(play)
    play.tell_of_each(tokens, f"is now on the side {side}.", f"are now on the side {side}.")


def remove_tokens(play: Play, tokens: list[Token]) -> None:
    for token in tokens:
        check_may_remove(play, token)
    play.tell_of_each(tokens, "is taken off the map.", "are taken off the map.")
    keys = [token.id for token in tokens]
    for key in keys:
        end_spells_of(play, key)
    for zone in play.encounter.zones.values():
        if zone.follows in keys:
            end_zone(play, zone)
    play.delete(*tokens)
    play.state = without_dangling_references(play.encounter)
