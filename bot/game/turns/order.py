"""The turn order: who is up, and how turns and rounds end or go back.

Tokens that the table does not see are not in the order. The DM moves them at any time, and their
movement comes back with each round.
"""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from bot.game.effects.durations import end_effects_at_start_of_turn
from bot.game.errors import RefusedError
from bot.game.phrases import listed, with_verb
from bot.game.play import CLOCK, Play
from bot.game.state.encounter import (
    ORDERED,
    Encounter,
    EndedTurn,
    PastTurn,
    Token,
    TurnMode,
    Turns,
)
from bot.game.state.events import TurnBegan, TurnEnded
from bot.game.turns.kept_by_avrae import (
    avrae_keeps_turns,
    check_turns_are_kept_here,
    is_outside_avraes_order,
)
from bot.game.turns.start_and_end import (
    begin_turn,
    clear_late_movement,
    count_zones_down,
    finish_turn,
    renew_reactions,
)
from bot.game.visibility.known import Known
from bot.rules.grid.square import Feet
from bot.rules.model.creature import ENEMIES, NEUTRAL, PARTY, TurnState

_TURNS_KEPT = 20
MODE_MEANINGS: dict[TurnMode, str] = {
    "free": "Turns are free: anyone moves at any time, and /endturn gives fresh movement.",
    "initiative": "Turns go by initiative.",
    "sides": "Turns go by sides, the party first.",
    "explore": "Exploring: move as far as you like. /move token:party moves the whole group.",
}


class NotYourTurnError(RefusedError):
    """A token may not act now. What it was asked to do can still be previewed and queued."""


def waiting_key(encounter: Encounter) -> str | None:
    """Return a key for the current wait, so that a reminder can tell when the wait has ended."""
    header, turns = encounter.header, encounter.turns
    if header.ended or not header.shown or turns.mode not in ORDERED or not turns.up:
        return None
    first = encounter.tokens.get(turns.up[0])
    who = first.side if first and turns.mode == "sides" else turns.up[0]
    return f"{header.id}:{turns.round}:{who}"


def by_initiative(tokens: Iterable[Token]) -> list[Token]:
    return sorted(tokens, key=lambda token: (-(token.initiative or 0), token.tie_rank))


def side_order(tokens: Iterable[Token]) -> list[str]:
    others = (token.side for token in tokens if token.side != NEUTRAL)
    return list(dict.fromkeys([PARTY, ENEMIES, *others, NEUTRAL]))


def in_order(table: Known) -> list[Token]:
    """Return the tokens in turn order. A ridden mount shares its rider's place."""
    ridden = {token.mount for token in table.tokens.values() if not token.has("dead")}
    tokens = [token for token in table.tokens.values() if token.id not in ridden]
    tokens = [token for token in tokens if token.id not in table.leaders]
    if table.mode != "sides":
        return by_initiative(tokens)
    sides = side_order(tokens)
    return sorted(tokens, key=lambda token: sides.index(token.side))


def is_skipped(table: Known, token: Token) -> bool:
    return token.has("dead") or table.keeper(token) in table.absences


def awaited(table: Known) -> tuple[int, ...]:
    return tuple(
        dict.fromkeys(user for token in table.tokens_acting for user in table.runners(token))
    )


def is_its_turn(play: Play, token: Token, *, in_a_row: bool = False) -> bool:
    """Whether the token may act now.

    With `in_a_row`, one person's consecutive turns count as a single turn.
    """
    turns = play.encounter.turns
    if turns.mode not in ORDERED or not play.is_seen(token) or is_outside_avraes_order(play, token):
        return True
    up, table = set(turns.up), play.views.players
    if in_a_row and turns.mode == "initiative" and not avrae_keeps_turns(play):
        playing = awaited(table)
        for other in in_order(table):
            if other.acted_in < turns.round and other.id not in up and not is_skipped(table, other):
                if table.runners(other) != playing:
                    break
                up.add(other.id)
    return any(each.id in up for each in play.turn_group(token))


def check_turn(play: Play, token: Token, advice: str = "", *, in_a_row: bool = False) -> None:
    if is_its_turn(play, token, in_a_row=in_a_row):
        return
    sentences = [not_its_turn(play, token), advice]
    if play.is_dm and not avrae_keeps_turns(play):
        sentences.append("As DM, you can pass the turn on with /turns next.")
    raise NotYourTurnError(" ".join(filter(None, sentences)))


