"""Who may run, change or give away a token."""

from collections.abc import Collection

from bot.game.errors import RefusedError
from bot.game.permissions.roles import is_invited, require_dm
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Token


def is_own(play: Play, token: Token) -> bool:
    return play.actor.id in (token.owner, *play.view.runners(token))


def may_run(play: Play, token: Token) -> bool:
    view = play.view
    if play.is_dm or view.settings.control == "anyone" or is_own(play, token):
        return True
    return any(is_own(play, rider) for rider in view.tokens.values() if rider.mount == token.id)


def mine_among(play: Play, tokens: Collection[Token]) -> list[Token]:
    """The caller's own, or if there are none, those that they may run."""
    return [t for t in tokens if is_own(play, t)] or [t for t in tokens if may_run(play, t)]


def hidden_from_its_player(play: Play) -> list[Token]:
    """The actor's own tokens that a DM has hidden. They may know that much, and no more."""
    tokens = () if play.is_dm else play.encounter.tokens.values()
    return [token for token in tokens if token.hidden and token.owner == play.actor.id]


def hidden_notice(play: Play) -> str:
    """What to tell a player whose token a DM has hidden. It is empty for anyone else."""
    if not hidden_from_its_player(play):
        return ""
    return (
        "A DM has hidden your token, so only a DM can move it until they /reveal it. To sneak "
        "and still play it, use the condition hiding."
    )


def check_runs(play: Play, token: Token) -> Token:
    if not may_run(play, token):
        whose = "the DM's" if token.owner is None else f"<@{token.owner}>'s"
        mine = [other.name for other in play.view.tokens.values() if is_own(play, other)]
        advice = (
            f"You run {listed(mine)}."
            if mine
            else hidden_notice(play) or "Put your own down with /place."
        )
        raise RefusedError(f"{token.name} is {whose} token. {advice}")
    return token


def check_may_cast_as(play: Play, token: Token) -> Token:
    """Refuse a rider who would cast as their mount, if another player plays it."""
    check_runs(play, token)
    if token.owner is not None and not (
        is_own(play, token) or play.view.settings.control == "anyone"
    ):
        require_dm(play, f"cast as {token.name}, or else its owner")
    return token


def check_may_edit(play: Play, token: Token) -> None:
    """Refuse a change to a token that the actor only rides, or does not run at all."""
    check_runs(play, token)
    if not (is_own(play, token) or play.view.settings.control == "anyone"):
        require_dm(play, f"change {token.name} (its owner can too)")


def check_may_remove(play: Play, token: Token) -> None:
    """A borrower may not remove a token, since its owner expects it back."""
    check_may_edit(play, token)
    if token.owner != play.actor.id and token.owner in play.view.absences:
        require_dm(play, f"remove {token.name} (its owner can too)")


def check_may_give(play: Play, token: Token, owner: int) -> None:
    """Only a DM or a token's own owner may give it to someone else."""
    if token.owner not in (None, owner, play.actor.id):
        require_dm(play, f"change who plays {token.name} (its owner can too)")
    check_may_receive(play, owner)


def check_may_place_for(play: Play, owner: int | None) -> None:
    """Only a DM may place a token for someone else."""
    if owner not in (None, play.actor.id):
        require_dm(play, "give a token to someone else")


def check_may_stop_a_move(play: Play, attacker: Token) -> None:
    """Stopping a move at an opportunity attack is a ruling, unless a Sentinel makes the attack."""
    if not play.views.everything.effect(attacker).halts_on_a_hit:
        require_dm(play, "stop a move at an opportunity attack")


def check_may_receive(play: Play, user: int) -> None:
    """Under `join:invited`, a player cannot let someone in by giving or lending them a token."""
    if not is_invited(play, user):
        require_dm(play, f"let <@{user}> into this game, which is by invitation")
