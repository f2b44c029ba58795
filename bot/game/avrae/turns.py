"""Moving the turn order to Avrae's turn, forwards or back, by the same steps as /endturn."""

from msgspec.structs import replace

from bot.game.play import Play
from bot.game.state.avrae import AvraeTracker, AvraeTurn
from bot.game.state.encounter import Token
from bot.game.turns.advance import begin_turns
from bot.game.turns.order import (
    announce,
    awaited,
    finish_turns,
    in_order,
    next_round,
    pass_over,
    restore_turn,
    start_turns,
)

# After a longer jump, durations are counted down by only this many rounds: ten minutes.
_MOST_ROUNDS_COUNTED = 100


def is_same_turn(one: AvraeTurn | None, other: AvraeTurn) -> bool:
    """Say whether they are one turn. Its score can change while it goes on."""
    return one is not None and (one.round, one.name) == (other.round, other.name)


def is_ahead(tracker: AvraeTracker, turn: AvraeTurn) -> bool:
    """Say whether the turn comes after the one that Avrae was last known to be at."""
    now, names = tracker.turn, [slot.name for slot in tracker.order]
    if now is None or turn.round != now.round:
        return now is None or turn.round > now.round
    if turn.name in names and now.name in names:
        return names.index(turn.name) > names.index(now.name)
    return turn.name != now.name and turn.initiative <= now.initiative


def take_over(play: Play, turn: AvraeTurn) -> None:
    """Start an initiative order at Avrae's round, unless one is running that leads up to it."""
    turns = play.encounter.turns
    if turns.mode != "initiative" or turns.round > turn.round:
        start_turns(play, "initiative")
        play.update(turns=replace(play.encounter.turns, round=max(1, turn.round)))


def go_to_turn(play: Play, turn: AvraeTurn, acting: tuple[int, ...] = ()) -> None:
    """Make it that turn. `acting` are tokens that act on it, beside those in the stored order."""
    tracker, turns = play.encounter.avrae, play.encounter.turns
    up = _tokens_of_turn(play, turn, acting)
    keys = tuple(token.id for token in up)
    goes_on = tracker.turn is None and turns.round == turn.round and set(keys) & set(turns.up)
    if goes_on or is_same_turn(tracker.turn, turn):
        play.update(avrae=replace(tracker, turn=turn))
        still_here = tuple(key for key in turns.up if key in play.encounter.tokens)
        _begin(play, [token for token in up if token.id not in turns.up], keys or still_here)
        return
    went_back = not is_ahead(tracker, turn)
    play.update(avrae=replace(tracker, turn=turn, announced=False, went_back=went_back))
    if went_back:
        _go_back(play, turn, keys)
    else:
        _go_forward(play, turn, keys)


def announce_quietly(play: Play) -> None:
    """Say who is up, and ping nobody, since Avrae has."""
    if up := play.views.players.up:
        announce(play, up, awaited(play.views.players))


def _tokens_of_turn(play: Play, turn: AvraeTurn, acting: tuple[int, ...]) -> list[Token]:
    """Leave out a mount or familiar that goes on another's turn, or it would move twice."""
    order, tokens = play.encounter.avrae.order, play.encounter.tokens
    keys = [*(key for slot in order if slot.name == turn.name for key in slot.tokens), *acting]
    with_a_turn = {token.id for token in in_order(play.views.dm)}
    with_a_turn &= {key for slot in order for key in slot.tokens}
    return [
        tokens[key]
        for key in dict.fromkeys(keys)
        if key in tokens
        if key in with_a_turn or all(t.id not in with_a_turn for t in play.turn_group(tokens[key]))
    ]


def _go_forward(play: Play, turn: AvraeTurn, keys: tuple[int, ...]) -> None:
    tokens = play.encounter.tokens
    finish_turns(play, [tokens[key] for key in play.encounter.turns.up if key in tokens])
    for _ in range(min(turn.round - play.encounter.turns.round, _MOST_ROUNDS_COUNTED)):
        _pass_over(play, list(play.views.players.tokens))
        next_round(play)
    play.update(turns=replace(play.encounter.turns, round=max(1, turn.round)))
    order = play.encounter.avrae.order
    if turn.name in (names := [slot.name for slot in order]):
        earlier = [key for slot in order[: names.index(turn.name)] for key in slot.tokens]
        heads = {token.id for token in in_order(play.views.dm)}
        _pass_over(play, [key for key in earlier if key in heads])
    _begin(play, [play.token(key) for key in keys], keys)


def _pass_over(play: Play, keys: list[int]) -> None:
    """End the turns that these tokens have not had this round, or that the bot did not hear of."""
    number = play.encounter.turns.round
    for key in keys:
        for token in play.turn_group(play.token(key)):
            if token.acted_in < number:
                pass_over(play, token)
                play.update_token(token, acted_in=number)


def _go_back(play: Play, turn: AvraeTurn, keys: tuple[int, ...]) -> None:
    """Return to a turn with the movement that was spent in it. The current turn does not end."""
    past = play.encounter.turns.past
    for index, earlier in reversed(list(enumerate(past))):
        if earlier.round == turn.round and set(earlier.up) & set(keys):
            for each in reversed(past[index:]):
                restore_turn(play, each)
            _put_up(play, keys)
            announce_quietly(play)
            return
    if keys:
        play.update(turns=replace(play.encounter.turns, round=max(1, turn.round), past=()))
        for token in play.encounter.tokens.values():
            play.update_token(token, acted_in=min(token.acted_in, turn.round))
    _begin(play, [play.token(key) for key in keys], keys)


def _begin(play: Play, starting: list[Token], up: tuple[int, ...]) -> None:
    _put_up(play, up)
    begin_turns(play, starting, awaited(play.views.players))


def _put_up(play: Play, keys: tuple[int, ...]) -> None:
    """A hidden token is up too, so that its turn goes on if it is revealed."""
    turns = play.encounter.turns
    play.update(turns=replace(turns, up=keys))
    for key in keys:
        for token in play.turn_group(play.token(key)):
            play.update_token(token, acted_in=min(token.acted_in, turns.round - 1))
