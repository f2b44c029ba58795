"""What a token can cast: its edition's spells, and a monster's own actions."""

import re
from collections.abc import Iterable, Mapping

from msgspec.structs import asdict

from bot.game import limits
from bot.game.errors import Reading, RefusedError, UnclearError
from bot.game.parsing.default_token import any_token, usual_token
from bot.game.parsing.places import find_places
from bot.game.parsing.spells import choose_spell
from bot.game.permissions.tokens import check_may_cast_as, may_run, mine_among
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.rules.model.area_action import AreaAction
from bot.rules.options import Edition
from bot.rules.srd.conditions import key_of
from bot.rules.srd.monster_actions import monster_actions
from bot.rules.srd.spells import Spell, spells_of

_MOST_WORDS = 8  # in a spell's name
_OWN_AREA = "For an area of your own, use /zone add with a name, a shape and a size."
_OWN_CONDITION = "For what it does to one creature, use /condition add."
_LEVEL = re.compile(r"(?i)[(,]?(?:\bat )?\b(?:[1-9]\w\w[ -]?(?:level|lvl)|(?:level|lvl) ?[1-9])\)?")


def actions_of(token: Token, edition: Edition) -> Mapping[str, Spell]:
    """Return the breath weapons, auras and other areas in a token's stat block."""
    if token.own_actions is None:
        return monster_actions(edition).get(token.monster, {})
    return {key_of(action.name): _as_a_spell(action) for action in token.own_actions}


def _as_a_spell(action: AreaAction) -> Spell:
    return Spell(origin="point" if action.range else "caster", purpose="harm", **asdict(action))


def castable_by(tokens: Iterable[Token], edition: Edition) -> dict[str, Spell]:
    """Return these tokens' own actions, and then the spells, by `key_of` their names."""
    own = {key: each for token in tokens for key, each in actions_of(token, edition).items()}
    return own | {key: each for key, each in spells_of(edition).items() if key not in own}


def find_spell(tokens: Iterable[Token], edition: Edition, text: str) -> Spell:
    """Return the spell, or the action of one of these tokens, that `text` names."""
    known, key = castable_by(tokens, edition), key_of(text)
    if key in known:
        return known[key]
    other: Edition = "2014" if edition == "2024" else "2024"
    if spell := spells_of(other).get(key):
        raise RefusedError(
            f"{spell.name} has an area only in the {other} rules, and this encounter uses those "
            f"of {edition}. {_OWN_AREA}"
        )
    if owners := {name: has[key] for name, has in monster_actions(edition).items() if key in has}:
        own = [each.name for each in known.values() if each.level is None]
        instead = f" You can use {listed(own, 'or', 6)}." if own else ""
        raise RefusedError(
            f"{next(iter(owners.values())).name} needs a token with the stat block of "
            f"{listed(owners, 'or', 4)}.{instead} /token edit monster: gives a token one. "
            f"{_OWN_AREA}"
        )
    if (plain := key_of(_LEVEL.sub(" ", text[: limits.NOTE]))) in known:
        name = known[plain].name
        raise UnclearError(
            f"I count no slots, and place {name} as at its lowest level. For a larger area, use "
            "/zone add with a size.",
            text,
            [Reading(name, name)],
            "spell",
        )
    return choose_spell(text, known.values(), f"{_OWN_AREA} {_OWN_CONDITION}", "spell")


def find_caster(play: Play, spell: str, token: str | None) -> Token:
    """Return the token that was named, or else the caller's usual one of those that can cast it."""
    if token is not None:
        return check_may_cast_as(play, any_token(play, token))
    edition, mine = play.view.settings.rules, mine_among(play, play.view.tokens.values())
    key = key_of(find_spell(mine, edition, spell).name)
    if key in spells_of(edition):
        return usual_token(play)
    return usual_token(play, [each for each in mine if key in actions_of(each, edition)])


def split_off_aim(play: Play, text: str) -> tuple[str, str]:
    """Return the spell and the aim in `Fireball at P8`. The aim is empty if there is none."""
    view, words = play.view, text.split()[:_MOST_WORDS]
    mine = (token for token in view.tokens.values() if may_run(play, token))
    known = castable_by(mine, view.settings.rules)
    count = next((n for n in range(len(words), 0, -1) if key_of(" ".join(words[:n])) in known), 0)
    aim = re.sub(r"(?i)^(?:at|on|to|toward)\b:?\s*", "", " ".join(text.split()[count:]))
    if not (count and aim):
        return text, ""
    try:
        find_places(view, aim)
    except RefusedError:
        return text, ""
    return " ".join(words[:count]), aim
