"""Markers: words on a token that are drawn and listed like conditions, but change no rule."""

from bot.game.errors import UnclearError
from bot.game.parsing.names import check_name
from bot.rules.srd.conditions import key_of


class UnknownConditionError(UnclearError):
    """No condition has that name. The word could still be added as a marker."""


def marker_key(text: str) -> str:
    """The name under which a user's own marker is stored. It obeys the rules for names."""
    return check_name(key_of(check_name(text, "marker")), "marker")
