"""Validating an export's tokens, with their conditions, forms and last routes."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import asdict, replace

from bot.game import limits
from bot.game.effects.markers import marker_key
from bot.game.errors import RefusedError, unknown
from bot.game.parsing.names import check_name, check_text
from bot.game.phrases import quoted
from bot.game.state.encounter import Encounter, Form, Token, Trail
from bot.game.tokens.forms import form_of
from bot.maps.document import damaged
from bot.maps.validation.battlemap import valid_light
from bot.maps.validation.bounds import (
    HIGHEST,
    KIND,
    LARGEST,
    MOST_FEET,
    MOST_ROUNDS,
    check_within,
    is_place,
)
from bot.rules.model.area_action import AreaAction
from bot.rules.model.creature import Condition, TurnState
from bot.rules.srd.conditions import AS_CONDITION, AS_TRAIT, DEADLY_EXHAUSTION, PASSING


def valid_token(token: Token, encounter: Encounter) -> Token:
    name = check_name(token.name)
    for what, values, lowest, highest in (
        ("elevation", [token.elevation], -HIGHEST, HIGHEST),
        ("speed", _numbers(token.speeds), 0, limits.FEET),
        ("reach", token.reaches, 0, limits.REACH),
        ("sense", _numbers(token.senses), 0, 100_000),
        ("ability score", [token.strength, token.dexterity], 0, 100),
        ("initiative", [token.initiative_modifier, token.initiative or 0], -(10**6), 10**6),
        ("drawn number", [token.drawn_number], 0, 9999),
        ("count of reactions", [token.reactions_spent], 0, 1000),
        ("last round", [token.acted_in], 0, MOST_ROUNDS),
        ("owner", [token.owner or 1], 1, LARGEST),
        ("number of actions", [len(token.own_actions or ())], 0, limits.OWN_ACTIONS),
        ("number of reaches", [len(token.reaches)], 0, 25),
        ("number of traits", [len(token.traits), len(token.immunities)], 0, 200),
    ):
        for value in values:
            check_within(f"{name}'s {what}", value, lowest, highest)
    check_turn(token.turn, name)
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
        conditions=valid_conditions(token.conditions, token, encounter),
        mount=mount and mount.id,
        alongside=token.alongside if token.alongside in encounter.tokens else None,
        light=valid_light(token.light),
        own_form=_own_form(token, encounter),
        own_actions=token.own_actions and tuple(map(_own_action, token.own_actions)),
        trail=token.trail if _leads_to(token.trail, token, encounter) else None,
    )


def _own_action(action: AreaAction) -> AreaAction:
    name = check_name(action.name)
    for feet in (action.size, action.breadth, action.tall or 1):
        check_within(f"the size of {name}", feet, 1, limits.FEET)
    for number in (action.range, action.push, action.dc or 0):
        check_within(f"the range, push or DC of {name}", number, 0, limits.FEET)
    return replace(action, name=name)


def _own_form(token: Token, encounter: Encounter) -> Form | None:
    """Check the form that a token returns to by the same rules as the token itself."""
    if token.own_form is None:
        return None
    reverted = replace(token, **asdict(token.own_form), own_form=None, natural_size=None)
    return form_of(valid_token(reverted, encounter))


def _unknown(token: Token, kind: str, name: str, known: Iterable[str]) -> RefusedError:
    advice = unknown(kind, name, known, "Take it out of the file.")
    return RefusedError(f"That export has a mistake in {token.name}. {advice}")


def _numbers(values: Struct) -> list[int]:
    return [getattr(values, field) for field in values.__struct_fields__]


def check_turn(turn: TurnState, name: str) -> None:
    check_within(f"{name}'s movement_spent", turn.spent, 0, MOST_FEET)
    check_within(f"{name}'s count of Dashes", turn.dashes, 0, limits.DASHES)
    check_within(f"{name}'s run-up", turn.run_up, 0, MOST_FEET)
    check_within(f"{name}'s run-up on foot", turn.foot_steps_needed, 0, MOST_FEET)


def valid_conditions(
    held: tuple[Condition, ...], token: Token, encounter: Encounter
) -> tuple[Condition, ...]:
    check_within("a token's number of conditions", len(held), 0, 500)
    for condition in held:
        if condition.marker and marker_key(condition.name) != condition.name:
            raise damaged(KIND, f"{token.name}'s markers must be in lower case, with hyphens")
        if not condition.marker and condition.name not in AS_CONDITION:
            raise _unknown(token, "condition", condition.name, AS_CONDITION)
        check_within(f"a level of {condition.name}", condition.level, 0, DEADLY_EXHAUSTION)
        check_within(f"the rounds of {condition.name}", condition.rounds, 0, MOST_ROUNDS)
    return tuple(
        condition
        # Only a spell can come from the token that it is on.
        if condition.source in encounter.tokens
        and (condition.source != token.id or condition.name in PASSING)
        else replace(condition, source=None)
        for condition in held
    )


def check_names(tokens: list[Token]) -> None:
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


def _leads_to(trail: Trail | None, token: Token, encounter: Encounter) -> bool:
    """Whether the trail is one that could have been walked, and is all on the map."""
    if trail is None or not trail.footfalls:
        return False
    dragged = [pair for point in trail.footfalls for pair in point.dragged]
    places = [point.at for point in trail.footfalls] + [at for _, at in dragged]
    return (
        all(is_place(place, encounter.ground) for place in places)
        and all(key in encounter.tokens and key != token.id for key, _ in dragged)
        and all(0 <= point.cost <= MOST_FEET for point in trail.footfalls)
    )
