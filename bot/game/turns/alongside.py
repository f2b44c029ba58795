"""Making a familiar, summon or mount share another token's turn."""

from collections.abc import Sequence

from bot.game.errors import RefusedError
from bot.game.phrases import with_verb
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.game.turns.order import finish_turns


def share_turn(play: Play, tokens: Sequence[Token], leader: Token) -> None:
    """Have these tokens act on the leader's turn, until they are given an initiative again."""
    followers = [token for token in tokens if token.id != leader.id]
    if not followers:
        raise RefusedError(
            f"Say who shares {leader.name}'s turn, as in /initiative token:Owl alongside:"
            f"{leader.name}."
        )
    keys = {token.id for token in followers}
    # Links never form a chain, so everyone in a group points at its one leader.
    if leader.alongside and leader.alongside not in keys:
        leader = play.token(leader.alongside)
    keys |= {token.id for token in play.encounter.tokens.values() if token.alongside in keys}
    # A link to an unseen leader has no effect yet, and so must show none.
    up, is_seen = play.encounter.turns.up, play.is_seen(leader)
    if is_seen and leader.id not in up and (playing := [t for t in followers if t.id in up]):
        finish_turns(play, playing)
    play.update_token(leader, alongside=None)
    for key in keys - {leader.id}:
        play.update_token(key, alongside=leader.id)
        if is_seen or not play.is_seen(key):  # its place in the order, should the leader die
            play.update_token(key, initiative=leader.initiative)
    for some in play.by_audience(followers):
        who = with_verb((token.name for token in some), "now shares", "now share")
        play.tell(f"{who} {leader.name}'s turn.", leader, *some)
