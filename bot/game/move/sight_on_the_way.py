"""What the party sees while a token walks under fog."""

from collections.abc import Sequence

from bot.game import limits
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.game.visibility import fog
from bot.rules.grid.square import Position
from bot.rules.movement.steps import Movement

# A very long walk looks round only this many times. Looking costs in proportion to the map, so
# a large group on a large map shares what one walker would get on the largest.
_MOST_LOOKS = 60
_MOST_SQUARES_LOOKED_AT = _MOST_LOOKS * limits.MAP_SQUARES


class Watch:
    """What the party sees of a walk under fog, and what it sees along the way."""

    def __init__(self, play: Play, mover: Token, steps: int, walkers: int) -> None:
        """`walkers` is how many the same command moves."""
        self._play, self._mover = play, mover
        self._foggy = play.encounter.settings.fog == "on" and play.encounter.header.shown
        along = map(play.token, [mover, *play.views.everything.riders_of(mover)])
        self._eyes = [token for token in along if fog.is_ours(play.encounter, token)]
        ground = play.encounter.ground
        looks = _MOST_SQUARES_LOOKED_AT // (ground.width * ground.height * walkers)
        self._every = 1 + steps // min(max(looks, 1), _MOST_LOOKS)
        if self._foggy and self._eyes:
            self._known = set(play.views.seen_on_true_map.creatures)
            self._seen = fog.unpack(b"", ground)
            self._lookout = fog.Lookout(play.encounter)

    def sees_an_enemy(self, at: Position, step: int | None) -> bool:
        """Look round from that place, and say whether a new enemy is in sight.

        `step` is the index of the step just taken. It is None when a door has just opened.
        """
        if not (self._foggy and self._eyes):
            return False
        if step is None:
            self._lookout = fog.Lookout(self._play.encounter)
        elif (step + 1) % self._every:
            return False
        # A rider sees for a blind mount, and the other way round.
        eyes = [(viewer, self._lookout.scene.body(viewer, at)) for viewer in self._eyes]
        squares, strangers = self._lookout.look(eyes, self._known)
        self._seen |= squares
        viewer = self._eyes[-1]
        return any(viewer.is_enemy(token) and not token.has("dead") for token in strangers)

    def remember(self) -> None:
        """Add the ground seen on the way to what the party has explored."""
        if self._foggy and self._eyes:
            self._play.explore(self._seen)

    def sighted(self, movement: Movement, path: Sequence[Position]) -> list[bool]:
        """For each place, whether the table would see the mover there."""
        seen = self._play.is_seen(self._mover)
        if not self._foggy or self._eyes:
            return [seen] * len(path)
        return [seen, *self._play.views.visibility.sees_at(self._mover, path[1:])]
