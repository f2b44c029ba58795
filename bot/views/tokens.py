"""Tokens and the turn order as lines of markdown."""

from collections.abc import Iterator

from bot.game.battlemap.zones import zone_line
from bot.game.describe import (
    altitude,
    condition_line,
    left_line,
    sense_lines,
    sourced_stat_line,
    speed_now,
    titled,
    users,
)
from bot.game.phrases import listed
from bot.game.state.encounter import ORDERED, Token
from bot.game.turns.order import awaited, in_order, is_skipped
from bot.game.visibility.known import Known
from bot.rules.grid.square import format_feet
from bot.rules.srd.conditions import title_of
from bot.views.events import turn_line
from bot.views.markdown import bold, escape


def _place(view: Known, token: Token) -> str:
    text = f"{token.at}{altitude(view.scene.height_of(token))}"
    if token.mount is not None:
        text += f", riding {view.scene.carrier(token).name}"
    if token.hidden:
        return f"{text}, hidden"
    return f"{text}, out of the party's sight" if token.id in view.unseen else text


def _conditions(view: Known, token: Token) -> str:
    return listed(condition_line(view, held) for held in token.conditions)


def token_line(view: Known, token: Token) -> str:
    """Return a token's line in a list: its name, label, place, side and conditions."""
    parts = [
        _place(view, token),
        token.side,
        title_of(token.health or ""),
        _conditions(view, token),
        (token.light.name or "light") if token.light else "",
    ]
    if token.owner is not None:
        parts.append(users([token.owner]))
    return f"{bold(token.name)} " + escape(f"({token.label}) " + " · ".join(filter(None, parts)))


def list_lines(view: Known) -> list[str]:
    tokens = [token_line(view, token) for token in view.tokens.values()]
    zones = [escape(zone_line(view, z) + (" Hidden." if z.hidden else "")) for z in view.zones]
    return [*tokens, *zones] or ["There are no tokens yet. Put one down with /place."]


def info_lines(view: Known, token: Token) -> list[str]:
    """Return the lines of `/token info`."""
    lines = [
        f"{sourced_stat_line(token)}.",
        f"{', '.join(_facts(token))}.",
        f"Now: {speed_now(view.scene, token)}; {', '.join(_this_turn(view, token))}.",
    ]
    return [token_line(view, token), *map(escape, lines)]


def _facts(token: Token) -> Iterator[str]:
    yield f"Strength {token.strength}"
    yield from sense_lines(token.senses)
    if token.initiative is not None:
        yield f"initiative {token.initiative:g}"
    if token.immunities:
        yield f"immune to {listed(map(title_of, token.immunities))}"


def _this_turn(view: Known, token: Token) -> Iterator[str]:
    turn = token.turn
    yield f"{format_feet(turn.spent)} spent"
    yield left_line(view.scene, token)
    if turn.dashes:
        yield "1 Dash" if turn.dashes == 1 else f"{turn.dashes} Dashes"
    if turn.disengaged:
        yield "Disengaged"
    yield "reaction spent" if token.reactions_spent else "reaction ready"


def status_line(table: Known) -> str:
    """Say which round it is, and who is up."""
    if table.mode == "explore":
        return f"Round {table.round}. Exploring."
    if table.mode == "free":
        return f"Round {table.round}. Turns are free."
    if not table.up:
        return f"Round {table.round}. Nobody is up."
    return turn_line(table.round, [token.name for token in table.tokens_acting], awaited(table))


def order_lines(table: Known) -> list[str]:
    """Return a line for each token in the turn order."""
    lines = []
    for token in in_order(table):
        if token.id in table.up:
            state = f"up, {left_line(table.scene, table.scene.carrier(token))}"
        elif is_skipped(table, token):
            state = "dead" if token.has("dead") else "away"
        elif table.mode in ORDERED:
            state = "done this round" if token.acted_in >= table.round else ""
        else:
            state = left_line(table.scene, token) if table.mode == "free" else ""
        scored = token.initiative is not None and table.mode != "sides"
        first = f"{token.initiative:g}" if scored else token.side
        name = bold(token.name) if token.id in table.up else escape(token.name)
        if sharing := [table.tokens[k].name for k, to in table.leaders.items() if to == token.id]:
            name += escape(f", with {listed(sharing)}")
        lines.append(" · ".join(filter(None, [escape(first), name, state])))
    return lines


def unseen_lines(view: Known) -> list[str]:
    """List for a DM the unseen tokens, which are outside the order and move at any time."""
    tokens = [t for t in view.tokens.values() if t.id in view.unseen and not t.has("dead")]
    lines = [escape(f"{titled(t)} · {left_line(view.scene, t)}") for t in tokens]
    return ["Unseen, and yours to move at any time in the round:", *lines] if lines else []
