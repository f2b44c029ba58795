"""Refusing an action whose target is too far, with the move that would close in."""

from bot.game.describe import titled
from bot.game.errors import RefusedError
from bot.game.move.alternatives import Alternative
from bot.game.move.single import MoveRefusedError, preview
from bot.game.play import Play
from bot.game.state.encounter import Order, Token
from bot.rules.grid.square import format_feet


def out_of_reach_error(play: Play, token: Token, target: Token, text: str) -> RefusedError:
    """Return a refusal that offers a move up to the target, if there is one."""
    try:
        plan, _ = preview(play.fork(), token, Order(to=titled(target)))
    except RefusedError:
        return RefusedError(f"{text} Come closer with /move.")
    risk = (
        ", and provokes an attack or crosses a hazard"
        if plan.attacks or plan.triggered_hazards
        else ""
    )
    text += f" Closing in costs {format_feet(plan.feet)}{risk}."
    return MoveRefusedError(text, None, [Alternative(f"Move to {plan.path[-1].square}", plan)])
