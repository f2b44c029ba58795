"""An encounter as one viewer knows it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from bot.game.state.encounter import Absence, Artwork, Settings, Token, TurnMode
from bot.rules.grid.board import board_of
from bot.rules.grid.ground import Door, Ground, Mask
from bot.rules.lighting import Lighting
from bot.rules.model.mark import Mark
from bot.rules.model.zone import Zone
from bot.rules.scene import Scene


@dataclass(frozen=True, eq=False)
class Known:
    """The only form of an encounter that planners and views accept.

    For the table, hidden things are gone, a secret door is a wall, and what has never been seen
    is open ground. Under fog, `explored` is what may be drawn at all and `in_sight` what is seen
    now; a DM gets both too, beside the whole truth and the ids of the tokens that are `unseen`.
    """

    for_dm: bool
    name: str
    settings: Settings
    artwork: Artwork | None
    ground: Ground
    doors: tuple[Door, ...]
    tokens: Mapping[int, Token]
    zones: tuple[Zone, ...]
    mode: TurnMode
    round: int
    up: tuple[int, ...]
    dms: tuple[int, ...]
    absences: Mapping[int, Absence]
    explored: Mask | None = None
    in_sight: Mask | None = None
    unseen: frozenset[int] = frozenset()
    marks: tuple[Mark, ...] = ()
    lighting_seen: Lighting | None = None  # under fog; `scene.lighting` has it in every case

    @cached_property
    def scene(self) -> Scene:
        board = board_of(self.ground, self.doors)
        return Scene(
            board, self.settings, self.tokens, self.zones, {}, self.marks, self.lighting_seen
        )

    @property
    def sides(self) -> list[str]:
        """The sides that the known tokens are on."""
        return sorted({token.side for token in self.tokens.values()})

    @property
    def tokens_up(self) -> list[Token]:
        return [self.tokens[key] for key in self.up]

    @cached_property
    def leaders(self) -> dict[int, int]:
        """For each token that now shares another's turn, the id of that other.

        A link lapses while either one is dead, unseen or ridden. A ridden mount goes on its
        rider's turn instead.
        """
        living = {key: token for key, token in self.tokens.items() if not token.has("dead")}
        ridden = {token.mount for token in living.values()}
        return {
            key: token.alongside
            for key, token in living.items()
            if token.alongside in living and living[token.alongside].alongside is None
            if ridden.isdisjoint((key, token.alongside))
        }

    @property
    def tokens_acting(self) -> list[Token]:
        """The tokens that are up, followed by those that share their turn."""
        sharing = (self.tokens[key] for key, leader in self.leaders.items() if leader in self.up)
        return [*self.tokens_up, *(token for token in sharing if token.id not in self.up)]

    def keeper(self, token: Token) -> int | None:
        """Its owner, or the last to whom it was lent: a borrower who leaves may lend it on."""
        user = token.owner
        for _ in self.absences:
            if user is not None and user in self.absences:
                user = self.absences[user].borrower or user
        return user

    def runners(self, token: Token) -> tuple[int, ...]:
        """Who is asked when it is to act: its keeper, or else the DMs."""
        keeper = self.keeper(token)
        return self.dms if keeper is None else (keeper,)
