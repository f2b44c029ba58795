"""The error that refuses a command, and the commonest refusals."""

import difflib
from collections.abc import Iterable

from bot.game.phrases import listed, quoted


class RefusedError(Exception):
    """Nothing has changed. The message is plain text that names the cause and what would work."""


def unknown(kind: str, text: str, choices: Iterable[str], otherwise: str) -> RefusedError:
    """Refuse a name that matches nothing, with the nearest that do, or else with `otherwise`."""
    by_key = {choice.casefold(): choice for choice in choices}
    typed = text.strip().casefold()[:100]
    keys = difflib.get_close_matches(typed, by_key, n=3, cutoff=0.55)
    keys += [key for key in by_key if typed and typed in key and key not in keys][:3]
    advice = f"Did you mean {listed((by_key[k] for k in keys), 'or')}?" if keys else otherwise
    return RefusedError(f"There is no {kind} called {quoted(text)}. {advice}")


def within(value: int, least: int, most: int, what: str, unit: str = "") -> int:
    """The value, or a refusal that gives its bounds."""
    if not least <= value <= most:
        raise RefusedError(f"{what} must be from {least:,} to {most:,}{unit}, not {value:,}.")
    return value
