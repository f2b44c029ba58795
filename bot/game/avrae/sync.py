"""Bringing the encounter into line with another bot's initiative tracker."""

import re

from msgspec.structs import replace

from bot.game import lifecycle, limits
from bot.game.avrae.roster import Combatant, Roster, members_of, tokens_of
from bot.game.describe import altitude
from bot.game.effects.conditions import apply_condition, end_conditions
from bot.game.effects.labels import introduce
from bot.game.effects.relocate import relocate
from bot.game.errors import RefusedError
from bot.game.parsing.stats import facts_of
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.game.turns.order import announce, by_initiative, in_order, is_skipped, start_turns
from bot.game.turns.start_and_end import begin_turn, finish_turn, renew_reactions
from bot.rules.grid.square import SQUARE_FEET, Position, Square
from bot.rules.model.creature import ENEMIES, PARTY, Condition
from bot.rules.movement.falling import can_stay_flying
from bot.rules.movement.free_space import nearest_free, room_for
from bot.rules.srd.bestiary import find_monster
from bot.rules.srd.conditions import CONDITIONS, DEADLY_EXHAUSTION, PASSING

# The id of a token, and the entry that gives its turn.
_Seat = tuple[int, Combatant]
_MARGIN = 5  # squares beyond the farthest location, on a map that is made for the fight


def sync(play: Play, roster: Roster) -> None:
    """Update tokens, conditions and turns to match Avrae. A second sync changes nothing.

    Hidden tokens are updated too, and stay hidden.
    """
    if not play.running:
        _start_for(play, roster)
    tokens = list(play.encounter.tokens.values())
    found = tokens_of(roster.combatants, tokens)
    if len(tokens) + len(roster.combatants) - len(found) > limits.TOKENS:
        raise RefusedError(f"A map holds {limits.TOKENS} tokens. /token remove some first.")
    keys = {}
    # Combatants with a location go first, so that no new token takes their square.
    for index, combatant in sorted(
        enumerate(roster.combatants), key=lambda pair: (pair[0] not in found, pair[1].at is None)
    ):
        token = _follow(play, found[index], combatant) if index in found else _add(play, combatant)
        _take_conditions(play, token, combatant, roster.lists_effects)
        keys[index] = token.id
    seats = [(keys[index], combatant) for index, combatant in enumerate(roster.combatants)]
    for group in roster.folded:
        seated = {key for key, _ in seats}
        members = members_of(group, [token for token in tokens if token.id not in seated])
        seats += [(token.id, group) for token in members]
        play.tell_dm(f"Avrae does not list who is in {group.name}.")
    _take_turns(play, sorted(seats, key=lambda seat: -seat[1].initiative), roster)
    _tell_of_unowned(play, [key for index, key in keys.items() if index not in found])


def _tell_of_unowned(play: Play, added: list[int]) -> None:
    if names := [token.name for token in map(play.token, added) if token.side == PARTY]:
        text = f"Avrae does not say who plays {listed(names)}. /token edit owner: hands one over."
        play.tell_dm(text)


def _start_for(play: Play, roster: Roster) -> None:
    places = [each.at for each in roster.combatants if each.at and max(each.at) < limits.MAP_SIDE]
    width, height = (
        min(limits.MAP_SIDE, max([lifecycle.USUAL_SIDE, *(at[axis] + _MARGIN for at in places)]))
        for axis in (0, 1)
    )
    blank = lifecycle.blank(width, height)
    lifecycle.start(play, replace(blank, header=replace(blank.header, name=roster.name)))
    play.tell(f"<@{play.actor.id}> starts an encounter on {width}×{height} squares.")


def _fits(play: Play, token: Token, at: Square) -> bool:
    """Whether the token fits between the walls. Avrae lets tokens share a square."""
    scene = play.views.everything
    return scene.board.ground.holds(at) and bool(room_for(scene, token, free=False)[at.y, at.x])


def _add(play: Play, combatant: Combatant) -> Token:
    encounter, scene = play.encounter, play.views.seen_on_true_map
    name, side = combatant.name, PARTY if combatant.is_player else ENEMIES
    token = Token(id=play.new_id(), name=name, at=Square(0, 0), side=side)
    monster = find_monster(re.sub(r"\s*\d+$", "", name), encounter.settings.rules)
    token = replace(token, **facts_of(monster)) if monster else token
    token = replace(token, size=combatant.size or token.size)
    at, why = combatant.at, ""
    if at is None or not _fits(play, token, at):
        why = f", as there is no room at {at}" if at else ", as Avrae gives no location"
        near = at if at and encounter.ground.holds(at) else token.at
        free = nearest_free(scene, token, near, near)
        if not free:
            raise RefusedError(f"There is no room for {name}. /place it, then sync again.")
        at = free[0]
    play.save(replace(token, at=at, elevation=scene.floor_under(token, at)))
    introduce(play)
    token = _set_down(play, play.token(token), at, combatant.height or 0)
    where = f"{at}{altitude(play.views.everything.height_of(token))}"
    play.tell(f"New: {token.name}, {token.size.title()}, at {where}{why}.", token, shows_map=True)
    return token