def not_its_turn(play: Play, token: Token) -> str:
    """Return the sentence that says who is up in place of this token."""
    names = [each.name for each in play.views.players.tokens_up]
    return f"It is not {token.name}'s turn: {with_verb(names or ['nobody'])} up."


def start_turns(play: Play, mode: TurnMode) -> None:
    """Start a turn order at round 1, with full movement for every token."""
    check_turns_are_kept_here(play)
    encounter = play.encounter
    play.update(turns=Turns(mode=mode))
    for token in encounter.tokens.values():
        play.update_token(token, acted_in=0, turn=TurnState(), turn_number=token.turn_number + 1)
        renew_reactions(play, token)
    play.tell(MODE_MEANINGS[mode])


def end_turns(play: Play, tokens: Sequence[Token], *, in_a_row: bool = False) -> None:
    check_turns_are_kept_here(play)
    for token in tokens:
        check_turn(play, token, in_a_row=in_a_row or len(tokens) > 1)
    begin_early(play, tokens)
    finish_turns(play, tokens)


def begin_early(play: Play, tokens: Sequence[Token]) -> None:
    """Begin, without announcing them, the later turns of several played in one command."""
    early = (token for token in tokens if not is_its_turn(play, token))
    for token in {t.id: t for each in early for t in play.turn_group(each)}.values():
        begin_turn(play, token)


def next_turn(play: Play) -> None:
    """End the turn of whoever is up. With no turn order, end everyone's turn and the round."""
    check_turns_are_kept_here(play)
    encounter = play.encounter
    if encounter.turns.mode in ORDERED:
        if not encounter.turns.up:
            raise RefusedError("Nobody is up: every token is dead, away or unseen. /place one.")
        # An undo can bring back the turn of a token that has since been removed in secret.
        up = tuple(key for key in encounter.turns.up if key in encounter.tokens)
        play.update(turns=replace(encounter.turns, up=up))
        finish_turns(play, [encounter.tokens[key] for key in up])
        return
    finish_turns(play, list(play.views.players.tokens.values()), quietly=True)
    next_round(play)
    play.tell(f"Round {play.encounter.turns.round}. Everyone has fresh movement.")


def finish_turns(play: Play, tokens: Sequence[Token], *, quietly: bool = False) -> None:
    ending = list({t.id: t for token in tokens for t in play.turn_group(token)}.values())
    turns, seen = play.encounter.turns, [token for token in ending if play.is_seen(token)]
    if quietly or (turns.mode in ORDERED and (seen or any(t.id in turns.up for t in ending))):
        _record_past_turn(play, ending, seen)
    for some in [] if quietly else play.by_audience(ending):
        play.emit(TurnEnded(tokens=tuple(t.id for t in some), names=tuple(t.name for t in some)))
    for token in ending:
        finish_turn(play, token)
        if turns.mode not in ORDERED:
            begin_turn(play, token)
            continue
        play.update_token(token, acted_in=turns.round)
        if token not in seen:
            renew_reactions(play, token)


def _record_past_turn(play: Play, ending: list[Token], seen: list[Token]) -> None:
    """Take the `ending` tokens off the list of who is up, and save the turn for `/turns back`.

    Only the turns of the `seen` tokens can be restored.
    """
    turns, keys = play.encounter.turns, {token.id for token in ending}
    ended = tuple(map(_as_it_ends, seen))
    zones = tuple((zone.id, zone.rounds) for zone in play.encounter.zones.values() if zone.rounds)
    reacted = tuple(token.id for token in play.encounter.tokens.values() if token.reactions_spent)
    past = (*turns.past, PastTurn(turns.round, turns.up, ended, zones, reacted))[-_TURNS_KEPT:]
    up = tuple(key for key in turns.up if key not in keys)
    skips = turns.skips + 1 if play.actor == CLOCK else 0
    play.update(turns=replace(turns, up=up, past=past, skips=skips))


def _as_it_ends(token: Token) -> EndedTurn:
    timed = tuple(held for held in token.conditions if held.rounds is not None)
    return EndedTurn(token.id, token.turn, timed)


def pass_over(play: Play, token: Token) -> None:
    """End a turn that nobody is waiting for. `/turns back` restores it with the one before."""
    turns, ended = play.encounter.turns, _as_it_ends(play.token(token))
    is_away = play.is_seen(token) and not token.has("dead")
    if turns.past and (is_away or ended.timed or ended.state != TurnState()):
        *earlier, last = turns.past
        if all(each.token != token.id for each in last.ended):
            last = replace(last, ended=(*last.ended, ended))
            play.update(turns=replace(turns, past=(*earlier, last)))
    renew_reactions(play, token)
    end_effects_at_start_of_turn(play, token)
    finish_turn(play, token, skipped=True)


