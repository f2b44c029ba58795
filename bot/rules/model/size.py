"""The six creature sizes."""

from enum import StrEnum


class Size(StrEnum):
    TINY = "tiny"
    SMALL = "small"
    MEDIUM = "medium"
    LARGE = "large"
    HUGE = "huge"
    GARGANTUAN = "gargantuan"

    @property
    def rank(self) -> int:
        """The size as a number, from 0 for Tiny to 5 for Gargantuan."""
        return _RANKS[self]

    @property
    def width(self) -> int:
        """How many squares wide, and tall, a creature of this size is."""
        return max(1, _RANKS[self] - 1)

    def changed_by(self, sizes: int) -> "Size":
        """Return the size that many steps larger, or smaller, but no further than the ends."""
        return list(Size)[min(max(self.rank + sizes, 0), len(Size) - 1)]


_RANKS = {size: rank for rank, size in enumerate(Size)}
TINY_PER_SQUARE = 4
