"""Placing new tokens on the map."""

import re
from dataclasses import dataclass, field
from dataclasses import replace as changed

from msgspec.structs import replace

from bot.game import lifecycle, limits
from bot.game.describe import sourced_stat_line, stat_line, titled
from bot.game.effects.free_space import check_nothing_unseen, check_room, spread, square_in_view
from bot.game.effects.hazards import note_secrets_met
from bot.game.effects.labels import introduce
from bot.game.errors import RefusedError, within
from bot.game.matching import match_key, singulars
from bot.game.parsing.names import check_name
from bot.game.parsing.squares import find_square, loose_square
from bot.game.parsing.stats import Stats, counted_monsters, facts_of, monster_called
from bot.game.permissions.tokens import check_may_place_for
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.changes import TokenChanges
from bot.game.state.encounter import Token
from bot.rules.grid.square import Square
from bot.rules.model.creature import ENEMIES, PARTY
from bot.rules.scene import Scene
from bot.rules.srd.bestiary import Monster


@dataclass(frozen=True, kw_only=True)
class Placing:
    name: str
    at: str
    stats: Stats = field(default_factory=Stats)
    owner: int | None = None
    count: int | None = None
    hidden: bool = False
    force: bool = False
    character: Token | None = None


def place_tokens(play: Play, placing: Placing) -> list[Token]:
    if not play.running:
        _start_for(play, placing)
    several = counted_monsters(check_name(placing.name), play.view.settings.rules)
    if several and placing.count in (None, several[1]) and not placing.character:
        placing = changed(placing, name=several[0], count=several[1])
    count = 1 if placing.count is None else placing.count
    within(count, 1, limits.TOKENS_AT_ONCE, "count")
    known, stored = len(play.view.tokens), len(play.encounter.tokens)
    if known + count > limits.TOKENS or stored + count > limits.TOKENS_STORED:
        raise RefusedError(f"A map holds {limits.TOKENS} tokens. /token remove some first.")
    first = _new_token(play, placing)
    scene = play.views.everything if first.hidden else play.views.seen_on_true_map
    check_room(play, scene, first, first.at, free=not placing.force)
    if count > 1 or (placing.count and namesakes_of(play, first.name, numbered=True)):
        first = replace(first, numbered=True)
    tokens = [
        replace(first, id=play.new_id(), at=square, elevation=scene.floor_under(first, square))
        for square in _squares_for(play, scene, first, count)
    ]
    namesakes, met = namesakes_of(play, first.name), play.views.players.tokens
    play.save(*tokens)
    if not first.numbered and play.is_seen(tokens[0]):
        namesakes = [token for token in namesakes if token.introduced or token.id in met]
    if namesakes and placing.count:  # only a DM's unseen tokens share the name
        tokens = [play.update_token(token, numbered=True) for token in tokens]
    elif namesakes and not first.numbered:
        raise RefusedError(
            f"There is already a token called {namesakes[0].name}. Use another name, count:1 to "
            "number this one, or /move to move that one."
        )
    introduce(play)
    tokens = [play.token(token) for token in tokens]
    _tell_placed(play, tokens, placing)
    return tokens


def _squares_for(play: Play, scene: Scene, first: Token, count: int) -> list[Square]:
    """Where a group goes. A player's is spread only over ground that the party has seen."""
    if count == 1 or play.is_dm or play.view.explored is None:
        return spread(scene, first, count)
    view = play.view
    if not play.view.explored.any():  # the first of the group looks round for the rest
        trial = play.fork()
        trial.save(first)
        view = trial.view
    squares = spread(view.scene, first, count, view.explored)
    for square in squares:
        check_nothing_unseen(scene, first, square)
    return squares


def _start_for(play: Play, placing: Placing) -> None:
    """Start an encounter on a blank map that is large enough for the square being placed on."""
    x, y = loose_square(placing.at) or (0, 0)
    sides = [
        min(limits.MAP_SIDE, n + 5) if n + 4 > lifecycle.USUAL_SIDE else lifecycle.USUAL_SIDE
        for n in (x, y)
    ]
    lifecycle.start(play, lifecycle.blank(*sides))
    play.tell(
        f"A new encounter starts on a blank {sides[0]}×{sides[1]} map, with "
        f"<@{play.actor.id}> as its DM."
    )


