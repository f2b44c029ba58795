"""Setting tokens down, changing them and taking them away."""

import re
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from bot.game import limits, setup
from bot.game.aftermath import note_secrets_met, relocate
from bot.game.describe import stat_line
from bot.game.encounter import Token
from bot.game.labels import introduce, relabel
from bot.game.lookup import check_runs, find_square, is_own
from bot.game.names import check_name
from bot.game.play import Play
from bot.game.refusal import RefusedError, listed, within
from bot.game.stats import Stats, facts_of
from bot.game.zones import end_zone
from bot.rules.bestiary import find_monster
from bot.rules.creature import ENEMIES, PARTY, Creature
from bot.rules.grids import window
from bot.rules.occupancy import in_the_way
from bot.rules.room import nearest_free, rings, room_for
from bot.rules.scene import Scene
from bot.rules.square import Position, Square, parse_square
from bot.rules.support import STEP_HEIGHT

# What a saved character brings to a new encounter.
_LASTING = (
    *("size", "speeds", "reaches", "strength", "dexterity", "initiative_modifier"),
    *("senses", "traits", "immunities", "monster", "art"),
)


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


def place(play: Play, placing: Placing) -> list[Token]:
    if not play.running:
        _start_for(play, placing)
    if placing.hidden or placing.force:
        play.require_dm("place a hidden token" if placing.hidden else "force a placing")
    count = 1 if placing.count is None else placing.count
    within(count, 1, limits.TOKENS_AT_ONCE, "count")
    if len(play.view.tokens) + count > limits.TOKENS:
        raise RefusedError(f"A map holds {limits.TOKENS} tokens. /token remove some first.")
    first = _new_token(play, placing)
    scene = play.views.truth if first.hidden else play.views.in_public
    check_room(scene, first, first.at, free=not placing.force, quiet=not _is_mapped(play, first.at))
    if count > 1 or (placing.count and _namesakes(play, first.name, numbered=True)):
        first = replace(first, numbered=True)
    tokens = [
        replace(first, id=play.new_id(), at=square, elevation=scene.floor_under(first, square))
        for square in _spread(scene, first, count)
    ]
    namesakes, met = _namesakes(play, first.name), play.views.table.tokens
    play.store("tokens", *tokens)
    if not first.numbered and play.is_seen(tokens[0]):
        namesakes = [token for token in namesakes if token.introduced or token.id in met]
    if namesakes and not first.numbered:
        raise RefusedError(
            f"There is already a token called {namesakes[0].name}. Use another name, count:1 to "
            "number this one, or /move to move that one."
        )
    introduce(play)
    tokens = [play.token(token) for token in tokens]
    _tell_placed(play, tokens, placing)
    return tokens


def _start_for(play: Play, placing: Placing) -> None:
    """A map with room around the square, and no more than the limits allow."""
    x, y = parse_square(placing.at) or (0, 0)
    sides = [
        min(limits.MAP_SIDE, n + 5) if n + 4 > setup.USUAL_SIDE else setup.USUAL_SIDE
        for n in (x, y)
    ]
    setup.start(play, setup.blank(*sides))
    play.tell(
        f"A new encounter starts on a blank {sides[0]}×{sides[1]} map, with "
        f"<@{play.actor.id}> as its DM."
    )


def _new_token(play: Play, placing: Placing) -> Token:
    view, name = play.view, check_name(placing.name)
    fields = placing.stats.fields(view.settings.rules)
    if placing.character:
        name = placing.character.name
        fields = {key: getattr(placing.character, key) for key in _LASTING} | fields
    elif placing.stats.monster is None:
        monster = find_monster(re.sub(r"\s*\d+$", "", name), view.settings.rules)
        fields = (facts_of(monster) if monster else {}) | fields
    owner = placing.owner
    if owner is None and not play.is_dm:
        owner = play.actor.id
    if owner != play.actor.id and owner is not None:
        play.require_dm("give a token to someone else")
    owned = any(token.owner is not None for token in play.views.table.tokens.values())
    hostile = owner is None and (fields.get("monster") or owned) and not placing.character
    fields.setdefault("side", ENEMIES if hostile else PARTY)
    at = find_square(view, placing.at)
    return Token(id=0, name=name, at=at, owner=owner, hidden=placing.hidden, **fields)


def _namesakes(play: Play, name: str, *, numbered: bool = False) -> list[Token]:
    """With `numbered`, those whom the table has met that have it before a number too."""
    pattern = re.escape(name.casefold()) + (r"( \d+)?" if numbered else "")
    tokens = (t for t in play.encounter.tokens.values() if t.introduced or not numbered)
    return [token for token in tokens if re.fullmatch(pattern, token.name.casefold())]


