"""What was read from a stat block, for its user to check."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from bot.game.describe import stat_line
from bot.game.phrases import listed
from bot.game.state.encounter import Token
from bot.rules.model.area_action import AreaAction
from bot.rules.model.creature import ENEMIES
from bot.rules.srd.conditions import title_of
from bot.views.markdown import bold, escape


def stat_block_lines(token: Token, assumed: Sequence[str], *, replaced: bool) -> list[str]:
    """Return the creature's statistics as lines of markdown, then what had to be assumed."""
    senses = [
        f"{title_of(sense.replace('_', '-'))} {feet} ft"
        for sense, feet in asdict(token.senses).items()
        if feet
    ]
    parts = {
        "Scores": f"Strength {token.strength}, Dexterity {token.dexterity}, "
        f"Initiative {token.initiative_modifier:+}",
        "Senses": listed(senses),
        "Immune to": listed(map(title_of, token.immunities), most=20),
        "Areas for /cast": "; ".join(map(_area_text, token.own_actions or ())),
        "Assumed": "; ".join(assumed),
    }
    instead = " (in place of the one that you had)" if replaced else ""
    first = f"{bold(token.name)}{instead}: {escape(stat_line(replace(token, side=ENEMIES)))}."
    return [first, *(f"- {label}: {escape(text)}." for label, text in parts.items() if text)]


def _area_text(area: AreaAction) -> str:
    text = f"{area.name}, a {area.size}-ft {area.shape}"
    if area.range:
        text += f" within {area.range} ft"
    return f"{text}, DC {area.dc} {area.save}" if area.save else text
