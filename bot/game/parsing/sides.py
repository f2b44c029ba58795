"""Reads the everyday words for the usual sides."""

from collections.abc import Collection

from bot.game.errors import Reading, UnclearError
from bot.game.matching import match_key, near_misses, singulars, words_of
from bot.game.parsing.names import check_name
from bot.game.phrases import listed, quoted
from bot.rules.model.creature import ENEMIES, NEUTRAL, PARTY

_WORDS = {
    PARTY: "party, ally, allied, player, player character, pc, pcs, friend, friendly, hero, good, "
    "good guy, adventurer, us, ours, our side, my side, our team, my team, party member, companion",
    ENEMIES: "enemies, enemy, monster, hostile, foe, bad, bad guy, baddie, baddy, villain, evil, "
    "opponent, mob, them",
    NEUTRAL: "neutral, bystander, civilian, noncombatant, none",
}
_SIDE_OF = {match_key(word): side for side, words in _WORDS.items() for word in words.split(",")}
_USUAL = (PARTY, ENEMIES, NEUTRAL)
_EVERYONE = ("all", "everyone", "everybody", "alltokens", "allofthem", "everytoken")


def means_everyone(text: str) -> bool:
    """Returns whether `text` is a word such as "all". A token of that name must be tried first."""
    return match_key(text) in _EVERYONE


def side_named(text: str, in_use: Collection[str] = ()) -> str | None:
    """Returns the side that `text` names: one `in_use`, or one of the usual three."""
    words = " ".join(word for word in words_of(text) if word not in ("the", "all"))
    for side in in_use:
        if match_key(side) in (match_key(text), match_key(words)):
            return side
    keys = map(match_key, [words, *singulars(words)])
    return next((_SIDE_OF[key] for key in keys if key in _SIDE_OF), None)


def read_side(text: str, in_use: Collection[str] = ()) -> str:
    """Returns the side to put a token on. An unknown word starts a new faction.

    A new faction is hostile to everyone, so a word that may be a slip is asked about first. A
    leading `+` says that the new faction is meant.
    """
    name = check_name(text, "side").casefold()
    if name.startswith("+"):
        return name.lstrip("+ ")
    factions = [side for side in in_use if side not in _USUAL and side_named(side) is None]
    if side := side_named(name, factions):
        return side
    name = name.strip(".,!?\"'“”‘’ ")
    known = _SIDE_OF | {match_key(side): side for side in factions}
    near = [known[key] for key in near_misses(name, known) if key[0] == match_key(name)[:1]]
    near += [side for side in _USUAL if side.startswith(name) or side in words_of(name)]
    near += filter(None, map(side_named, words_of(name)))
    if match_key(name) in ("npc", "npcs"):
        near = list(_USUAL)
    if near := list(dict.fromkeys(near)):
        readings = [Reading(side.title(), side) for side in near]
        raise UnclearError(
            f"There is no side called {quoted(text)}. Did you mean {listed(near, 'or')}? "
            "A new faction is hostile to both the party and its enemies.",
            text,
            [*readings, Reading("New faction", f"+{name}")],
            "side",
        )
    return name
