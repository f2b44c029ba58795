"""Validating an encounter from an export before the engine is given it.

A value out of range is refused. A reference to something that is not there is dropped, since that
is what deleting a token's line by hand leaves behind.
"""

from collections.abc import Iterable
from functools import reduce
from operator import or_

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, replace

from bot.game import limits
from bot.game.effects.markers import marker_key
from bot.game.errors import RefusedError, unknown
from bot.game.parsing.names import check_name, check_text, clean_name
from bot.game.phrases import quoted
from bot.game.state.encounter import (
    Artwork,
    Attack,
    CastOrder,
    Encounter,
    Form,
    Memory,
    Order,
    PastTurn,
    Queue,
    ReadiedMove,
    Ruling,
    Token,
    Trail,
)
from bot.game.tokens.forms import form_of
from bot.maps.document import damaged
from bot.maps.imported import check_walls
from bot.rules.grid.ground import Door, Ground, Terrain
from bot.rules.grid.square import DIRECTIONS, Position
from bot.rules.model.area_action import AreaAction
from bot.rules.model.creature import Condition, TurnState
from bot.rules.model.light import Light
from bot.rules.model.mark import Mark
from bot.rules.model.size import Size
from bot.rules.model.zone import Zone
from bot.rules.srd.conditions import AS_CONDITION, AS_TRAIT, DEADLY_EXHAUSTION, PASSING

KIND = "export"
_LARGEST = 1 << 62  # room for a Discord id, and for the next id after any
_LONGEST_TEXT = 2000
_LONGEST_LIST = 5000
_MOST_ROUNDS = 1_000_000
_MOST_FEET = 1_000_000
_HIGHEST = 3 * limits.HEIGHT  # a flier over the highest ground


def validated(encounter: Encounter) -> Encounter:
    _check_values(encounter, "the file")
    _check_ground(encounter.ground)
    _check_table(encounter)
    for door in encounter.doors.values():
        _check_door(door, encounter.ground)
    check_walls(encounter.ground, list(encounter.doors.values()))
    if memory := encounter.memory:
        _check_memory(memory, encounter.ground)
    if encounter.header.artwork:
        _check_artwork(encounter.header.artwork)
    tokens = {key: _token(token, encounter) for key, token in encounter.tokens.items()}
    _check_names(list(tokens.values()))
    zones = {key: _zone(zone, encounter) for key, zone in encounter.zones.items()}
    turns, past = encounter.turns, encounter.turns.past
    return replace(
        encounter,
        header=replace(encounter.header, name=clean_name(encounter.header.name, "")),
        tokens=tokens,
        marks={key: _mark(mark, encounter.ground) for key, mark in encounter.marks.items()},
        zones={key: z for key, z in zones.items() if z.follows is None or z.follows in tokens},
        turns=replace(
            turns,
            up=_among(turns.up, tokens),
            past=tuple(_past_turn(turn, encounter) for turn in past),
        ),
        rulings={k: r for k, r in encounter.rulings.items() if _is_pending(r, encounter)},
        queues={k: q for k, q in encounter.queues.items() if _can_run(q, encounter)},
        readied={k: r for k, r in encounter.readied.items() if _is_ready(r, encounter)},
        attacks={k: a for k, a in encounter.attacks.items() if _has_parties(a, tokens)},
    )


def _within(what: str, value: float | None, lowest: float, highest: float) -> None:
    if value is not None and not lowest <= value <= highest:
        raise damaged(KIND, f"{what} is {value:g}, outside {lowest:,} to {highest:,}")


def _check_values(value: object, name: str) -> None:
    """Check the general bounds on numbers and lengths, which cover future fields too."""
    if isinstance(value, Struct):
        for field in value.__struct_fields__:
            _check_values(getattr(value, field), field)
    elif isinstance(value, dict):
        for key, item in value.items():
            _within(f"an id in {name}", min(max(key, -_LARGEST), 2 * _LARGEST), 0, _LARGEST)
            _check_values(item, name)
    elif isinstance(value, tuple):
        _within(f"the length of {name}", len(value), 0, _LONGEST_LIST)
        for item in value:
            _check_values(item, name)
    elif isinstance(value, str):
        _within(f"the length of {name}", len(value), 0, _LONGEST_TEXT)
    elif isinstance(value, int | float) and not abs(value) <= _LARGEST:
        raise damaged(KIND, f"{name} is too large, or is not a number")


