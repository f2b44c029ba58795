"""Small pieces of English that messages are built from: lists, counts and quotations."""

from collections.abc import Iterable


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
