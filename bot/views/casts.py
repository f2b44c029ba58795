"""A cast as lines of markdown, as a line to paste into Avrae, and as an area on the map."""

import re
from collections.abc import Sequence

import numpy as np

from bot.game.phrases import counted
from bot.game.state.events import AreaRows, Cast, CastTarget, Event
from bot.game.visibility.known import Known
from bot.rules.cover import Cover
from bot.rules.model.look import Look
from bot.views.map_view import AreaMark
from bot.views.markdown import bold, escape
from bot.views.reply import File

# The most characters that the targets may take in a message, before they go in a file.
_LONGEST_LIST = 1_300
_COVER = {Cover.HALF: "half cover, +2", Cover.THREE_QUARTERS: "three-quarters cover, +5"}


def cast_lines(cast: Cast, *, planned: bool = False) -> list[str]:
    """Return what is cast where, its save, and who is caught."""
    verb = "cast" if cast.is_spell else "use"
    verb = f"would {verb}" if planned else f"{verb}s"
    lines = [f"{bold(cast.caster)} {verb} {bold(cast.spell)}{escape(cast.where)}."]
    lines += map(escape, cast.details)
    if cast.area is None:
        return lines
    if not cast.targets:
        return [*lines, "Nobody in sight is in it."]
    count = counted(len(cast.targets), "creature")
    if _is_long(cast):
        return [*lines, f"It catches {count}."]
    listing = (f"- {escape(_target_line(target))}" for target in cast.targets)
    return [*lines, f"It catches {count}:", *listing]


def cast_title(cast: Cast) -> str:
    """Return `Aria's Fireball:`, which tells one cast from another in the same reply."""
    return escape(f"{cast.caster}'s {cast.spell}:")


def closing_lines(cast: Cast, *, named: bool = False) -> list[str]:
    """Return the line that ends a cast's message: Avrae's targets, or where to find them."""
    title = f"{cast_title(cast)} " if named else ""
    if _is_long(cast):
        return [f"{title}The attached file lists them, with the line to paste into Avrae."]
    return [f"{title}`{avrae_targets(cast)}`"] if cast.targets else []


def target_files(cast: Cast) -> list[File]:
    """Return the list of targets as a text file, if it is too long for a message."""
    return [File("targets.txt", _listing(cast).encode())] if _is_long(cast) else []


def avrae_targets(cast: Cast) -> str:
    """Return `-t GO1 -t "Mira Vale"`."""
    return " ".join(f"-t {_quoted(target.avrae_name)}" for target in cast.targets)


def _quoted(name: str) -> str:
    return name if re.fullmatch(r"\w+", name) else '"{}"'.format(name.replace('"', '\\"'))


def _target_line(target: CastTarget) -> str:
    label = "" if target.avrae_name == target.name else f" ({target.avrae_name})"
    notes = ["ally"] * target.is_ally + [_COVER.get(Cover(target.cover), "")]
    return " · ".join(filter(None, [f"{target.name}{label}", *notes]))


def _listing(cast: Cast) -> str:
    return "\n".join([*map(_target_line, cast.targets), "", avrae_targets(cast), ""])


def _is_long(cast: Cast) -> bool:
    return len(escape(_listing(cast))) + 2 * len(cast.targets) > _LONGEST_LIST


def area_mark(
    known: Known,
    rows: AreaRows,
    look: Look,
    label: str,
    caught: Sequence[int],
    *,
    planned: bool = False,
) -> AreaMark:
    squares = np.zeros((known.ground.height, known.ground.width), bool)
    for y, first, beyond in rows:
        squares[y, first:beyond] = True
    return AreaMark(squares, look, label, caught, planned)


def area_marks(known: Known, events: Sequence[Event]) -> list[AreaMark]:
    """Return the areas of the casts among these events."""
    return [
        area_mark(known, cast.area, cast.look, cast.spell, [each.token for each in cast.targets])
        for cast in events
        if isinstance(cast, Cast) and cast.area
    ]
