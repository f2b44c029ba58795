"""Pushes and pulls."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bot.game import limits
from bot.game.effects.falling import land
from bot.game.effects.hazards import cross_hazards, is_own_turn, note_secrets_met
from bot.game.effects.relocate import relocate, tell_of_saves_to_stay_mounted, tell_of_sharing
from bot.game.effects.traps import spring_traps
from bot.game.errors import RefusedError, within
from bot.game.parsing.default_token import any_place
from bot.game.parsing.directions import find_direction
from bot.game.permissions.tokens import is_own, may_run
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.game.state.events import Moved, MoveKind
from bot.rules.grid.distance import Body, level_range, range_between
from bot.rules.grid.square import SQUARE_FEET, Direction, Square, format_feet
from bot.rules.movement.falling import can_stay_flying, drop, hovers
from bot.rules.movement.push import heading, shove

_MOST_REFUSALS = 5


class NobodyMovesError(RefusedError):
    """Every token in a push is stopped before its first square."""


class Push(NamedTuple):
    """One token's part in a push. The token with the highest `lead` goes first."""

    token: Token
    way: Direction
    lead: float
    puller: Body | None = None


def push_token(
    play: Play, token: Token, feet: int, away: str | None, toward: str | None, direction: str | None
) -> None:
    push_tokens(play, [token], feet, away, toward, direction)


def push_tokens(
    play: Play,
    tokens: Sequence[Token],
    feet: int,
    away: str | None,
    toward: str | None,
    direction: str | None,
) -> None:
    """Push or pull each token, in the one way that is given."""
    within(feet, SQUARE_FEET, limits.FEET, "A push", " ft")
    if len(tokens) > 1 and (origin := away or toward):  # `all` is not meant to include the pusher
        pusher = any_place(play, origin)
        tokens = [token for token in tokens if token != pusher]
    push_in_order(play, [_aim(play, token, away, toward, direction) for token in tokens], feet)


def push_in_order(play: Play, pushes: Sequence[Push], feet: int) -> None:
    """Move the tokens in front first, so that none is stopped by one that is about to go.

    A rider whose mount is pushed too is carried along. A token that cannot move is reported. If
    none can, the push is refused.
    """
    if len(pushes) > limits.TOKENS_AT_ONCE:
        raise RefusedError(f"A push takes {limits.TOKENS_AT_ONCE} tokens at most. Name fewer.")
    pushed, stuck = {push.token.id for push in pushes}, []
    pushes = [push for push in pushes if push.token.mount not in pushed]
    for push in sorted(pushes, key=lambda each: -each.lead):
        refusal = _push_one(play, play.token(push.token), push.way, feet, push.puller)
        if refusal:
            stuck.append((refusal, push.token))
    if len(stuck) == len(pushes):
        raise NobodyMovesError(" ".join(refusal for refusal, _ in stuck[:_MOST_REFUSALS]))
    for _, token in stuck:
        play.tell(f"{token.name} cannot be moved that way.", token)


def _push_one(play: Play, token: Token, way: Direction, feet: int, puller: Body | None) -> str:
    """Push the token, or else return why it cannot move."""
    mover = replace(token, mount=None)  # a rider is pushed off its mount
    scene, known = play.scene_for(mover), play.known_scene(mover)
    pushed = shove(known, mover, way, feet, puller)
    if len(pushed.path) == 1:
        cause = f"{pushed.stopped_by} is in the way" if pushed.stopped_by else "it is there already"
        return f"{token.name} cannot be moved that way from {token.at}: {cause}."
    if known is not scene:
        pushed = shove(scene, mover, way, feet, puller)
    path = pushed.path
    if len(path) == 1:
        play.tell(f"{token.name} does not move: something unseen is in the way.", token)
        play.revealed = True
        return ""
    falls = pushed.over_an_edge and not hovers(scene, mover)
    aloft = scene.height_of(mover) > 0
    flying = mover.flying or (pushed.over_an_edge and not falls)
    if token.mount is not None:
        play.tell(f"{token.name} is knocked out of the saddle.", token)
        play.update_token(token, mount=None)
        flying |= aloft and can_stay_flying(scene, mover)
    moved = relocate(play, mover, path[-1], flying=flying, loose=aloft and not flying)
    play.update_turn(mover, run_up=0)
    across, down = abs(path[-1].x - path[0].x), abs(path[-1].y - path[0].y)
    text = f"{format_feet(level_range(across, down, scene.options.diagonals))} of forced movement"
    if pushed.stopped_by:
        text += f", stopped by {pushed.stopped_by}"
    play.emit(
        Moved(
            tokens=(mover.id,),
            name=mover.name,
            how=MoveKind.PULL if puller else MoveKind.PUSH,
            path=tuple(path),
            left=f"{text}, at no cost.",
            width=mover.size.width,
        )
    )
    tell_of_saves_to_stay_mounted(play, mover)
    own_turn = is_own_turn(play, mover, forced=True)
    cross_hazards(play, scene, mover, path, [mover.flying] * (len(path) - 1), own_turn=own_turn)
    if falls:
        land(play, moved, drop(scene, moved))
    tell_of_sharing(play, mover)
    note_secrets_met(play, mover, path)
    spring_traps(play, mover, path)
    return ""


def _aim(
    play: Play, token: Token, away: str | None, toward: str | None, direction: str | None
) -> Push:
    """Return which way the token goes, or refuse a push that the actor may not make."""
    view, given = play.view, [each for each in (away, toward, direction) if each is not None]
    mine = [t for t in view.tokens.values() if is_own(play, t) and t.id != token.id]
    if len(given) > 1 or not (given or (len(mine) == 1 and not play.is_dm)):
        raise RefusedError("Say which way with just one of away, toward and direction.")
    source = None
    if direction is None:
        source = any_place(play, given[0]) if given else mine[0]
    # A mount may throw its rider off in any direction, since the two share a space.
    pushers = (token, source, view.tokens.get(token.mount or 0))
    if not any(isinstance(each, Token) and may_run(play, each) for each in pushers):
        example = f", as in away:{mine[0].name}" if mine else ""
        raise RefusedError(
            f"You can push {token.name} only away from or toward a token of your own{example}. "
            "A DM can push any way."
        )
    if source is None:
        east, south = find_direction(direction or "")
        return Push(token, (east, south), east * token.at.x + south * token.at.y)
    body = Body(*source, 0, tall=0) if isinstance(source, Square) else view.scene.body(source)
    target = view.scene.body(token)
    way = heading(target, body) if toward is not None else heading(body, target)
    if way is None:
        raise RefusedError(f"{token.name} is on that very spot, so say which way with direction.")
    feet = range_between(body, target, view.settings.diagonals)
    return Push(token, way, feet) if toward is None else Push(token, way, -feet, body)
