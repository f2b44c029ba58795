"""Adding and removing marks: the things that a DM fixes to a square."""

from msgspec.structs import replace

from bot.game import limits
from bot.game.describe import light_line
from bot.game.errors import RefusedError, within
from bot.game.parsing.areas import find_area
from bot.game.parsing.light_and_senses import light_of, read_light
from bot.game.parsing.names import check_text
from bot.game.parsing.squares import find_square
from bot.game.phrases import counted, listed
from bot.game.play import Play
from bot.rules.grid.square import SQUARE_FEET, Square
from bot.rules.model.mark import Mark, MarkKind
from bot.rules.movement.stairs import USUAL_FEET, are_apart


def add_light(play: Play, at: str, source: str | None, feet: int | None) -> None:
    """Fix a light to a square, in place of any that is there. It is a torch unless told."""
    view, square = play.view, _open_square(play, at)
    light = read_light(source or "torch", view.settings.rules, "source")
    if light is None:
        raise RefusedError(f"That is no light. /mark remove at:{square} puts one out.")
    if feet is not None:
        ranged = light_of(feet, feet)
        light = replace(light, bright=ranged.bright, dim=ranged.dim) if source else ranged
    play.delete(*(mark for mark in view.marks if mark.kind == "light" and mark.at == square))
    _save_new(play, Mark(id=play.new_id(), kind="light", at=square, source=light))
    text = f"A light shines at {square}: {light_line(light)}."
    play.tell(text, square, shows_map=True, squares=[square])
    if view.settings.light == "bright":
        play.tell_dm("The whole map is bright. /encounter settings light:dark makes lights matter.")


def add_stairs(play: Play, at: str, to: str | None, feet: int | None) -> None:
    """Join two squares both ways, in place of any stairs between them."""
    if to is None:
        raise RefusedError("Stairs join two squares. Give the other end in to.")
    ends = _open_square(play, at), _open_square(play, to)
    if not are_apart(*ends):
        raise RefusedError(
            "The two ends of stairs cannot touch. For a step up, /terrain has height."
        )
    if feet is not None:
        within(feet, SQUARE_FEET, limits.FEET, "The cost of stairs", " ft")
    stairs = [mark for mark in play.view.marks if mark.kind == "stairs"]
    # Stairs with no other end yet came with an imported map.
    play.delete(*(m for m in stairs if {m.at, m.to or m.at} <= set(ends)))
    mark = Mark(id=play.new_id(), kind="stairs", at=ends[0], to=ends[1], feet=feet)
    _save_new(play, mark)
    text = f"Stairs join {ends[0]} and {ends[1]}, for {feet or USUAL_FEET} ft."
    play.tell(text, mark, shows_map=True, squares=ends)


def add_note(play: Play, at: str, text: str | None) -> None:
    """Put a room key on a square, in place of any that is there."""
    square, words = find_square(play.view, at), check_text(text or "", "note", limits.NOTE)
    if not words:
        raise RefusedError("A note needs its text.")
    notes = [mark for mark in play.view.marks if mark.kind == "note"]
    number, mark = next(
        ((n, mark) for n, mark in enumerate(notes, 1) if mark.at == square),
        (len(notes) + 1, Mark(id=play.new_id(), kind="note", at=square)),
    )
    _save_new(play, replace(mark, text=words))
    play.tell(
        f"Note {number}, at {square}, for DMs only: {words}", mark, shows_map=True, squares=[square]
    )


def _open_square(play: Play, text: str) -> Square:
    square = find_square(play.view, text)
    if play.view.scene.board.rock[square.y, square.x]:
        raise RefusedError(f"{square} is solid rock. Choose the open square beside it.")
    return square


def _save_new(play: Play, mark: Mark) -> None:
    if len(play.encounter.marks.keys() | {mark.id}) > limits.MARKS:
        raise RefusedError(f"A map holds {limits.MARKS:,} marks. /mark remove some first.")
    play.save(mark)


def remove_marks(play: Play, area: str, kind: MarkKind | None) -> None:
    """Remove the marks on those squares: all of them, or those of one kind."""
    region = find_area(play.view, area)
    of_the_kind = [mark for mark in play.view.marks if kind in (None, mark.kind)]
    marks = [m for m in of_the_kind if any(region.squares[y, x] for x, y in (m.at, m.to or m.at))]
    if not marks:
        others = listed((f"{mark.kind} at {mark.at}" for mark in of_the_kind), most=8)
        advice = f"The map has: {others}." if others else "/mark add makes one."
        raise RefusedError(f"There is no {kind or 'mark'} at {region.name}. {advice}")
    known = [mark for mark in marks if mark in play.views.players.marks]
    play.delete(*marks)
    if known:
        play.tell(_removal_line(known), shows_map=True, squares=[mark.at for mark in known])
    if unknown := [mark for mark in marks if mark not in known]:
        play.tell_dm(_removal_line(unknown))


def _removal_line(marks: list[Mark]) -> str:
    if len(marks) > 6:
        return f"Removed: {counted(len(marks), 'mark')}."
    return f"Removed: {listed(f'the {mark.kind} at {mark.at}' for mark in marks)}."
