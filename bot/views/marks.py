"""Stairs and room notes, as the picture, the text map and the DM's key show them."""

from collections.abc import Iterator

from bot.game.visibility.known import Known
from bot.rules.grid.square import Square
from bot.rules.model.mark import Mark
from bot.views.markdown import escape
from bot.views.visible import Visible


def stairs_shown(visible: Visible) -> list[tuple[Square, Square | None]]:
    """Each end of stairs that is on the shown map, with the square that it leads to."""
    stairs = [mark for mark in visible.known.marks if mark.kind == "stairs"]
    ends = [(mark.at, mark.to) for mark in stairs] + [(m.to, m.at) for m in stairs if m.to]
    return [(here, there) for here, there in ends if visible.shows(*here)]


def numbered_notes(known: Known) -> list[tuple[int, Mark]]:
    """The notes in the order that they were made. The players' view has none."""
    return list(enumerate((mark for mark in known.marks if mark.kind == "note"), 1))


def notes_shown(visible: Visible) -> list[tuple[int, Mark]]:
    return [(n, mark) for n, mark in numbered_notes(visible.known) if visible.shows(*mark.at)]


def key_lines(notes: list[tuple[int, Mark]]) -> Iterator[str]:
    """The room key, as lines of markdown."""
    return (f"**{number}** ({mark.at}) {escape(mark.text)}" for number, mark in notes)
