"""The private pad of arrows, on which a whole turn can be played by tapping."""

import dataclasses
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import msgspec

from bot.commands.core.context import Context
from bot.commands.core.registry import press
from bot.commands.core.turn_controls import end_turn_button
from bot.commands.movement.replies import confirm_buttons, end_notice, pressed_token
from bot.game.ahead.queue import is_early, looking_ahead
from bot.game.errors import RefusedError
from bot.game.move.plan import Plan, Problem
from bot.game.move.planner import Planner, new_budget
from bot.game.move.single import check_may_move
from bot.game.move.spending import carrier, left_text
from bot.game.move.why_illegal import objection
from bot.game.parsing.default_token import usual_token
from bot.game.parsing.tokens import find_token
from bot.game.permissions.tokens import may_run
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Order, QueuedMove, Token
from bot.game.state.offer import Offer
from bot.game.turns.ending import can_end_turn
from bot.game.turns.order import is_its_turn, not_its_turn
from bot.rules.model.creature import Mode
from bot.rules.movement.speed import own_speeds
from bot.views.map_view import MapView
from bot.views.markdown import bold, escape, pages
from bot.views.plans import headline, plan_lines, plan_map
from bot.views.reply import Button, Message, Reply

_PASSING = "You cannot stop in that space, so keep going to a free one."
_ARROWS = (("nw", "n", "ne"), ("w", None, "e"), ("sw", "s", "se"))


@dataclasses.dataclass(frozen=True)
class _Pad:
    """What has been tapped so far. Each button of the pad stores the whole of it."""

    token: int
    start: list[int]  # where the token stood, and in which turn, when the first step was tapped
    steps: list[str] = dataclasses.field(default_factory=list)
    dash: bool = False
    disengage: bool = False
    options: dict[str, Any] = dataclasses.field(default_factory=dict)  # the rest of a bare /move

    @property
    def order(self) -> Order:
        runs = (f"{len(list(run))}sq {way}" for way, run in groupby(self.steps))
        tapped = {"to": " ".join(runs), "dash": self.dash, "disengage": self.disengage}
        return msgspec.convert(self.options | tapped | {"open_doors": True}, Order)


def _start_of(token: Token) -> list[int]:
    return [*token.position, token.turn_number]


def new_pad(play: Play, token: Token, order: Order) -> Reply:
    """Open a pad with no steps on it. The order's other options apply to the tapped route."""
    options = msgspec.to_builtins(order)
    pad = _Pad(token.id, _start_of(token), [], order.dash, order.disengage, options)
    return _draw(play, pad, replaces=False)


def token_to_move(play: Play, tokens: Sequence[int], name: str | None) -> Token:
    """Pick the presser's token from those of a turn message. `name` answers "Which token?"."""
    view = play.view
    named = [view.tokens[key] for key in tokens if key in view.tokens]
    mine = [each for each in named if may_run(play, each)]
    if not mine:
        names = listed(each.name for each in named) or "a token that is gone"
        raise RefusedError(f"That is for whoever plays {names}. To move your own token, use /move.")
    ready = [each for each in mine if is_its_turn(play, each)] or mine[:1]
    return pressed_token(play, find_token(view, name).id) if name else usual_token(play, ready)


@press("open-pad")
async def open_pad(ctx: Context, tokens: list[int], token: str | None = None) -> Reply:
    return await ctx.read(
        lambda play: new_pad(play, token_to_move(play, tokens, token), Order(to=""))
    )


@press("tap-pad")
async def tap_pad(
    ctx: Context,
    token: int,
    start: list[int],
    steps: list[str],
    dash: bool,
    disengage: bool,
    step: str | None = None,
    options: dict[str, Any] | None = None,
) -> Reply:
    """Draw the pad again, with one more `step` if an arrow was tapped."""

    def answer(play: Play) -> Reply:
        pad = _Pad(token, start, steps, dash, disengage, options or {})
        now = _start_of(pressed_token(play, token))
        if start != now:  # the earlier steps have been walked, or no longer start where it is
            pad = _Pad(token, now)
        tapped = dataclasses.replace(pad, steps=[*pad.steps, step] if step else pad.steps)
        return _draw(play, tapped, replaces=True)

    return await ctx.read(answer)


def _draw(play: Play, pad: _Pad, *, replaces: bool) -> Reply:
    token, notes = pressed_token(play, pad.token), []
    waiting = []
    if is_early(play, token, pad.order):
        waiting.append(escape(f"{not_its_turn(play, token)} You can queue a move."))
        play = looking_ahead(play, token, QueuedMove)
        token = play.token(token)
    else:
        check_may_move(play.fork(), token, pad.order)
    plan = None
    while pad.steps and plan is None:
        try:
            plan = Planner(play, token, new_budget(play)).plan(pad.order)
        except RefusedError as error:
            notes.append(escape(str(error)))
            pad = dataclasses.replace(pad, steps=pad.steps[:-1])
    if plan:
        lines = [headline(plan), *plan_lines(plan)]
        passing = plan.problem is Problem.OCCUPIED and not (plan.too_far or plan.steps[-1].obstacle)
        if plan.problem:
            lines.append(_PASSING if passing else escape(objection(plan)))
        if plan.openings:
            lines.append("A closed door is on the way, and will be opened.")
        lines += end_notice([plan])
        view = plan_map(play.view, [plan])
    else:
        mover = carrier(play, token)
        left = left_text(play, mover)
        prone = ", and is Prone, so will stand up first" if mover.has("prone") else ""
        lines = [
            f"{bold(token.name)} is at {token.at}{prone}. {left}",
            "Tap an arrow for each step, then confirm.",
        ]
        view = MapView(play.view, play.view.settings.style, [token.at])
    rows = _buttons(play, token, pad, plan)
    text = pages([*waiting, *notes[:1], *lines])[0]
    return Reply([Message(text, private=True, map=view, rows=rows, replaces=replaces)])


def _buttons(play: Play, token: Token, pad: _Pad, plan: Plan | None) -> list[list[Button]]:
    def tap(**changes: object) -> Offer:
        return Offer("tap-pad", dataclasses.asdict(pad) | changes, play.actor.id)

    def arrow(way: str | None) -> Button:
        if way is None:
            return Button("Back", tap(steps=pad.steps[:-1]))
        return Button(way.upper(), tap(step=way), "primary")

    def switch(name: str, on: bool) -> Button:
        return Button(name.title(), tap(**{name: not on}), "success" if on else "secondary")

    mover = carrier(play, token)
    leaves_the_ground = {Mode.FLY, Mode.BURROW} & own_speeds(play.view.scene, mover).keys()
    more = [switch("dash", pad.dash), switch("disengage", pad.disengage)]
    if leaves_the_ground:
        more += [arrow("up"), arrow("down")]
    # End turn sits beside Confirm, where a slip of the thumb would throw the route away.
    end = dataclasses.replace(end_turn_button([token]), disabled=bool(plan))
    if plan:
        confirm = confirm_buttons(plan)
    elif is_early(play, token, pad.order):
        confirm = [Button("Queue for my turn", tap(), "success")]
    else:  # with no steps to confirm, these only draw the pad again
        confirm = [Button("Confirm", tap(), "success")]
        if can_end_turn(play, token):
            confirm.append(Button("Confirm and end turn", tap(), "primary"))
    return [
        *([arrow(way) for way in row] for row in _ARROWS),
        more,
        [*confirm, end] if is_its_turn(play, token) else confirm,
    ]
