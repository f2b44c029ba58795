"""Players who are away, and to whom they have lent their tokens."""

from bot.game.describe import users
from bot.game.errors import RefusedError
from bot.game.permissions.tokens import check_may_receive
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Absence


def leave(play: Play, borrower: int | None) -> None:
    encounter, me = play.encounter, play.actor.id
    table = play.views.players
    names = listed(t.name for t in table.tokens.values() if me in (t.owner, table.keeper(t)))
    if not names:
        advice = " /encounter dm names someone to run the game in your place." * play.is_dm
        raise RefusedError(
            f"No token here is yours or lent to you, so there is none to skip or lend.{advice}"
        )
    if borrower == me or borrower in encounter.absences:
        cause = "You cannot lend to yourself" if borrower == me else f"<@{borrower}> is away too"
        raise RefusedError(f"{cause}. Name another player, or nobody to be skipped.")
    if borrower is not None:
        check_may_receive(play, borrower)
    if encounter.absences.get(me) == Absence(me, borrower):
        raise RefusedError("You are away already. /back ends that.")
    play.save(Absence(me, borrower))
    if borrower is None:
        play.tell(f"{users([me])} is away. The turns of {names} are skipped until /back.")
    else:
        text = f"{users([me])} is away, and {users([borrower])} runs {names} until /back."
        play.tell(text, pings=[borrower])


def come_back(play: Play) -> None:
    if play.actor.id not in play.encounter.absences:
        raise RefusedError("You are not away. /away lends your tokens, or has them skipped.")
    play.delete(Absence(play.actor.id))
    play.tell(f"{users([play.actor.id])} is back.")
