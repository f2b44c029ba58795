"""`fivefoot convert`: any map file, however large, as an export that Discord will carry."""

from collections.abc import Callable
from pathlib import Path

from bot.game import limits
from bot.game.errors import RefusedError
from bot.game.phrases import listed
from bot.maps.export import write_export
from bot.maps.reading import Request, read_map

Progress = Callable[[float, str], None]


def convert(
    source: Path,
    target: Path,
    progress: Progress,
    grid: str | None = None,
    art: Path | None = None,
    scene: str = "",
) -> str:
    """Convert a map file to an export, and return a summary.

    `progress` is called with the fraction done and the name of the current step.
    """
    for given in filter(None, (source, art)):
        if target.exists() and given.exists() and target.samefile(given):
            raise RefusedError(f"That would overwrite {given.name}. Give -o another name.")
    try:
        progress(0, "Reading the file")
        data, picture = source.read_bytes(), art.read_bytes() if art else b""
        progress(0.15, "Reading the map and shrinking its artwork")
        request = Request(filename=source.name, grid=grid, name=scene, any_size=True)
        imported = read_map(data, request, picture)
    except OSError as error:
        raise RefusedError(f"Cannot read {error.filename or source}: {error.strerror}.") from None
    except MemoryError:
        raise RefusedError(f"{source.name} does not fit in this computer's memory.") from None
    if question := imported.question:
        guesses = f" It may be {listed(question.guesses, 'or')}." if question.guesses else ""
        raise RefusedError(
            f"{question.text}{guesses} Add --grid, with the squares across and down (--grid 30x20) "
            "or the pixels a square (--grid 140px)."
        )
    progress(0.9, "Writing the export")
    export = write_export(imported.encounter, imported.pictures)
    try:
        target.write_bytes(export)
    except OSError as error:
        raise RefusedError(f"Cannot write {target}: {error.strerror}.") from None
    progress(1, "Done")
    size = max(0.1, len(export) / limits.MIB)
    wrote = f"Wrote {target} ({size:.1f} MiB). Open it with /encounter start map:."
    return "\n".join([imported.summary, *imported.notes, wrote])
