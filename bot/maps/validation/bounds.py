"""The bounds that any value in an export must keep, and the refusal of one that does not."""

from msgspec import Struct

from bot.game import limits
from bot.maps.document import damaged
from bot.rules.grid.ground import Ground
from bot.rules.grid.square import Position

KIND = "export"
LARGEST = 1 << 62  # room for a Discord id, and for the next id after any
_LONGEST_TEXT = 2000
LONGEST_LIST = 5000
MOST_ROUNDS = 1_000_000
MOST_FEET = 1_000_000
HIGHEST = 3 * limits.HEIGHT  # a flier over the highest ground


def check_within(what: str, value: float | None, lowest: float, highest: float) -> None:
    if value is not None and not lowest <= value <= highest:
        raise damaged(KIND, f"{what} is {value:g}, outside {lowest:,} to {highest:,}")


def check_values(value: object, name: str) -> None:
    """Check the general bounds on numbers and lengths, which cover future fields too."""
    if isinstance(value, Struct):
        for field in value.__struct_fields__:
            check_values(getattr(value, field), field)
    elif isinstance(value, dict):
        for key, item in value.items():
            check_within(f"an id in {name}", min(max(key, -LARGEST), 2 * LARGEST), 0, LARGEST)
            check_values(item, name)
    elif isinstance(value, tuple):
        check_within(f"the length of {name}", len(value), 0, LONGEST_LIST)
        for item in value:
            check_values(item, name)
    elif isinstance(value, str):
        check_within(f"the length of {name}", len(value), 0, _LONGEST_TEXT)
    elif isinstance(value, int | float) and not abs(value) <= LARGEST:
        raise damaged(KIND, f"{name} is too large, or is not a number")


def is_place(position: Position, ground: Ground) -> bool:
    return ground.holds(position.square) and abs(position.z) <= HIGHEST
