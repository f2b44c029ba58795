"""The badges on a token, for its height and conditions."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from bot.rules.model.creature import Condition
from bot.views.captions import condition_name, height_note
from bot.views.picture import theme
from bot.views.picture.lettering import drawable, pill
from bot.views.picture.seating import Seat
from bot.views.visible import Visible

# Where the first two letters would stand for more than one condition.
_LETTERS = {
    "bloodied": "Bd",
    "incapacitated": "Ic",
    "invisible": "Iv",
    "grappled": "Gr",
    "petrified": "Pe",
}
_PER_SQUARE = 2


class Badges(NamedTuple):
    """What is drawn on a token, and what goes in the legend for lack of room."""

    height: float = 0
    conditions: Sequence[Condition] = ()
    more: int = 0  # conditions beyond those
    in_legend: Sequence[str] = ()

    @property
    def text(self) -> str:
        more = [f"+{self.more}"] if self.more else []
        return " ".join([*map(letters_of, self.conditions), *more])


def badges_of(visible: Visible, seat: Seat, is_close: bool) -> Badges:
    """Decide which of a token's height and conditions are badges, and which go in the legend."""
    token = seat.token
    height, dead = visible.known.scene.height_of(token), token.has("dead")
    is_hurt = token.health not in (None, "healthy")
    if dead or not (height or token.conditions or is_hurt or seat.is_crowded):
        return Badges()
    named = {condition_name(condition): condition for condition in token.conditions}
    if not is_close or seat.is_shared:
        notes = [*([height_note(height)] if height else []), *named]
        if is_hurt and not is_close:
            notes.append(str(token.health).capitalize())
        return Badges(in_legend=[str(token.at), *notes] if seat.is_crowded else notes)
    conditions, most = list(named.values()), max(1, round(seat.width)) * _PER_SQUARE
    if len(conditions) <= most:
        return Badges(height, conditions)
    return Badges(height, conditions[: most - 1], len(conditions) - most + 1, list(named))


def letters_of(condition: Condition) -> str:
    """Abbreviate a condition for its badge, as `Pr` for Prone."""
    words = (drawable(condition.name) or "?").split("-")
    if condition.marker:  # three letters, so that it is not taken for a condition
        return "".join(words)[:3].capitalize()
    initials = words[0][:2] if len(words) == 1 else words[0][:1] + words[-1][:1]
    letters = _LETTERS.get(condition.name, initials.capitalize())
    return f"{letters[0]}{condition.level}" if condition.level else letters


def badge(text: str, size: int) -> Image.Image:
    return pill(text, size, theme.GOLD, theme.INK)