def _new_token(play: Play, placing: Placing) -> Token:
    view, name = play.view, check_name(placing.name)
    fields = placing.stats.fields(view.settings.rules, view.sides)
    if placing.character:
        name = placing.character.name
        fields = _lasting_facts(placing.character) | fields
    owner = placing.owner
    if owner is None and not play.is_dm:
        owner = play.actor.id
    if monster := _monster_by_name(play, placing, owner):
        fields = facts_of(monster) | fields
        if (placing.count or 1) > 1 and match_key(monster.name) in map(match_key, singulars(name)):
            name = monster.name
    check_may_place_for(play, owner)
    owned = any(token.owner is not None for token in play.views.players.tokens.values())
    looks_hostile = (fields.get("monster") or owned) and not placing.character
    # In an import that is not shown yet, a party token would reveal the room that it stands in.
    hostile = owner is None and (looks_hostile or not play.encounter.header.shown)
    fields.setdefault("side", ENEMIES if hostile else PARTY)
    # The first of the party has to be put somewhere that nobody has seen.
    scouted = view.explored is not None and view.explored.any()
    at = square_in_view(play, placing.at, "place") if scouted else find_square(view, placing.at)
    token = replace(Token(id=0, name=name, at=at, owner=owner, hidden=placing.hidden), **fields)
    return replace(
        token, flying=token.speeds.hover and not token.speeds.walk and token.speeds.fly > 0
    )


def _monster_by_name(play: Play, placing: Placing, owner: int | None) -> Monster | None:
    """Return the SRD monster whose facts a new token takes because of its name alone.

    A player's first token, given a speed or a size, is their character, even if called Raven.
    """
    stats = placing.stats
    if placing.character or stats.monster is not None or stats.species is not None:
        return None
    is_first = owner is not None and all(t.owner != owner for t in play.view.tokens.values())
    if is_first and not placing.count and (stats.speed is not None or stats.size is not None):
        return None
    return monster_called(placing.name, play.view.settings.rules)


def _lasting_facts(saved: Token) -> TokenChanges:
    """Return the statistics that a saved character brings to a new encounter."""
    return TokenChanges(
        size=saved.natural_size or saved.size,
        speeds=saved.speeds,
        reaches=saved.reaches,
        strength=saved.strength,
        dexterity=saved.dexterity,
        initiative_modifier=saved.initiative_modifier,
        senses=saved.senses,
        traits=saved.traits,
        immunities=saved.immunities,
        monster=saved.monster,
        own_actions=saved.own_actions,
        own_form=saved.own_form,
        art=saved.art,
    )


def namesakes_of(play: Play, name: str, *, numbered: bool = False) -> list[Token]:
    """Return the tokens with this name.

    With `numbered`, return those that the players have seen, including any with a number after the
    name.
    """
    pattern = re.escape(name.casefold()) + (r"( \d+)?" if numbered else "")
    tokens = (t for t in play.encounter.tokens.values() if t.introduced or not numbered)
    return [token for token in tokens if re.fullmatch(pattern, token.name.casefold())]


def _tell_placed(play: Play, tokens: list[Token], placing: Placing) -> None:
    first = tokens[0]
    verb = "Ruling: the DM places" if placing.force else "Placed:"
    owner = "" if first.owner is None else f", played by <@{first.owner}>"
    with_senses = placing.stats.gives_senses or play.encounter.settings.light == "dark"
    stats = sourced_stat_line(first, with_senses=with_senses)
    if placing.character:
        stats = f"As saved: {stat_line(first, with_senses=with_senses)}"
    for some in play.by_audience(tokens):
        places = listed((f"{titled(token)} at {token.at}" for token in some), most=20)
        unseen = ""
        if not play.is_seen(some[0]):
            unseen = ", hidden until /reveal" if first.hidden else ", out of sight"
        play.tell(f"{verb} {places}{owner}{unseen}.", *some, shows_map=True)
        play.tell(f"{stats}.", *some)
    for token in tokens:
        note_secrets_met(play, token, [token.position])
