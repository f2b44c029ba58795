"""What costs movement and is no walk, with what would make it work when it is refused."""

from typing import Literal

from msgspec import Struct

from bot.game import actions, holds, jumping, teleporting
from bot.game.encounter import Token
from bot.game.lookup import still_there
from bot.game.moving import check_place_and_turn
from bot.game.play import Play
from bot.game.refusal import RefusedError
from bot.rules.square import Position

First = Literal["Dash", "Stand", "New turn"]


class Deed(Struct, frozen=True, omit_defaults=True):
    kind: Literal["stand", "jump", "teleport", "mount", "dismount"]
    to: str = ""
    height: int | None = None
    steed: int = 0


class Cure(Struct, frozen=True):
    """Something to do `first`, and by whom. It holds while the token keeps its place and turn."""

    first: First
    by: int
    deed: Deed
    token: int
    at: Position
    turn: int

    @property
    def label(self) -> str:
        return f"{self.first} and {self.deed.kind}"


class CurableError(RefusedError):
    def __init__(self, text: str, cures: list[Cure]) -> None:
        super().__init__(text)
        self.cures = cures


def attempt(play: Play, token: Token, deed: Deed) -> None:
    untouched = play.fork()
    try:
        _do(play, token, deed)
    except RefusedError as refusal:
        cures = [
            cure for cure in _cures(untouched, token, deed, refusal) if _works(untouched, cure)
        ]
        if not cures:
            raise
        raise CurableError(str(refusal), cures) from None


def take_cure(play: Play, token: Token, cure: Cure) -> None:
    check_place_and_turn(token, cure.at, cure.turn)
    helper = still_there(play.view, cure.by)
    if cure.first == "Dash":
        actions.dash_first(play, helper)
    elif cure.first == "New turn":
        actions.take_new_turn(play, helper)
    elif helper.has("prone"):
        actions.stand(play, helper)
    _do(play, play.token(token), cure.deed)


def _cures(play: Play, token: Token, deed: Deed, refusal: RefusedError) -> list[Cure]:
    firsts: dict[First, Token] = {}
    if isinstance(refusal, actions.ShortOfFeetError):
        firsts["Dash"] = refusal.payer
    mover = actions.carrier(play, token)
    if mover.has("prone") and deed.kind in ("jump", "mount"):
        firsts["Stand"] = mover
    if token.turn.spent or mover.turn.spent:
        firsts["New turn"] = token
    return [
        Cure(first, by.id, deed, token.id, token.position, token.turn_number)
        for first, by in firsts.items()
    ]


def _works(play: Play, cure: Cure) -> bool:
    try:
        take_cure(play.fork(), play.token(cure.token), cure)
    except RefusedError:
        return False
    return True


def _do(play: Play, token: Token, deed: Deed) -> None:
    match deed.kind:
        case "stand":
            actions.stand(play, token)
        case "jump":
            jumping.jump(play, token, deed.to, deed.height)
        case "teleport":
            teleporting.teleport(play, token, deed.to)
        case "mount":
            holds.mount(play, token, still_there(play.view, deed.steed))
        case "dismount":
            holds.dismount(play, token, deed.to)