def _is_mapped(play: Play, square: Square) -> bool:
    explored = play.view.explored
    return play.is_dm or explored is None or bool(explored[square.y, square.x])


def check_room(
    scene: Scene, token: Creature, square: Square, *, free: bool = True, quiet: bool = False
) -> Position:
    """Its place on the ground there, or a refusal. A `quiet` one tells nothing of the ground."""
    ground, width = scene.board.ground, token.size.width
    stranger = replace(token, mount=None)
    space = f"{token.name} is {token.size.title()} and fills {width}×{width} squares"
    if not ground.holds(Square(square.x + width - 1, square.y + width - 1)):
        cause = f"{space}, so from {square} it would hang off the map."
    elif not room_for(scene, replace(stranger, at=square), free=False)[square.y, square.x]:
        if quiet:
            raise RefusedError(f"There is no room at {square}. Try a square that the party sees.")
        solid = scene.board.solid[square.y, square.x]
        cause = f"{space}, and walls leave no room at {square}."
        cause = f"{square} is too narrow for {token.name}." if width == 1 else cause
        cause = f"{square} is a wall or a closed door." if solid else cause
    else:
        at = Position(*square, scene.floor_under(stranger, square))
        others = in_the_way(scene, stranger, at) if free else []
        if not others:
            return at
        cause = f"{square} is taken by {listed(other.name for other in others)}."
    nearest = [] if quiet else nearest_free(scene, stranger, square, square)[:3]
    raise RefusedError(cause + (f" There is room at {listed(nearest, 'or')}." if nearest else ""))


def _spread(scene: Scene, token: Token, count: int) -> list[Square]:
    """The token's own square, then the nearest free ones on the same floor."""
    squares, width = [token.at], token.size.width
    if count == 1:
        return squares
    room, floor = room_for(scene, token, free=True), scene.board.floor(width).astype(int)
    room &= abs(floor - floor[token.at.y, token.at.x]) <= STEP_HEIGHT
    for ring in rings(scene.board, token.at):
        for x, y in sorted(ring, key=lambda s: (s.y != token.at.y, s.x < token.at.x, s.y, s.x)):
            last = squares[-1]
            room[window(last.x - width + 1, last.y - width + 1, last.x + width, last.y + width)] = 0
            if room[y, x]:
                squares.append(Square(x, y))
            if len(squares) == count:
                return squares
    raise RefusedError(f"There is room for only {len(squares)} of them around {token.at}.")


def _tell_placed(play: Play, tokens: list[Token], placing: Placing) -> None:
    first = tokens[0]
    owner = "" if first.owner is None else f", played by <@{first.owner}>"
    source = "As saved" if placing.character else f"SRD {first.monster}" if first.monster else ""
    for seen in (True, False):
        if some := [token for token in tokens if play.is_seen(token) == seen]:
            places = listed((f"{t.name} ({t.label}) at {t.at}" for t in some), most=20)
            verb = "Ruling: the DM places" if placing.force else "Placed:"
            unseen = "" if seen else ", hidden until /reveal" if first.hidden else ", out of sight"
            play.tell(f"{verb} {places}{owner}{unseen}.", *some, shows_map=True)
            play.tell(f"{source}{': ' * bool(source)}{stat_line(first)}.", *some)
    for token in tokens:
        note_secrets_met(play, token, [token.position])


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
        others = [t for t in _namesakes(play, name) if t.id != token.id]
        if any(other.introduced or not play.is_seen(token) for other in others):
            raise RefusedError(f"There is already a token called {name}. Choose another name.")
    scene, seen, edited = play.scene_for(token), play.is_seen(token), replace(token, **changes)
    if edited == token:
        return
    if edited.size != token.size:
        _check_resize(scene, token, edited)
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


def _check_resize(scene: Scene, token: Token, edited: Token) -> None:
    mount = scene.carrier(token)
    riders = [rider.size.rank for rider in scene.riders_of(token)]
    if edited.size.rank <= max(riders, default=-1) or (
        token.mount is not None and edited.size.rank >= mount.size.rank
    ):
        raise RefusedError("A mount must be larger than its rider. /dismount first.")
    if edited.size.width > token.size.width and token.mount is None:
        check_room(scene, edited, token.at)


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
    for rider in encounter.tokens.values():
        if rider.mount in keys:
            play.put(rider, mount=None)
    play.discard("rulings", *(r.id for r in encounter.rulings.values() if r.token in keys))
    attacks = encounter.attacks.values()
    play.discard("attacks", *(a.id for a in attacks if a.attacker in keys or a.mover in keys))
    play.discard("tokens", *keys)
