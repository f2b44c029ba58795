"""The six creature sizes."""

from enum import StrEnum
from functools import cached_property


class Size(StrEnum):
    TINY = "tiny"
    SMALL = "small"
    MEDIUM = "medium"
    LARGE = "large"
    HUGE = "huge"
    GARGANTUAN = "gargantuan"

    @cached_property
    def rank(self) -> int:
        """The size as a number, from 0 for Tiny to 5 for Gargantuan."""
        return _SIZES.index(self)

    @cached_property
    def width(self) -> int:
        """How many squares wide, and tall, a creature of this size is."""
        return max(1, self.rank - 1)

    def changed_by(self, sizes: int) -> "Size":
        """Return the size that many steps larger, or smaller, but no further than the ends."""
        return _SIZES[min(max(self.rank + sizes, 0), len(_SIZES) - 1)]


_SIZES = tuple(Size)
TINY_PER_SQUARE = 4
