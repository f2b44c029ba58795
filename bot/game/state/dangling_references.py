"""Dropping references to tokens that are gone.

Removing a token leaves such references. So can a player's undo, because it skips a DM's secret
changes.
"""

from collections.abc import Container

from msgspec.structs import replace

from bot.game.state.encounter import Encounter, Token


def without_dangling_references(encounter: Encounter) -> Encounter:
    """Return the encounter with no reference to a missing token, or itself if it has none.

    Grapples and turns are left for `after_action`, which announces that they have ended.
    """
    here = encounter.tokens
    kept = {
        "tokens": {key: _untied(token, here) for key, token in here.items()},
        "zones": {
            key: zone
            for key, zone in encounter.zones.items()
            if zone.follows is None or zone.follows in here
        },
        "rulings": {key: each for key, each in encounter.rulings.items() if each.token in here},
        "queues": {key: each for key, each in encounter.queues.items() if key in here},
        "readied": {key: each for key, each in encounter.readied.items() if key in here},
        "attacks": {
            key: attack
            for key, attack in encounter.attacks.items()
            if attack.attacker in here and attack.mover in here
        },
    }
    changed = {name: each for name, each in kept.items() if each != getattr(encounter, name)}
    return replace(encounter, **changed) if changed else encounter


def _untied(token: Token, here: Container[int]) -> Token:
    def is_gone(key: int | None) -> bool:
        return key is not None and key not in here

    if token.mount is None and token.alongside is None and not (token.conditions or token.trail):
        return token  # most tokens refer to no other
    if is_gone(token.mount):
        token = replace(token, mount=None)
    if is_gone(token.alongside):
        token = replace(token, alongside=None)
    if token.trail and any(is_gone(key) for key, _ in token.trail.footfalls[0].dragged):
        token = replace(token, trail=None)
    conditions = tuple(
        replace(held, source=None) if is_gone(held.source) and held.name != "grappled" else held
        for held in token.conditions
    )
    return token if conditions == token.conditions else replace(token, conditions=conditions)
