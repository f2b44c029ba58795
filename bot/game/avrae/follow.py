"""Following a combat live, from Avrae's turn messages and the edits of its summary.

Each of them says how things stand, not what changed, so a repeat does nothing and a missed one
is made up for by the next. Avrae edits its summary late, so an edit may only move the turn forward.
Going back takes a turn message.
"""

from typing import NamedTuple

from msgspec.structs import replace

from bot.game.avrae.combatants import (
    is_in_play,
    link,
    update_combatants,
    update_health,
    update_initiative,
)
from bot.game.avrae.roster import Combatant, Roster, TurnMessage, tokens_of
from bot.game.avrae.turns import announce_quietly, go_to_turn, is_ahead, is_same_turn, take_over
from bot.game.permissions.roles import is_invited
from bot.game.play import Play
from bot.game.state.avrae import AvraeSlot, AvraeTracker
from bot.game.state.events import Event, TurnBegan, TurnEnded
from bot.game.turns.order import start_turns
from bot.game.visibility.fog import is_ours
from bot.rules.model.creature import PARTY

# After `!i prev`, a late edit can still show the turn that was left. A minute, in Discord ids.
_LATE_EDIT_TIME = 60_000 << 22
_LARGE_GROUP = 8  # the summary does not list the members of such a group


class Passing(NamedTuple):
    """A turn has passed. `start` is the index of the first event that this caused."""

    start: int
    is_worth_posting: bool


def follow_turn(play: Play, message: TurnMessage, time: int) -> Passing | None:
    """End the last turn and begin the one in Avrae's message, unless that is old news."""
    tracker, turn = play.encounter.avrae, message.turn
    if play.encounter.settings.follow != "avrae" or _is_old_turn(tracker, message, time):
        return None
    if tracker.ended:  # a new combat, whose summary has not been heard of yet
        play.update(avrae=replace(tracker, ended=False, summary=0))
    acting = _tokens_acting(play, message)
    _note_health(play, message)
    if tracker.turn is None:
        take_over(play, turn)
    _give_tokens(play, acting, message.users)
    start = len(play.events)
    go_to_turn(play, turn, acting)
    if not any(isinstance(event, TurnBegan) for event in play.events[start:]):
        announce_quietly(play)
    marked = replace(play.encounter.avrae, turn_time=time, turn_message=time, announced=True)
    play.update(avrae=marked)
    _account_for_silent_change(play)
    up = play.views.players.tokens_acting
    calls_a_player = any(is_ours(play.encounter, t) and not t.has("dead") for t in up)
    return Passing(start, calls_a_player or _has_news(play.events[start:]))


def _has_news(events: list[Event]) -> bool:
    """Whether the table is told more than who is up, such as a fall or a hazard."""
    return any(not (e.secret or isinstance(e, TurnBegan | TurnEnded)) for e in events)


def _is_old_turn(tracker: AvraeTracker, message: TurnMessage, time: int) -> bool:
    if time <= max(tracker.turn_message, tracker.summary):
        return True
    if tracker.ended:
        return time < tracker.summary_time
    if is_same_turn(tracker.turn, message.turn):
        return tracker.announced
    return time < tracker.turn_time and not is_ahead(tracker, message.turn)


def _tokens_acting(play: Play, message: TurnMessage) -> tuple[int, ...]:
    """Find the turn's tokens, since its message can come before any summary that lists them."""
    turn = message.turn
    keys = [key for s in play.encounter.avrae.order if s.name == turn.name for key in s.tokens]
    if message.combatants:
        keys += [entry.token for entry in link(play, message.combatants)]
    elif not keys:
        named = [Combatant(name=turn.name, initiative=turn.initiative)]
        keys += [token.id for token in tokens_of(named, [*play.encounter.tokens.values()]).values()]
    acting = tuple(key for key in dict.fromkeys(keys) if key in play.encounter.tokens)
    # Only this message names the members of a large group.
    tracker = play.encounter.avrae
    order = [AvraeSlot(s.name, acting) if s.name == turn.name else s for s in tracker.order]
    is_rerolled = any(play.token(key).initiative != turn.initiative for key in acting)
    if is_rerolled and tracker.turn and turn.round > tracker.turn.round:
        order.sort(key=lambda slot: slot.name != turn.name)  # the old order no longer holds
    for key in acting:
        play.update_token(key, initiative=turn.initiative)
    play.update(avrae=replace(tracker, order=tuple(order)))
    return acting


