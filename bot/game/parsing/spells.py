"""Finds the spell that a user typed."""

import re
from collections.abc import Iterable

from bot.game.errors import UnclearError
from bot.game.matching import match_key
from bot.game.parsing.choices import AmbiguousError, choose
from bot.rules.srd.spells import Spell

# Outside the SRD, some spells have a wizard's name in front: Somebody's Black Tentacles.
_WIZARDS_NAME = re.compile(r"^\s*\w+['’]s\s+")


def choose_spell(text: str, spells: Iterable[Spell], advice: str, option: str) -> Spell:
    """Return the spell that `text` means, or ask. The refusal of an unknown one gives `advice`."""
    by_name = {spell.name: spell for spell in spells}
    plain = match_key(_WIZARDS_NAME.sub("", text))
    if found := [spell for name, spell in by_name.items() if match_key(name) == plain]:
        return found[0]
    try:
        return by_name[choose("known spell", text, by_name, "", option=option)]
    except AmbiguousError:
        raise
    except UnclearError as error:
        message = f"{str(error).strip()} {advice}"
        raise UnclearError(message, error.typed, error.readings, option) from None
