"""Initiative scores, and players who are away."""

from collections.abc import Mapping

from bot.game.describe import users
from bot.game.encounter import Absence
from bot.game.play import Play
from bot.game.refusal import RefusedError, listed


def set_initiative(play: Play, scores: Mapping[int, tuple[float, str]]) -> None:
    """By token, each score and how it was rolled."""
    scored = [play.put(key, initiative=score, tie_rank=0) for key, (score, _) in scores.items()]
    for tokens in play.by_audience(scored):
        said = (f"{t.initiative:g}{scores[t.id][1]} for {t.name}" for t in tokens)
        play.tell(f"Initiative: {listed(said, most=30)}.", *tokens)


def leave(play: Play, borrower: int | None) -> None:
    encounter, me = play.encounter, play.actor.id
    names = listed(token.name for token in play.views.table.tokens.values() if token.owner == me)
    if not names:
        raise RefusedError("You own no token here, so nobody waits for you.")
    if borrower == me or borrower in encounter.absences:
        who = "you" if borrower == me else "away too"
        raise RefusedError(f"<@{borrower}> is {who}. Name another player, or nobody to be skipped.")
    if encounter.absences.get(me) == Absence(me, borrower):
        raise RefusedError("You are away already. /back ends that.")
    # Tokens that were lent to this player are passed on with their own.
    lenders = [absence.id for absence in encounter.absences.values() if absence.borrower == me]
    play.store("absences", *(Absence(user, borrower) for user in (me, *lenders)))
    if borrower is None:
        play.tell(f"{users([me])} is away. The turns of {names} are skipped until /back.")
    else:
        text = f"{users([me])} is away, and {users([borrower])} runs {names} until /back."
        play.tell(text, pings=[borrower])


def come_back(play: Play) -> None:
    if play.actor.id not in play.encounter.absences:
        raise RefusedError("You are not away. /away lends your tokens, or has them skipped.")
    play.discard("absences", play.actor.id)
    play.tell(f"{users([play.actor.id])} is back.")
