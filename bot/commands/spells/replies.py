"""The private answers to a /cast: its preview, its refusal, and its questions."""

import asyncio
from collections.abc import Awaitable, Sequence
from dataclasses import replace

import msgspec

from bot.commands.core.context import Context
from bot.commands.core.layout import Rows, messages, private
from bot.game.casting.announcement import area_rows, cast_event
from bot.game.casting.plan import CastPlan, CastProblem
from bot.game.casting.single import (
    AimQuestionError,
    AllyQuestionError,
    CastChangedError,
    CastRefusedError,
    ReachQuestionError,
)
from bot.game.describe import altitude
from bot.game.phrases import listed
from bot.game.state.offer import Offer
from bot.views.casts import area_mark, cast_lines, closing_lines, target_files
from bot.views.map_view import MapView
from bot.views.markdown import bold, escape
from bot.views.reply import Button, Reply

_MOST_NAMED = 8


async def answered(ctx: Context, attempt: Awaitable[Reply]) -> Reply:
    """Return the reply to a cast, or else its refusal or question, with buttons that would work."""
    try:
        return await attempt
    except CastRefusedError as refusal:
        return await asyncio.to_thread(_refusal, ctx.user, refusal)
    except AimQuestionError as question:
        return await asyncio.to_thread(_aims_to_choose, ctx.user, question)
    except AllyQuestionError as question:
        return await asyncio.to_thread(_ally_question, ctx.user, question)
    except ReachQuestionError as question:
        return await asyncio.to_thread(_reach_question, ctx.user, question)
    except CastChangedError as change:
        return await asyncio.to_thread(preview_reply, ctx.user, change.plan, first=str(change))


def cast_offer(user: int, plan: CastPlan, command: str = "take-aim", **more: object) -> Offer:
    """Return the offer to cast as planned. Pressing it disables its message's buttons."""
    arguments = {"token": plan.caster.id, "order": plan.order, "terms": plan.quote} | more
    return Offer(command, msgspec.to_builtins(arguments), user, single_use=True)


def preview_reply(
    user: int, plan: CastPlan, *, forced: bool = False, first: str = "", more: Sequence[Button] = ()
) -> Reply:
    event = cast_event(plan)
    lines = [first, *cast_lines(event, planned=True)]
    if plan.ends and not plan.is_kept_up:
        lines.append(escape(f"That would end {listed(plan.ends)}."))
    lines += [escape(plan.objection), *closing_lines(event)]
    buttons = [Button("Cast", cast_offer(user, plan, force=forced), "primary")]
    if CastProblem.OUT_OF_TURN in plan.problems and not forced:
        buttons = [Button("Queue for my turn", cast_offer(user, plan, "queue-cast"), "success")]
        if plan.view.settings.follow != "avrae" and not plan.order.end:
            also_end = cast_offer(user, plan, "queue-cast", end=True)
            buttons.append(Button("Queue and end turn", also_end, "primary"))
    *earlier, last = _private(lines, [[*buttons, *more]], [plan]).messages
    return Reply([*earlier, replace(last, files=target_files(event))])


def cast_map(plans: Sequence[CastPlan]) -> MapView:
    """Return the map of planned casts. Of several, each is named as its button is."""
    view, caster = plans[0].view, plans[0].caster
    areas = [
        area_mark(
            view,
            rows,
            plan.spell.look,
            f"Aim at {_place(plan)}" if len(plans) > 1 else plan.spell.name,
            [token.id for token in plan.caught],
            planned=True,
        )
        for plan in plans
        if (rows := area_rows(plan))
    ]
    places = [p.aiming.square for p in plans if p.aiming.square and not p.aiming.zones]
    return MapView(view, view.settings.style, [caster.at, *places], areas=areas)


def _private(lines: Sequence[str], rows: Rows, plans: Sequence[CastPlan]) -> Reply:
    return Reply(messages(filter(None, lines), private=True, rows=rows, view=cast_map(plans)))


def _place(plan: CastPlan) -> str:
    """Return a plan's aim as its button names it."""
    aiming, view = plan.aiming, plan.view
    if aiming.target and plan.spell.origin != "point":
        return aiming.target.name
    if aiming.height is None or aiming.square is None:
        return aiming.at
    ground = view.scene.board.heights.item(aiming.square.y, aiming.square.x)
    return f"{aiming.at}{altitude(aiming.height - ground)}"


def _aim_button(user: int, plan: CastPlan) -> Button:
    """Make an `Aim at` button. One that catches an ally promises nothing, so its press asks."""
    terms = None if plan.allies_at_risk else plan.quote
    return Button(f"Aim at {_place(plan)}", cast_offer(user, plan, terms=terms), "primary")


def _catch_line(plan: CastPlan) -> str:
    """Return whom an aim catches, or nothing for a spell without an area."""
    if not plan.aiming.zones:
        return ""
    names = listed((token.name for token in plan.caught), most=_MOST_NAMED) or "nobody in sight"
    return f"Aimed at {bold(_place(plan))}, it catches {escape(names)}."


def _aims_to_choose(user: int, question: AimQuestionError) -> Reply:
    aims = question.aims
    if not aims:
        return private(str(question))
    lines = [escape(str(question)), *map(_catch_line, aims)]
    return _private(lines, [[_aim_button(user, plan) for plan in aims]], aims)


def _ally_question(user: int, question: AllyQuestionError) -> Reply:
    plan, other = question.plan, question.other
    anyway = Button("Cast anyway", cast_offer(user, plan), "danger")
    lines = [escape(str(question)), _catch_line(plan) if plan.aiming.at else ""]
    if other is None:
        lines.append("No other aim was found that spares them and catches an enemy.")
        return _private(lines if plan.aiming.at else lines[:1], [[anyway]], [plan])
    return _private(
        [*lines, _catch_line(other)], [[_aim_button(user, other), anyway]], [plan, other]
    )


def _reach_question(user: int, question: ReachQuestionError) -> Reply:
    plan, aims = question.plan, question.aims
    buttons = [_aim_button(user, aim) for aim in aims]
    buttons.append(Button("Cast anyway", cast_offer(user, plan), "danger"))
    return _private([escape(str(question)), *map(_catch_line, aims)], [buttons], [plan, *aims])


def _refusal(user: int, refusal: CastRefusedError) -> Reply:
    plan, nearest = refusal.plan, refusal.nearest
    lines, buttons = [escape(str(refusal))], []
    if nearest:
        lines += [f"The nearest aim that works is {bold(_place(nearest))}.", _catch_line(nearest)]
        buttons.append(_aim_button(user, nearest))
    buttons.append(ruling_button(user, plan, by_a_dm=refusal.by_a_dm))
    return _private(lines, [buttons], [plan, nearest] if nearest else [plan])


def ruling_button(user: int, plan: CastPlan, *, by_a_dm: bool) -> Button:
    """Make the button that gets a refused cast past the rule that it breaks."""
    if by_a_dm:
        return Button("Cast anyway", cast_offer(user, plan, force=True), "danger")
    return Button("Ask the DM", cast_offer(user, plan, "ask-to-cast"))