def _check_ground(ground: Ground) -> None:
    cells = ground.cells
    if (cells["kinds"] > reduce(or_, Terrain).value).any():
        raise damaged(KIND, "its ground has an unknown kind of terrain")
    for height in (cells["height"].min(), cells["height"].max()):
        _within("a height of the ground", int(height), -limits.HEIGHT, limits.HEIGHT)
    for made_for in ("furniture", "narrow"):
        _within(f"the size of {made_for}", int(cells[made_for].max()), 0, Size.GARGANTUAN.rank)
    with np.errstate(invalid="ignore"):
        points = np.vstack([ground.walls, ground.windows]).reshape(-1, 2)
    if not ((points >= 0) & (points <= (ground.width, ground.height))).all():
        raise damaged(KIND, "a wall lies off the map")


def _check_memory(memory: Memory, ground: Ground) -> None:
    old = memory.ground
    shape = (old.width, old.height, len(old.packed_cells))
    ragged = len(old.packed_walls) % 16 or len(old.packed_windows) % 16
    if ragged or shape != (ground.width, ground.height, len(ground.packed_cells)):
        raise damaged(KIND, "the map that its party remembers is not the size of its map")
    _check_ground(old)
    for door in memory.doors:
        _check_door(door, ground)


def _check_table(encounter: Encounter) -> None:
    settings, ground = encounter.settings, encounter.ground
    _within("the round", encounter.turns.round, 1, _MOST_ROUNDS)
    _within("sight", settings.sight, 0, _MOST_FEET)
    _within("remind", settings.remind, 0, 100_000)
    _within("skip", settings.skip, 0, 100_000)
    _within("the number of zones", len(encounter.zones), 0, limits.ZONES_STORED)
    _within("the number of marks", len(encounter.marks), 0, limits.MARKS)
    _within("the number of rulings", len(encounter.rulings), 0, limits.RULINGS)
    _within("the number of absences", len(encounter.absences), 0, _LONGEST_LIST)
    _within("the number of attacks", len(encounter.attacks), 0, _LONGEST_LIST)
    for field in encounter.fog.__struct_fields__:
        if len(getattr(encounter.fog, field)) not in (0, (ground.width * ground.height + 7) // 8):
            raise damaged(KIND, "its fog is not the size of its map")


def _check_door(door: Door, ground: Ground) -> None:
    x1, y1, x2, y2 = door.segment
    inside = min(door.segment) >= 0 and max(x1, x2) <= ground.width and max(y1, y2) <= ground.height
    if not inside or (door.square is not None and not ground.holds(door.square)):
        raise damaged(KIND, "a door lies off the map")


def _check_artwork(artwork: Artwork) -> None:
    for side in (artwork.square_width, artwork.square_height):
        _within("the artwork's square", side, 0.001, 10_000_000)
    for offset in (artwork.left, artwork.top):
        _within("the artwork's offset", offset, -(10**9), 10**9)
    _within("the artwork's scale", artwork.upload_scale, 0.0001, 10)


def _token(token: Token, encounter: Encounter) -> Token:
    name = check_name(token.name)
    for what, values, lowest, highest in (
        ("elevation", [token.elevation], -_HIGHEST, _HIGHEST),
        ("speed", _numbers(token.speeds), 0, limits.FEET),
        ("reach", token.reaches, 0, limits.REACH),
        ("sense", _numbers(token.senses), 0, 100_000),
        ("ability score", [token.strength, token.dexterity], 0, 100),
        ("initiative", [token.initiative_modifier, token.initiative or 0], -(10**6), 10**6),
        ("drawn number", [token.drawn_number], 0, 9999),
        ("count of reactions", [token.reactions_spent], 0, 1000),
        ("last round", [token.acted_in], 0, _MOST_ROUNDS),
        ("owner", [token.owner or 1], 1, _LARGEST),
        ("number of actions", [len(token.own_actions or ())], 0, limits.OWN_ACTIONS),
        ("number of reaches", [len(token.reaches)], 0, 25),
        ("number of traits", [len(token.traits), len(token.immunities)], 0, 200),
    ):
        for value in values:
            _within(f"{name}'s {what}", value, lowest, highest)
    _check_turn(token.turn, name)
    for trait in token.traits:
        if trait not in AS_TRAIT:
            raise _unknown(token, "trait", trait, AS_TRAIT)
    mount = encounter.tokens.get(token.mount) if token.mount is not None else None
    if mount and mount.mount in encounter.tokens:
        raise damaged(KIND, f"{name} rides a creature that is itself riding")
    label = token.label if token.label.removeprefix("?").isalnum() and len(token.label) < 9 else ""
    return replace(
        token,
        name=name,
        label=label,
        introduced=token.introduced and label.isalnum(),
        side=check_name(token.side, "side"),
        monster=check_text(token.monster, "monster", 100),
        immunities=tuple(name for name in token.immunities if name in AS_CONDITION),
        conditions=_conditions(token.conditions, token, encounter),
        mount=mount and mount.id,
        alongside=token.alongside if token.alongside in encounter.tokens else None,
        light=_light(token.light),
        own_form=_own_form(token, encounter),
        own_actions=token.own_actions and tuple(map(_own_action, token.own_actions)),
        trail=token.trail if _leads_to(token.trail, token, encounter) else None,
    )


def _own_action(action: AreaAction) -> AreaAction:
    name = check_name(action.name)
    for feet in (action.size, action.breadth, action.tall or 1):
        _within(f"the size of {name}", feet, 1, limits.FEET)
    for number in (action.range, action.push, action.dc or 0):
        _within(f"the range, push or DC of {name}", number, 0, limits.FEET)
    return replace(action, name=name)


def _own_form(token: Token, encounter: Encounter) -> Form | None:
    """Check the form that a token returns to by the same rules as the token itself."""
    if token.own_form is None:
        return None
    reverted = replace(token, **asdict(token.own_form), own_form=None, natural_size=None)
    return form_of(_token(reverted, encounter))


def _unknown(token: Token, kind: str, name: str, known: Iterable[str]) -> RefusedError:
    advice = unknown(kind, name, known, "Take it out of the file.")
    return RefusedError(f"That export has a mistake in {token.name}. {advice}")


def _numbers(values: Struct) -> list[int]:
    return [getattr(values, field) for field in values.__struct_fields__]


def _check_turn(turn: TurnState, name: str) -> None:
    _within(f"{name}'s movement_spent", turn.spent, 0, _MOST_FEET)
    _within(f"{name}'s count of Dashes", turn.dashes, 0, limits.DASHES)
    _within(f"{name}'s run-up", turn.run_up, 0, _MOST_FEET)
    _within(f"{name}'s run-up on foot", turn.foot_steps_needed, 0, _MOST_FEET)


def _conditions(
    held: tuple[Condition, ...], token: Token, encounter: Encounter
) -> tuple[Condition, ...]:
    _within("a token's number of conditions", len(held), 0, 500)
    for condition in held:
        if condition.marker and marker_key(condition.name) != condition.name:
            raise damaged(KIND, f"{token.name}'s markers must be in lower case, with hyphens")
        if not condition.marker and condition.name not in AS_CONDITION:
            raise _unknown(token, "condition", condition.name, AS_CONDITION)
        _within(f"a level of {condition.name}", condition.level, 0, DEADLY_EXHAUSTION)
        _within(f"the rounds of {condition.name}", condition.rounds, 0, _MOST_ROUNDS)
    return tuple(
        condition
        # Only a spell can come from the token that it is on.
        if condition.source in encounter.tokens
        and (condition.source != token.id or condition.name in PASSING)
        else replace(condition, source=None)
        for condition in held
    )


def _check_names(tokens: list[Token]) -> None:
    """Refuse two tokens that the players would know by the same name or label."""
    names: set[str] = set()
    for token in tokens:
        if not token.hidden and not token.numbered and (token.introduced or not token.label):
            if token.name.casefold() in names:
                raise RefusedError(
                    f"That export has two tokens called {quoted(token.name)}. Rename one of them."
                )
            names.add(token.name.casefold())
    labels = [token.label.casefold() for token in tokens if token.introduced]
    if len(set(labels)) < len(labels):
        raise damaged(KIND, "two of its tokens have the same label")


def _is_place(position: Position, ground: Ground) -> bool:
    return ground.holds(position.square) and abs(position.z) <= _HIGHEST


def _leads_to(trail: Trail | None, token: Token, encounter: Encounter) -> bool:
    """Whether the trail is one that could have been walked, and is all on the map."""
    if trail is None or not trail.footfalls:
        return False
    dragged = [pair for point in trail.footfalls for pair in point.dragged]
    places = [point.at for point in trail.footfalls] + [at for _, at in dragged]
    return (
        all(_is_place(place, encounter.ground) for place in places)
        and all(key in encounter.tokens and key != token.id for key, _ in dragged)
        and all(0 <= point.cost <= _MOST_FEET for point in trail.footfalls)
    )


def _zone(zone: Zone, encounter: Encounter) -> Zone:
    name = check_name(zone.name)
    if not encounter.ground.holds(zone.at) and zone.follows is None:
        raise damaged(KIND, f"{name} lies off the map")
    if zone.direction not in DIRECTIONS:
        raise damaged(KIND, f"{name} points in no direction")
    for length in (zone.size, zone.breadth, zone.tall):
        _within(f"{name}'s size", length, 0, limits.AREA_FEET)
    _within(f"{name}'s source", zone.source_width, 1, Size.GARGANTUAN.width)
    _within(f"{name}'s number of squares", len(zone.squares), 0, 2 * limits.MAP_SIDE)
    for offset in (each for square in zone.squares for each in square):
        _within(f"a square of {name}", offset, -limits.MAP_SIDE, limits.MAP_SIDE)
    for feet in zone.aim or ():
        _within(f"{name}'s aim", feet, -_MOST_FEET, _MOST_FEET)
    _within(f"{name}'s elevation", zone.elevation, -_HIGHEST, _HIGHEST)
    _within(f"{name}'s rounds", zone.rounds, 0, _MOST_ROUNDS)
    hazard = zone.hazard
    if hazard:
        for number in hazard.dice or ():
            _within(f"{name}'s dice", number, 1, 100)
        hazard = replace(hazard, text=_note(hazard.text), when_cast=_note(hazard.when_cast))
    return replace(zone, name=name, hazard=hazard, note=_note(zone.note), light=_light(zone.light))


def _light(light: Light | None) -> Light | None:
    if light is None:
        return None
    for feet in (light.bright, light.dim):
        _within("the range of a light", feet, 0, limits.FEET)
    if light.direction not in (None, *DIRECTIONS):
        raise damaged(KIND, "a light points in no direction")
    return replace(light, name=check_text(light.name, "light", 100)) if light.feet else None


def _mark(mark: Mark, ground: Ground) -> Mark:
    if not ground.holds(mark.at) or not ground.holds(mark.to or mark.at):
        raise damaged(KIND, f"a mark of the kind {mark.kind} lies off the map")
    _within("the cost of stairs", mark.feet, 0, limits.FEET)
    source = _light(mark.source) if mark.kind == "light" else None
    return replace(mark, source=source, text=_note(mark.text))


def _note(text: str) -> str:
    return check_text(text, "note", 2 * limits.NOTE)


def _among(ids: tuple[int, ...], tokens: dict[int, Token]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(key for key in ids if key in tokens))


def _past_turn(turn: PastTurn, encounter: Encounter) -> PastTurn:
    _within("an earlier round", turn.round, 1, _MOST_ROUNDS)
    ended = []
    for record in turn.ended:
        if token := encounter.tokens.get(record.token):
            _check_turn(record.state, "an earlier turn")
            ended.append(replace(record, timed=_conditions(record.timed, token, encounter)))
    expired = tuple(
        (key, _conditions(held, encounter.tokens[key], encounter))
        for key, held in turn.expired
        if key in encounter.tokens
    )
    return replace(turn, up=_among(turn.up, encounter.tokens), ended=tuple(ended), expired=expired)


def _is_in_bounds(order: Order | CastOrder, *remarks: str) -> bool:
    """Whether a stored order, and the text that is shown with it, could have been typed."""
    numbers, texts = [order.height], [order.say, *remarks]
    if isinstance(order, Order):
        numbers += [order.allowance, order.stop_after]
    else:
        texts.append(order.spell)
    return (
        all(abs(number or 0) <= _HIGHEST for number in numbers)
        and len(order.to if isinstance(order, Order) else order.at) <= limits.ROUTE_TEXT
        and all("<@" not in text and "\n" not in text for text in texts)
    )


def _is_pending(ruling: Ruling, encounter: Encounter) -> bool:
    return (
        ruling.token in encounter.tokens
        and len(ruling.path) > 0
        and all(_is_place(place, encounter.ground) for place in ruling.path)
        and all(_is_in_bounds(each, ruling.summary) for each in (ruling.order, ruling.cast) if each)
    )


def _can_run(queue: Queue, encounter: Encounter) -> bool:
    places = (place for each in queue.orders for place in (each.start, each.end))
    return (
        queue.id in encounter.tokens
        and 0 < len(queue.orders) == len(set(map(type, queue.orders)))
        and all(_is_place(place, encounter.ground) for place in places)
        and all(_is_in_bounds(each.order) for each in queue.orders)
    )


def _is_ready(move: ReadiedMove, encounter: Encounter) -> bool:
    is_short = len(move.trigger) <= limits.NOTE
    return move.id in encounter.tokens and is_short and _is_in_bounds(move.order, move.trigger)


def _has_parties(attack: Attack, tokens: dict[int, Token]) -> bool:
    if attack.attacker not in tokens or attack.mover not in tokens or attack.step < 0:
        return False
    trail = tokens[attack.mover].trail
    return trail is None or trail.id != attack.trail or attack.step < len(trail.footfalls)
