"""The six sizes."""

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
        """0 for Tiny up to 5 for Gargantuan."""
        return _RANKS[self]

    @property
    def width(self) -> int:
        """Squares a side, and squares tall."""
        return max(1, _RANKS[self] - 1)


_RANKS = {size: rank for rank, size in enumerate(Size)}
TINY_PER_SQUARE = 4
