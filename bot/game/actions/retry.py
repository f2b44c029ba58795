"""Actions that cost movement but are not a walk, and what would make a refused one work."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

from bot.game.actions.jump import jump
from bot.game.actions.mount import dismount, mount
from bot.game.actions.teleport import teleport
from bot.game.errors import RefusedError
from bot.game.move.basic_actions import dash_first, stand, take_new_turn
from bot.game.move.single import check_place_and_turn
from bot.game.move.spending import ShortOfFeetError, carrier
from bot.game.parsing.tokens import still_there
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.rules.grid.square import Position


class Preparation(StrEnum):
    """What a retry does first. Posted buttons store these values, and nobody is shown them."""

    DASH = "Dash"
    STAND = "Stand"
    NEW_TURN = "New turn"


_LABELS = {
    Preparation.DASH: "Dash and {action}",
    Preparation.STAND: "Stand and {action}",
    Preparation.NEW_TURN: "New turn and {action}",
}


class Action(Struct, frozen=True, omit_defaults=True):
    kind: Literal["stand", "jump", "teleport", "mount", "dismount"]
    to: str = ""
    height: int | None = None
    steed: int = 0


class Retry(Struct, frozen=True):
    """A refused action, with a step that the token `by` takes `first` to make it work.

    It is valid while the token's position and turn are unchanged.
    """

    first: Preparation
    by: int
    deed: Action  # posted buttons store it under this name
    token: int
    at: Position
    turn: int

    @property
    def label(self) -> str:
        return _LABELS[self.first].format(action=self.deed.kind)


class RetryableError(RefusedError):
    def __init__(self, text: str, retries: list[Retry]) -> None:
        super().__init__(text)
        self.retries = retries


def attempt(play: Play, token: Token, action: Action) -> None:
    untouched = play.fork()
    try:
        _do(play, token, action)
    except RefusedError as refusal:
        retries = [
            retry
            for retry in _retries(untouched, token, action, refusal)
            if _works(untouched, retry)
        ]
        if not retries:
            raise
        raise RetryableError(str(refusal), retries) from None


def take_retry(play: Play, token: Token, retry: Retry) -> None:
    check_place_and_turn(token, retry.at, retry.turn)
    preparer = still_there(play.view, retry.by)
    if retry.first == Preparation.DASH:
        dash_first(play, preparer)
    elif retry.first == Preparation.NEW_TURN:
        take_new_turn(play, preparer)
    elif preparer.has("prone"):
        stand(play, preparer)
    _do(play, play.token(token), retry.deed)


def _retries(play: Play, token: Token, action: Action, refusal: RefusedError) -> list[Retry]:
    firsts: dict[Preparation, Token] = {}
    if isinstance(refusal, ShortOfFeetError):
        firsts[Preparation.DASH] = refusal.payer
    mover = carrier(play, token)
    if mover.has("prone") and action.kind in ("jump", "mount"):
        firsts[Preparation.STAND] = mover
    if token.turn.spent or mover.turn.spent:
        firsts[Preparation.NEW_TURN] = token
    return [
        Retry(first, by.id, action, token.id, token.position, token.turn_number)
        for first, by in firsts.items()
    ]


def _works(play: Play, retry: Retry) -> bool:
    try:
        take_retry(play.fork(), play.token(retry.token), retry)
    except RefusedError:
        return False
    return True


def _do(play: Play, token: Token, action: Action) -> None:
    match action.kind:
        case "stand":
            stand(play, token)
        case "jump":
            jump(play, token, action.to, action.height)
        case "teleport":
            teleport(play, token, action.to)
        case "mount":
            mount(play, token, still_there(play.view, action.steed))
        case "dismount":
            dismount(play, token, action.to)