def _note_health(play: Play, message: TurnMessage) -> None:
    """Take a large group's health, and any death whose edit was missed, from a turn message."""
    told = [
        Combatant(name=name, initiative=0, down="dead", health="dead") for name in message.slain
    ]
    if len(message.combatants) >= _LARGE_GROUP:
        told += [replace(member, group=message.turn.name) for member in message.combatants]
    update_health(play, told)


def _give_tokens(play: Play, acting: tuple[int, ...], users: tuple[int, ...]) -> None:
    """Give the party's ownerless tokens to the mentioned player, if it is clear who that is."""
    tokens = [play.token(key) for key in acting]
    ownerless = [token for token in tokens if token.owner is None and token.side == PARTY]
    if len(users) > 1:  # a group's players are in no particular order
        owners = {token.owner for token in tokens}
        users = tuple(user for user in users if user not in owners and len(ownerless) == 1)
    if len(users) != 1 or users[0] in play.encounter.header.dms or not is_invited(play, users[0]):
        return
    for token in ownerless:
        if not token.hidden:
            play.update_token(token, owner=users[0])
            play.tell(f"{token.name} is played by <@{users[0]}>.", token)


def follow_summary(play: Play, roster: Roster, message: int, time: int) -> Passing | None:
    """Apply what has changed in the summary, and catch up with its turn."""
    if not _is_current(play, message, time):
        return None
    if _is_another_combat(play.encounter.avrae, roster, message):
        _close_combat(play)  # in case its end was missed
    play.update(avrae=replace(play.encounter.avrae, summary=message, ended=False))
    update_initiative(play, update_combatants(play, roster))
    tracker, turn, passing = play.encounter.avrae, roster.turn, None
    may_be_late = time < tracker.turn_time + tracker.went_back * _LATE_EDIT_TIME
    if turn and is_same_turn(tracker.turn, turn):
        go_to_turn(play, turn)  # someone may have joined the group that is up
    elif turn and is_ahead(tracker, turn) and not may_be_late:
        if tracker.turn is None:
            take_over(play, turn)
        start = len(play.events)
        go_to_turn(play, turn)
        play.update(avrae=replace(play.encounter.avrae, turn_time=time))
        passing = Passing(start, _has_news(play.events[start:]))
    # Most edits change only hit points. They are not stored, so they never stand in an undo's way.
    if play.state != play.before:
        play.update(avrae=replace(play.encounter.avrae, summary_time=time))
        _account_for_silent_change(play)
    return passing


def _is_another_combat(tracker: AvraeTracker, roster: Roster, message: int) -> bool:
    """Whether the summary is of a later combat than the last one that was read."""
    known = tracker.turn
    if not tracker.summary:  # a turn with no time is from a sync by hand, which may be old
        return known is not None and not tracker.turn_time and roster.round < known.round
    if message == tracker.summary:
        return False
    # `!i reroll` pins a new summary of the same combat, in the same round and with nobody up.
    if known is None or roster.round < known.round:
        return True
    return roster.turn is not None and not (known.round > 1 and is_same_turn(known, roster.turn))


def end_combat(play: Play, roster: Roster | None, message: int, time: int) -> None:
    """Free the turns, as the summary says that Avrae's combat is over."""
    if _is_current(play, message, time):
        if roster and message == play.encounter.avrae.summary:
            update_combatants(play, roster)  # the edit with the last blow may have been lost
        _close_combat(play)
        play.update(
            avrae=replace(play.encounter.avrae, summary=message, summary_time=time, ended=True)
        )
        _account_for_silent_change(play)


def _is_current(play: Play, message: int, time: int) -> bool:
    """Whether an edit is the newest that is known, and of a combat that is not over."""
    tracker = play.encounter.avrae
    is_over = message < tracker.summary or (message == tracker.summary and tracker.ended)
    return (
        play.encounter.settings.follow == "avrae" and time >= tracker.summary_time and not is_over
    )


def _close_combat(play: Play) -> None:
    tracker = play.encounter.avrae
    entries = tuple(entry for entry in tracker.entries if is_in_play(play, entry))
    play.update(avrae=AvraeTracker(entries=entries, summary_time=tracker.summary_time))
    if tracker.turn is not None:
        play.tell("The combat has ended in Avrae.")
        start_turns(play, "free")


def _account_for_silent_change(play: Play) -> None:
    """Give a change that says nothing a line, so that a DM's /undo can say what it took back."""
    if not play.events:
        play.tell_dm("Avrae's tracker is noted. Nothing changes on the map.")
