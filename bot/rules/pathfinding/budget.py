"""The limit on how much searching one command may do."""

# Work is counted, not timed, so that the same command always gets the same answer. A unit is
# about a microsecond on a small machine.
_UNITS = 170_000
_SQUARES = 200 * 200  # a larger map gets more in proportion

MOST_STEPS = 1_000


class SearchTooLongError(Exception):
    """The route has too many steps, or finding it would take too long."""


class Budget:
    """The units of work that a command has left. Spending too many raises an error."""

    def __init__(self, squares: int) -> None:
        self.left = _UNITS * max(1, squares / _SQUARES)

    def spend(self, units: float) -> None:
        self.left -= units
        if self.left < 0:
            raise SearchTooLongError
