"""Deciding which of an export's requests, orders and opportunity attacks can still be used."""

from bot.game import limits
from bot.game.state.encounter import (
    Attack,
    CastOrder,
    Encounter,
    Order,
    Queue,
    ReadiedMove,
    Ruling,
    Token,
)
from bot.maps.validation.bounds import HIGHEST, is_place


def _is_in_bounds(order: Order | CastOrder, *remarks: str) -> bool:
    """Whether a stored order, and the text that is shown with it, could have been typed."""
    numbers, texts = [order.height], [order.say, *remarks]
    if isinstance(order, Order):
        numbers += [order.allowance, order.stop_after]
    else:
        texts.append(order.spell)
    return (
        all(abs(number or 0) <= HIGHEST for number in numbers)
        and len(order.to if isinstance(order, Order) else order.at) <= limits.ROUTE_TEXT
        and all("<@" not in text and "\n" not in text for text in texts)
    )


def is_usable_ruling(ruling: Ruling, encounter: Encounter) -> bool:
    return (
        ruling.token in encounter.tokens
        and len(ruling.path) > 0
        and all(is_place(place, encounter.ground) for place in ruling.path)
        and all(_is_in_bounds(each, ruling.summary) for each in (ruling.order, ruling.cast) if each)
    )


def is_usable_queue(queue: Queue, encounter: Encounter) -> bool:
    places = (place for each in queue.orders for place in (each.start, each.end))
    return (
        queue.id in encounter.tokens
        and 0 < len(queue.orders) == len(set(map(type, queue.orders)))
        and all(is_place(place, encounter.ground) for place in places)
        and all(_is_in_bounds(each.order) for each in queue.orders)
    )


def is_usable_readied_move(move: ReadiedMove, encounter: Encounter) -> bool:
    is_short = len(move.trigger) <= limits.NOTE
    return move.id in encounter.tokens and is_short and _is_in_bounds(move.order, move.trigger)


def is_usable_attack(attack: Attack, tokens: dict[int, Token]) -> bool:
    if attack.attacker not in tokens or attack.mover not in tokens or attack.step < 0:
        return False
    if attack.answer == "stopped":  # its step may have been taken back, and is not read again
        return True
    trail = tokens[attack.mover].trail
    return trail is None or trail.id != attack.trail or attack.step < len(trail.footfalls)
