"""Updating a running turn order after any change: who is still up, and who comes next."""

from collections.abc import Callable

from msgspec.structs import replace

from bot.game.effects.conditions import count_down
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import ORDERED, Token
from bot.game.state.events import TurnBegan, Waiting
from bot.game.turns.kept_by_avrae import avrae_keeps_turns
from bot.game.turns.order import (
    announce,
    awaited,
    in_order,
    is_skipped,
    next_round,
    pass_over,
    side_order,
)
from bot.game.turns.start_and_end import begin_turn, count_zones_down
from bot.game.visibility.known import Known
from bot.rules.model.creature import TurnState


def keep_order(play: Play, d20: Callable[[], int]) -> None:
    """Roll initiative for new tokens, and make sure that the right tokens are up."""
    if play.encounter.turns.mode not in ORDERED:
        return
    if avrae_keeps_turns(play):
        _mark_late_movement(play)
        return
    if play.encounter.turns.mode == "initiative":
        _roll_for_newcomers(play, d20)
    else:
        _hold_latecomers(play)
    table, turns = play.views.players, play.encounter.turns
    ready = [token for token in in_order(table) if not is_skipped(table, token)]
    for key in turns.up:
        if key in play.encounter.tokens and key not in table.tokens:
            vanished = play.update_token(key, acted_in=turns.round)
            count_down(play, vanished)
            count_zones_down(play, vanished)
    _mark_late_movement(play)
    if up := _still_up(play, ready):
        _put_up(play, up)
        _tell_of_waiting(play, up)
    elif ready:
        _begin_next_turn(play, ready)
    else:
        _put_up(play, [])


def _still_up(play: Play, ready: list[Token]) -> list[Token]:
    turns = play.encounter.turns
    # Whoever mounts the one that is up, or is already up and mounts, goes on with that turn.
    up = [
        t for t in ready if t.id in turns.up or (t.mount in turns.up and t.acted_in < turns.round)
    ]
    if not up or turns.mode != "sides":
        return up
    earlier = (play.before or play.encounter).tokens
    side = earlier.get(up[0].id, up[0]).side  # it may just have changed sides
    return [token for token in ready if token.side == side and token.acted_in < turns.round]


def _put_up(play: Play, up: list[Token]) -> None:
    turns, keys = play.encounter.turns, tuple(token.id for token in up)
    if keys != turns.up:
        play.update(turns=replace(turns, up=keys))


def _table_before(play: Play) -> Known | None:
    """What the table knew before this action, unless that was of another encounter."""
    before = play.views_before
    if before is None or before.encounter.header.id != play.encounter.header.id:
        return None
    return before.players


def _begin_next_turn(play: Play, ready: list[Token]) -> None:
    is_first = not (play.encounter.turns.up or play.encounter.turns.past)
    up = _next_up(play)
    if not up:
        next_round(play)
        up = _next_up(play)
    _put_up(play, up)
    if not up:
        return
    turns = play.encounter.turns
    if is_first and turns.mode == "initiative" and len(ready) > 1:
        play.tell(f"The order: {listed((token.name for token in ready), most=30)}.", *ready)
    begin_turns(play, up, () if is_first else _playing_on(play))


def begin_turns(play: Play, up: list[Token], not_pinged: tuple[int, ...]) -> None:
    """Announce and begin the turns of tokens that have just been put up."""
    if seen := [token.id for token in up if play.is_seen(token)]:
        announce(play, seen, not_pinged)
    for each in {t.id: t for token in up for t in play.turn_group(token)}.values():
        begin_turn(play, each)


def _playing_on(play: Play) -> tuple[int, ...]:
    """Return the users who have just played, and so need no ping if they are up again.

    With side initiative, that is only the user who ended the side's turn.
    """
    earlier = _table_before(play)
    if earlier is None:
        return ()
    return tuple(u for u in awaited(earlier) if earlier.mode != "sides" or u == play.actor.id)


def _tell_of_waiting(play: Play, up: list[Token]) -> None:
    """Announce who is awaited, if that has changed in the middle of a turn."""
    earlier = _table_before(play)
    if earlier is None or any(isinstance(event, TurnBegan) for event in play.events):
        return
    already = awaited(earlier)
    called = [user for user in awaited(play.views.players) if user not in already]
    if called or play.encounter.turns.up != earlier.up:
        keys, names = tuple(token.id for token in up), tuple(token.name for token in up)
        play.emit(Waiting(tokens=keys, names=names, pings=tuple(called)))


def _mark_late_movement(play: Play) -> None:
    """Flag movement made after a token's turn, so that its next turn does not pay for it.

    It happens when a mount is ridden after its own turn, or a monster runs out of sight.
    """
    earlier, number = (play.before or play.encounter).tokens, play.encounter.turns.round
    for token in play.encounter.tokens.values():
        was = earlier.get(token.id, token)
        changed = (token.turn, token.acted_in) != (was.turn, was.acted_in)
        if changed and token.acted_in >= number and token.turn != TurnState():
            play.update_turn(token, late=True)


def _roll_for_newcomers(play: Play, d20: Callable[[], int]) -> None:
    rolled = [
        play.update_token(token, initiative=d20() + token.initiative_modifier)
        for token in play.views.players.tokens.values()
        if token.initiative is None and token.id not in play.views.players.leaders
    ]
    if rolled:
        scores = listed((f"{token.initiative:g} for {token.name}" for token in rolled), most=30)
        play.tell(f"Initiative is rolled: {scores}.", *rolled)


def _hold_latecomers(play: Play) -> None:
    """Make a token that joins after its side has acted wait for the next round."""
    earlier, table = _table_before(play), play.views.players
    if earlier is None or earlier.mode != "sides" or not earlier.up:
        return
    sides = side_order([*earlier.tokens.values(), *table.tokens.values()])
    gone = sides[: sides.index(earlier.tokens_up[0].side)]
    late = [
        play.update_token(token, acted_in=table.round)
        for token in in_order(table)
        if token.id not in earlier.tokens and token.side in gone and token.acted_in < table.round
    ]
    if late:
        names = listed(token.name for token in late)
        play.tell(
            f"{names} will act in round {table.round + 1}: that side has had its turn.", *late
        )


def _next_up(play: Play) -> list[Token]:
    """Return the tokens that act next this round, ending the turns of the dead and the absent."""
    table = play.views.players
    waiting = [token for token in in_order(table) if token.acted_in < table.round]
    for token in waiting:
        together = (
            [t for t in waiting if t.side == token.side] if table.mode == "sides" else [token]
        )
        if up := [each for each in together if not is_skipped(table, each)]:
            return up
        if not token.has("dead"):
            play.tell(f"{token.name} is away, and is skipped.", token)
        for each in play.turn_group(token):
            pass_over(play, each)
            play.update_token(each, acted_in=table.round)
    return []
