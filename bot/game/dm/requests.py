"""The list of refused moves and casts that wait for a DM."""

from bot.game import limits
from bot.game.describe import users
from bot.game.errors import RefusedError
from bot.game.play import Play
from bot.game.state.encounter import Ruling


class NewObstacleError(RefusedError):
    """A requested move or cast now breaks more rules than the DM was asked to overrule."""

    def __init__(self, *args: object, is_cast: bool = False) -> None:
        super().__init__(*args)
        self.is_cast = is_cast


def submit(play: Play, ruling: Ruling, what: str) -> None:
    """Add a request to the list, and ping the DMs. `what` completes "asks to allow"."""
    if len(play.encounter.rulings) >= limits.RULINGS:
        raise RefusedError(
            f"{limits.RULINGS} requests are waiting, the limit. The DM must answer some."
        )
    play.save(ruling)
    dms = play.encounter.header.dms
    whom = users(dms) or "the DM (there is none at the moment)"
    text = f"{users([ruling.asker])} asks {whom} to allow {what}: {ruling.summary}"
    play.tell(text, ruling.token, pings=dms)
