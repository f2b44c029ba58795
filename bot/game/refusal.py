"""Saying no, and the small turns of phrase that it takes."""

import difflib
from collections.abc import Iterable


class RefusedError(Exception):
    """Nothing has changed. The message is plain text that names the cause and what would work."""


def quoted(text: str) -> str:
    """What a user typed, short and on one line, to be repeated in a refusal."""
    line = " ".join(text.split())
    return f"“{line[:40]}…”" if len(line) > 40 else f"“{line}”"


def listed(items: Iterable[object], joiner: str = "and", most: int = 12) -> str:
    names = [str(item) for item in items]
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}" if len(names) > 1 else "".join(names)


def with_verb(names: Iterable[str], one: str = "is", several: str = "are", most: int = 12) -> str:
    """`Aria is`, or `Aria and Bram are`."""
    subjects = list(names)
    return f"{listed(subjects, most=most)} {one if len(subjects) == 1 else several}"


def counted(number: float, noun: str) -> str:
    """`1 turn`, `3 turns`."""
    return f"1 {noun}" if number == 1 else f"{number:.15g} {noun}s"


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
