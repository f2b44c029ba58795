"""`fivefoot convert`, with a progress bar."""

from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from bot.maps.convert import convert


def convert_showing_progress(
    source: Path, target: Path, grid: str | None, art: Path | None, scene: str
) -> str:
    """Convert a map file with a progress bar, and return a summary of it."""
    columns = (BarColumn(), "{task.percentage:3.0f}%", TimeElapsedColumn())
    with Progress(*columns, TextColumn("{task.description}"), console=Console(stderr=True)) as bar:
        task = bar.add_task("", total=1)

        def advance(done: float, doing: str) -> None:
            bar.update(task, completed=done, description=doing)

        return convert(source, target, advance, grid, art, scene)