def _follow(play: Play, token: Token, combatant: Combatant) -> Token:
    if token.mount is not None:  # it is wherever its mount is
        return token
    resized, at = replace(token, size=combatant.size or token.size), combatant.at or token.at
    if (resized.size, at) != (token.size, token.at) and not _fits(play, resized, at):
        play.tell_dm(f"{token.name} stays as it is: there is no room at {at}.", token)
        return token
    height = (
        play.views.everything.height_of(token) if combatant.height is None else combatant.height
    )
    now = play.update_token(token, size=resized.size)
    if at != token.at or combatant.height is not None:
        now = _set_down(play, now, at, height)
    if now.size != token.size:
        play.tell(f"{token.name} is now {now.size.title()}.", now, shows_map=True)
    if now.position != token.position:
        now = play.update_token(now, trail=None)
        where = f"{at}{altitude(play.views.everything.height_of(now))}"
        play.tell(f"{token.name} is put at {where}.", now, shows_map=True)
    return now


def _set_down(play: Play, token: Token, at: Square, height: int) -> Token:
    """Put the token on a square, at `height` only if it can fly, or it would fall at each sync."""
    truth = play.views.everything
    height = min(max(height, 0), limits.HEIGHT) // SQUARE_FEET * SQUARE_FEET
    if height and not can_stay_flying(truth, token):
        play.tell_dm(f"{token.name} cannot fly, so its height is left out.", token)
        height = 0
    place = Position(*at, truth.floor_under(token, at) + height)
    return relocate(play, token, place, flying=height > 0)


def _take_conditions(play: Play, token: Token, combatant: Combatant, complete: bool) -> None:
    """Copy Avrae's conditions. Keep any with a source or duration, as they were added here."""
    stated = combatant.conditions
    implied = {"lethargic"}
    if "dead" in stated or "unconscious" in stated or DEADLY_EXHAUSTION in stated.values():
        implied |= {"prone", "dead", "unconscious"}
    ended = [
        held
        for held in token.conditions
        if held.name in CONDITIONS | PASSING and held.name not in {*stated, *implied}
        if complete and held.source is None and held.rounds is None
    ]
    end_conditions(play, token, ended)
    for name, level in stated.items():
        if not any((held.name, held.level) == (name, level) for held in token.conditions):
            apply_condition(play, token, Condition(name, level=level))


def _take_turns(play: Play, seats: list[_Seat], roster: Roster) -> None:
    before = play.encounter
    goes_on = before.turns.mode == "initiative"
    if not goes_on:
        start_turns(play, "initiative")
    told = _order_line(play, seats) if goes_on else ""
    for rank, (key, combatant) in enumerate(seats, -len(seats)):
        play.update_token(key, initiative=combatant.initiative, tie_rank=rank)
    if (line := _order_line(play, seats)) != told:
        play.tell(line, *in_order(play.views.players))
    round_, acted, up = _whose_turn(play, seats, max(1, roster.round))
    if goes_on and (round_, up) == (before.turns.round, before.turns.up):
        return
    _pass_turns(play, round_, acted, up, counting=goes_on)
    if up:
        announce(play, up, ())
    for key in up:
        begin_turn(play, play.token(key))


def _order_line(play: Play, seats: list[_Seat]) -> str:
    """Describe the turn order of the tokens that the players see."""
    seated, order = dict(seats), in_order(play.views.players)
    scores = [f"{t.name} {t.initiative or 0:g}" for t in order if t.id in seated]
    line = f"The order, from Avrae: {listed(scores, most=30) or 'nobody yet'}."
    if others := [token.name for token in order if token.id not in seated]:
        line += f" Not in Avrae, and still in the fight: {listed(others, most=10)}."
    return line


def _whose_turn(
    play: Play, seats: list[_Seat], round_: int
) -> tuple[int, set[int], tuple[int, ...]]:
    """Return the round, who has acted in it, and who is up, skipping unseen and absent tokens."""
    table, marked = play.views.players, [key for key, entry in seats if entry.is_up]
    scored = [token for token in play.encounter.tokens.values() if token.initiative is not None]
    order = [token.id for token in by_initiative(scored)]
    ready = [token.id for token in in_order(table) if not is_skipped(table, token)]
    start = order.index(marked[0]) if marked else 0
    for index in range(start, start + len(order)):
        laps, place = divmod(index, len(order))
        if (key := order[place]) in ready:
            up = [each for each in ready if each in marked] if key in marked else [key]
            return round_ + laps, set(order[:place]), tuple(up)
    return round_, set(), ()


def _pass_turns(
    play: Play, round_: int, acted: set[int], up: tuple[int, ...], *, counting: bool
) -> None:
    """Move the turn order on to Avrae's. With `counting`, end the turns that passed there."""
    turns = play.encounter.turns
    for token in play.encounter.tokens.values():
        acted_in = round_ - (token.id not in acted)
        if counting and (acted_in > token.acted_in or token.id in turns.up):
            if token.id not in turns.up:
                renew_reactions(play, token)
            finish_turn(play, token, skipped=True)
        play.update_token(token, acted_in=acted_in)
    play.update(turns=replace(turns, round=round_, up=up, past=()))
