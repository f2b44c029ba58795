"""Released functions and methods that the project no longer uses, written with those it does."""

from typing import Any

from bot.game.play import Play


def store(self: Play, field: str, *records: Any) -> None:
    self.save(*records)


def discard(self: Play, field: str, *keys: int) -> None:
    records = getattr(self.encounter, field)
    self.delete(*(records[key] for key in keys if key in records))
