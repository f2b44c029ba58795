"""The one allowance of searching that a command gets."""

# Work is counted, not timed, so that the same command always gets the same answer. A unit is
# about a microsecond on a small machine.
_UNITS = 170_000
_SQUARES = 200 * 200  # a larger map gets more in proportion

MOST_STEPS = 1_000


class SearchTooLongError(Exception):
    """The route has too many steps, or finding it would take too long."""


class Budget:
    def __init__(self, squares: int) -> None:
        self.left = _UNITS * max(1, squares / _SQUARES)

    def spend(self, units: float) -> None:
        self.left -= units
        if self.left < 0:
            raise SearchTooLongError
