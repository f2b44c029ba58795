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
    table = play.views.table
    names = listed(t.name for t in table.tokens.values() if me in (t.owner, table.keeper(t)))
    if not names:
        advice = " /encounter dm names someone to run the game in your place." * play.is_dm
        raise RefusedError(
            f"No token here is yours or lent to you, so there is none to skip or lend.{advice}"
        )
    if borrower == me or borrower in encounter.absences:
        cause = "You cannot lend to yourself" if borrower == me else f"<@{borrower}> is away too"
        raise RefusedError(f"{cause}. Name another player, or nobody to be skipped.")
    if encounter.absences.get(me) == Absence(me, borrower):
        raise RefusedError("You are away already. /back ends that.")
    play.store("absences", Absence(me, borrower))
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
