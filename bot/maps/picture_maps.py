"""A picture as a map, or as the artwork under one."""

from msgspec.structs import replace

from bot.game.state.encounter import Artwork, Encounter, Header
from bot.maps.artwork import drawn_grids, keep, scale_for, shrunk
from bot.maps.grid import Grid, ask_for_grid, named_grid, typed_grid
from bot.maps.imported import Imported, summarise
from bot.maps.pictures import Picture
from bot.rules.grid.ground import Ground


def read_picture(
    data: bytes, filename: str, typed: str | None, most_pixels: int | None
) -> Imported:
    picture = Picture(data, most_pixels)
    size = picture.size
    grid = typed_grid(typed, size) if typed else named_grid(filename, size)
    source = "as you gave it" if typed else "from the file's name"
    image = picture.decode(scale_for(grid, size, certain=False) if grid else 1)
    if grid is None:
        drawn, sure = drawn_grids(image, size)
        if not sure:
            artwork, kept = keep(image, size, Grid(1, 1, *size))
            encounter = _over(artwork, Ground.blank(1, 1))
            return Imported(encounter, {artwork.digest: kept}, "", [], ask_for_grid(size, drawn))
        grid, source = drawn[0], "from the lines in the picture"
    artwork, kept = keep(shrunk(image, size, scale_for(grid, size, certain=False)), size, grid)
    encounter = _over(artwork, Ground.blank(grid.columns, grid.rows))
    notes = grid_notes(grid, source)
    return Imported(encounter, {artwork.digest: kept}, summarise("picture", encounter), notes)


def grid_notes(grid: Grid, source: str) -> list[str]:
    notes = [f"The grid is {grid}, {source}. If it is off, correct it with /encounter grid."]
    if grid.stretch > 0.05:
        notes.append("Those squares are not square on the picture, so it is stretched.")
    return [*notes, "A picture has no walls: draw any that matter with /wall or /terrain."]


def with_artwork(
    imported: Imported,
    data: bytes,
    frame: tuple[float, float, float, float] | None,
    most_pixels: int | None,
) -> Imported:
    """Stretch a picture over `frame`, in squares, or else over the whole map."""
    encounter = imported.encounter
    left, top, across, down = frame or (0, 0, encounter.ground.width, encounter.ground.height)
    picture = Picture(data, most_pixels)
    width, height = picture.size[0] / across, picture.size[1] / down
    grid = Grid(0, 0, width, height, -left * width, -top * height)
    image = picture.decode(scale_for(grid, picture.size, certain=True))
    artwork, kept = keep(image, picture.size, grid)
    encounter = replace(encounter, header=replace(encounter.header, artwork=artwork, shown=False))
    pictures = {d: art for d, art in imported.pictures.items() if d in encounter.pictures}
    notes = ["The artwork is not the map's shape, so it is stretched."] * (grid.stretch > 0.05)
    return replace(
        imported,
        encounter=encounter,
        pictures=pictures | {artwork.digest: kept},
        notes=imported.notes + notes,
    )


def _over(artwork: Artwork, ground: Ground) -> Encounter:
    return Encounter(header=Header(shown=False, artwork=artwork), ground=ground)
