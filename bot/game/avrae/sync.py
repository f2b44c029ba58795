"""Bringing the encounter into line with Avrae's initiative summary, when a DM asks."""

from msgspec.structs import replace

from bot.game import lifecycle, limits
from bot.game.avrae.combatants import Seat, update_combatants, update_initiative
from bot.game.avrae.roster import Roster
from bot.game.avrae.turns import go_to_turn
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.turns.advance import begin_turns
from bot.game.turns.kept_by_avrae import avrae_keeps_turns, forget_turn_unless_current
from bot.game.turns.order import by_initiative, in_order, is_skipped, start_turns
from bot.game.turns.start_and_end import finish_turn, renew_reactions
from bot.rules.model.creature import PARTY

_MARGIN = 5  # squares beyond the farthest location, on a map that is made for the fight


def sync(play: Play, roster: Roster) -> None:
    """Apply what has changed in Avrae since it was last read, and take its turn.

    Hidden tokens are updated too, and stay hidden. A second sync changes nothing.
    """
    if not play.running:
        _start_for(play, roster)
    known = set(play.encounter.tokens)
    seats = update_combatants(play, roster)
    if not avrae_keeps_turns(play):
        _take_turns(play, seats, roster)
        if not play.encounter.avrae.ended:  # so that following can start from this turn
            play.update(avrae=replace(play.encounter.avrae, turn=roster.turn, turn_time=0))
            forget_turn_unless_current(play)
    else:
        update_initiative(play, seats)
        if roster.turn:
            go_to_turn(play, roster.turn)
    added = [token for key, token in play.encounter.tokens.items() if key not in known]
    if names := [token.name for token in added if token.side == PARTY]:
        text = f"Avrae does not say who plays {listed(names)}. /token edit owner: hands one over."
        play.tell_dm(text)
    if not play.events and play.state != play.before:
        play.tell_dm("Nothing changes on the map. I note the summary, to see what changes next.")


def _start_for(play: Play, roster: Roster) -> None:
    places = [each.at for each in roster.combatants if each.at and max(each.at) < limits.MAP_SIDE]
    width, height = (
        min(limits.MAP_SIDE, max([lifecycle.USUAL_SIDE, *(at[axis] + _MARGIN for at in places)]))
        for axis in (0, 1)
    )
    blank = lifecycle.blank(width, height)
    lifecycle.start(play, replace(blank, header=replace(blank.header, name=roster.name)))
    play.tell(f"<@{play.actor.id}> starts an encounter on {width}×{height} squares.")


def _take_turns(play: Play, seats: list[Seat], roster: Roster) -> None:
    before = play.encounter
    goes_on = before.turns.mode == "initiative"
    if not goes_on:
        start_turns(play, "initiative")
    update_initiative(play, seats, tell_anyway=not goes_on)
    round_, acted, up = _whose_turn(play, seats, max(1, roster.round))
    if goes_on and (round_, up) == (before.turns.round, before.turns.up):
        return
    _pass_turns(play, round_, acted, up, counting=goes_on)
    begin_turns(play, [play.token(key) for key in up], ())


def _whose_turn(
    play: Play, seats: list[Seat], round_: int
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
