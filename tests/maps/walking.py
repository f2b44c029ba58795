"""Where a Medium creature can walk on an imported map."""

from msgspec.structs import replace

from bot.rules.grid.board import board_of
from bot.rules.grid.square import DIRECTIONS, parse_square


def joined(encounter, start, end, doors_open=False):
    doors = [replace(door, open=door.open or doors_open) for door in encounter.doors.values()]
    steps = board_of(encounter.ground, doors).passage(1).steps.tolist()
    waiting = [tuple(parse_square(start))]
    reached = set(waiting)
    while waiting:
        x, y = waiting.pop()
        for bit, (dx, dy) in enumerate(DIRECTIONS):
            if steps[y][x] >> bit & 1 and (x + dx, y + dy) not in reached:
                reached.add((x + dx, y + dy))
                waiting.append((x + dx, y + dy))
    return tuple(parse_square(end)) in reached


def separated_by(encounter, start, end):
    """None if nothing parts the two squares."""
    if joined(encounter, start, end):
        return None
    return "door" if joined(encounter, start, end, doors_open=True) else "wall"
