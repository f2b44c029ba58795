"""Finds the spell that a user typed."""

import re
from collections.abc import Iterable

from bot.game.errors import Reading, UnclearError
from bot.game.matching import match_key, matches
from bot.game.parsing.choices import AmbiguousError, ambiguous, choose
from bot.game.phrases import listed, quoted
from bot.rules.srd.spells import Spell

# Outside the SRD, some spells have a wizard's name in front: Somebody's Black Tentacles.
_WIZARDS_NAME = re.compile(r"^\s*\w+['’]s\s+")
# Spells that the bot has no row for, and whose names would pass as short for another's.
_OTHER_SPELLS = frozenset(map(match_key, ["Cure Wounds", "Gust", "Shield", "Teleport"]))


def choose_spell(text: str, spells: Iterable[Spell], advice: str, option: str) -> Spell:
    """Return the spell that `text` means, or ask. The refusal of an unknown one gives `advice`."""
    by_name = {spell.name: spell for spell in spells}
    by_key = {match_key(name): spell for name, spell in by_name.items()}
    if spell := by_key.get(match_key(_WIZARDS_NAME.sub("", text))):
        return spell
    if match_key(text) in _OTHER_SPELLS:
        longer = matches(text, by_name)
        guess = f" Did you mean {listed(longer, 'or')}?" if longer else ""
        message = f"{quoted(text)} is not a spell that the bot places.{guess} {advice}"
        raise UnclearError(message, text, [Reading(name, name) for name in longer], option)
    halves = [by_key.get(match_key(half)) for half in text.split("/")]
    if len(halves) == 2 and all(halves):  # Enlarge/Reduce is one spell, with a row for each use
        raise ambiguous(text, (Reading(each.name, each.name) for each in halves if each), option)
    try:
        return by_name[choose("known spell", text, by_name, "", option=option)]
    except AmbiguousError as question:
        shortest = min((reading.text for reading in question.readings), key=len)
        # `fireb` is Fireball, though Delayed Blast Fireball has that word too.
        if all(reading.text.endswith(shortest) for reading in question.readings):
            return by_name[shortest]
        raise
    except UnclearError as error:
        message = f"{str(error).strip()} {advice}"
        raise UnclearError(message, error.typed, error.readings, option) from None
