"""Tokens and the turn order as lines of markdown."""

from bot.game.describe import altitude, condition_line, left_line, speed_now, stat_line, users
from bot.game.encounter import ORDERED, Token
from bot.game.known import Known
from bot.game.refusal import listed
from bot.game.turns import awaited, in_order, is_skipped
from bot.game.zones import zone_line
from bot.rules.effects import title_of
from bot.rules.square import format_feet
from bot.views.markdown import bold, escape


def _place(view: Known, token: Token) -> str:
    text = f"{token.at}{altitude(view.scene.height_of(token))}"
    text += "" if token.mount is None else f", riding {view.scene.carrier(token).name}"
    if token.hidden:
        return f"{text}, hidden"
    return f"{text}, out of the party's sight" if token.id in view.unseen else text


def _conditions(view: Known, token: Token) -> str:
    return listed(condition_line(view, held) for held in token.conditions)


def token_line(view: Known, token: Token) -> str:
    parts = [_place(view, token), token.side, _conditions(view, token)]
    parts += [] if token.owner is None else [users([token.owner])]
    return f"{bold(token.name)} " + escape(f"({token.label}) " + " · ".join(filter(None, parts)))


def list_lines(view: Known) -> list[str]:
    tokens = [token_line(view, token) for token in view.tokens.values()]
    zones = [escape(zone_line(view, zone) + " Hidden." * zone.hidden) for zone in view.zones]
    return [*tokens, *zones] or ["There are no tokens yet. Put one down with /place."]


def info_lines(view: Known, token: Token) -> list[str]:
    scene, turn = view.scene, token.turn
    done = [f"{format_feet(turn.spent)} spent", left_line(scene, token)]
    done += [f"{turn.dashes} Dash{'es' * (turn.dashes > 1)}"] if turn.dashes else []
    done += ["Disengaged"] * turn.disengaged
    done.append("reaction spent" if token.reactions_spent else "reaction ready")
    senses = [
        f"{name.title()} {feet} ft"
        for name in token.senses.__struct_fields__
        if (feet := getattr(token.senses, name))
    ]
    facts = [f"Strength {token.strength}", *senses]
    facts += [] if token.initiative is None else [f"initiative {token.initiative:g}"]
    facts += [f"immune to {listed(map(title_of, token.immunities))}"] if token.immunities else []
    lines = [
        f"{f'SRD {token.monster}: ' * bool(token.monster)}{stat_line(token)}.",
        f"{', '.join(facts)}.",
        f"Now: {speed_now(scene, token)}; {', '.join(done)}.",
    ]
    return [token_line(view, token), *map(escape, lines)]


def status_line(table: Known) -> str:
    """The round, and who is awaited."""
    if table.mode not in ORDERED:
        return f"Round {table.round}. " + (
            "Exploring." if table.mode == "explore" else "Turns are free."
        )
    names = [table.tokens[key].name for key in table.up if key in table.tokens]
    if not names:
        return f"Round {table.round}. Nobody is up."
    verb = "is" if len(names) == 1 else "are"
    return f"Round {table.round}: {bold(listed(names))} {verb} up. {users(awaited(table))}".strip()


def order_lines(table: Known) -> list[str]:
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
        lines.append(" · ".join(filter(None, [escape(first), name, state])))
    return lines


def unseen_lines(view: Known) -> list[str]:
    """For a DM: who is outside the order, to be moved at any time."""
    tokens = [t for t in view.tokens.values() if t.id in view.unseen and not t.has("dead")]
    lines = [escape(f"{t.name} ({t.label}) · {left_line(view.scene, t)}") for t in tokens]
    return ["Unseen, and yours to move at any time in the round:", *lines] if lines else []
