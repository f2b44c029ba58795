"""Starting and ending an encounter."""

from msgspec.structs import replace

from bot.game import limits
from bot.game.errors import RefusedError, within
from bot.game.play import Play
from bot.game.state.avrae import AvraeTracker
from bot.game.state.encounter import Encounter, Header
from bot.rules.grid.ground import Ground

USUAL_SIDE = 20


def blank(width: int = USUAL_SIDE, height: int = USUAL_SIDE) -> Encounter:
    within(width, 1, limits.MAP_SIDE, "A map's width", " squares")
    within(height, 1, limits.MAP_SIDE, "A map's height", " squares")
    if width * height > limits.MAP_SQUARES:
        raise RefusedError(
            f"{width}×{height} is {width * height:,} squares, and the limit is "
            f"{limits.MAP_SQUARES:,}. Make one side shorter."
        )
    return Encounter(header=Header(), ground=Ground.blank(width, height))


def start(play: Play, encounter: Encounter) -> None:
    """Put it in the channel, with the actor as its DM. The caller says so to the table."""
    header = replace(
        encounter.header, id=play.version + 1, dms=(play.actor.id,), ended=False, seat_locked=False
    )
    # A saved encounter keeps what Avrae said of each token, but not its place in that combat.
    tracker = AvraeTracker(entries=encounter.avrae.entries)
    play.state = replace(encounter, header=header, avrae=tracker)


def end(play: Play) -> None:
    encounter = play.encounter
    play.tell("The encounter has ended. /undo brings it back; /encounter start begins another.")
    play.update(header=replace(encounter.header, ended=True))
