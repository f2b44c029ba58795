"""Starting and ending grapples."""

from bot.game.actions.out_of_reach import out_of_reach_error
from bot.game.effects.conditions import apply_condition, end_conditions
from bot.game.errors import RefusedError
from bot.game.move.spending import check_able
from bot.game.parsing.tokens import find_token
from bot.game.permissions.tokens import may_run
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.rules.grid.square import format_feet
from bot.rules.model.creature import Condition
from bot.rules.reach import within_reach


def start_grapple(play: Play, grappler: Token, target: Token) -> None:
    scene = play.view.scene
    if target.id == grappler.id or grappler.mount == target.id or target.mount == grappler.id:
        raise RefusedError(f"{grappler.name} cannot grapple itself, its mount or its rider.")
    check_able(play, grappler, "grapple")
    if target.size.rank > grappler.size.rank + 1:
        raise RefusedError(
            f"{target.name} is {target.size.title()} and {grappler.name} is "
            f"{grappler.size.title()}. You can grapple a creature at most one size larger."
        )
    if target.id in grappler.sources_of("charmed"):
        raise RefusedError(
            f"{grappler.name} is Charmed by {target.name}, and cannot attack or grapple it."
        )
    if "grappled" in target.immunities:
        raise RefusedError(f"{target.name} is immune to Grappled, as the stat block says.")
    if not within_reach(scene, grappler, target):
        feet = scene.range_between(grappler, target)
        is_near = feet <= max(grappler.reaches, default=0)
        where = "behind a wall" if is_near else f"{format_feet(feet)} away"
        text = f"{target.name} is {where}, out of the reach of {grappler.name}."
        raise out_of_reach_error(play, grappler, target, text)
    if grappler.id in target.sources_of("grappled"):
        raise RefusedError(f"{grappler.name} holds {target.name} already. /release lets go.")
    apply_condition(play, target, Condition("grappled", grappler.id))


def end_grapple(play: Play, target: Token, token: str | None) -> None:
    """End a grapple. `target` is either creature in it, and `token` may name the other."""
    view = play.view
    other = None if token is None else find_token(view, token)
    holds = [
        (held, hold)
        for held in view.tokens.values()
        for hold in held.conditions
        if hold.name == "grappled"
        and target.id in (held.id, hold.source)
        and (other is None or other.id in (held.id, hold.source))
    ]
    if not holds:
        raise RefusedError(
            f"{target.name} is in no grapple" + (f" with {other.name}." if other else ".")
        )
    mine = [
        (held, hold)
        for held, hold in holds
        if any(may_run(play, t) for t in view.tokens.values() if t.id in (held.id, hold.source))
    ]
    if not mine:
        raise RefusedError(f"No token of yours is in a grapple with {target.name}. Ask a DM.")
    on_the_target = [(held, hold) for held, hold in mine if held.id == target.id]
    for held, hold in on_the_target or mine:
        # The players' view leaves out a grappler whom they do not see.
        true_holds = (c for c in play.token(held).conditions if c.name == "grappled")
        source = hold.source
        ending = [
            c for c in true_holds if (c.source if c.source in view.tokens else None) == source
        ]
        end_conditions(play, held, ending)