def refund_ended_turn(play: Play, token: Token, feet: Feet) -> None:
    """Refund feet to the token's last saved turn, in case `/turns back` returns to it."""
    turns = play.encounter.turns
    for index, past in reversed(list(enumerate(turns.past))):
        for ended in past.ended:
            if ended.token == token.id:
                state = replace(ended.state, spent=round(max(0, ended.state.spent - feet), 9))
                kept = tuple(replace(e, state=state) if e is ended else e for e in past.ended)
                amended = (*turns.past[:index], replace(past, ended=kept), *turns.past[index + 1 :])
                play.update(turns=replace(turns, past=amended))
                return


def previous_turn(play: Play) -> None:
    """Go back to the latest turn that someone can still play."""
    check_turns_are_kept_here(play)
    turns, table = play.encounter.turns, play.views.players
    playing = {token.id for token in in_order(table) if not is_skipped(table, token)}
    for last in reversed(turns.past):
        restore_turn(play, last)
        up = [key for key in last.up if key in playing]
        if up or turns.mode not in ORDERED:
            play.tell(f"Back a turn, in round {last.round}, with movement as it was then.")
            if up:
                announce(play, up, ())
            return
    raise RefusedError(
        f"There is no earlier turn to go back to. /turns back keeps the last {_TURNS_KEPT}, and "
        "passes over those of the dead and the absent. /undo takes back the latest change."
    )


def restore_turn(play: Play, last: PastTurn) -> None:
    """Put back the latest turn that has ended, as it was then."""
    ended = [each for each in last.ended if each.token in play.encounter.tokens]
    again = {*last.up, *(each.token for each in ended)}
    for token in play.encounter.tokens.values():
        if token.acted_in > last.round:
            play.update_token(token, acted_in=last.round)
        elif token.id in again:
            play.update_token(token, acted_in=last.round - 1)
        if token.id in last.reacted:
            play.update_token(token, reactions_spent=max(1, token.reactions_spent))
    for each in ended:
        token, timed = play.token(each.token), {held.name for held in each.timed}
        later = [c for c in token.conditions if c.name not in timed and c.name != "lethargic"]
        conditions = (*later, *each.timed)
        number = token.turn_number - 1
        play.update_token(token, turn=each.state, conditions=conditions, turn_number=number)
    for key, expired in last.expired:
        if bearer := play.encounter.tokens.get(key):
            restored = (held for held in expired if not bearer.has(held.name))
            play.update_token(key, conditions=(*bearer.conditions, *restored))
    for key, rounds in last.zone_rounds:
        if zone := play.encounter.zones.get(key):
            play.save(replace(zone, rounds=rounds))
    turns = play.encounter.turns
    play.update(turns=replace(turns, round=last.round, up=last.up, past=turns.past[:-1]))


def next_round(play: Play) -> None:
    for token in play.encounter.tokens.values():
        clear_late_movement(play, token)
        if play.is_seen(token):
            continue
        if token.acted_in < play.encounter.turns.round:
            pass_over(play, token)
        else:
            renew_reactions(play, token)
            end_effects_at_start_of_turn(play, token)
    count_zones_down(play, None)
    turns = play.encounter.turns
    play.update(turns=replace(turns, round=turns.round + 1))


def announce(play: Play, up: Sequence[int], just_played: tuple[int, ...]) -> None:
    waited_for = awaited(play.views.players)
    sharing = [key for key, leader in play.views.players.leaders.items() if leader in up]
    play.emit(
        TurnBegan(
            tokens=tuple(up),
            round=play.encounter.turns.round,
            names=tuple(play.token(key).name for key in dict.fromkeys([*up, *sharing])),
            awaited=waited_for,
            pings=tuple(user for user in waited_for if user not in just_played),
        )
    )


def set_initiative(play: Play, scores: Mapping[int, tuple[float, str]]) -> None:
    """Set and announce initiative. `scores` maps a token's id to its score and its roll."""
    scored = [
        play.update_token(key, initiative=score, tie_rank=0, alongside=None)
        for key, (score, _) in scores.items()
    ]
    for tokens in play.by_audience(scored):
        said = (f"{t.initiative:g}{scores[t.id][1]} for {t.name}" for t in tokens)
        play.tell(f"Initiative: {listed(said, most=30)}.", *tokens)
