"""Doors and walls as people draw them: off the grid, doubled up, and with gaps."""

import random

import pytest
from msgspec.structs import replace

from bot.rules.grid.board import board_of
from bot.rules.grid.doors import sides_of
from bot.rules.grid.raycast import in_line_from
from bot.rules.grid.square import Square
from tests.maps.files import line, read, uvtt
from tests.maps.walking import separated_by


def portal(*numbers, closed=True):
    return {"bounds": line(*numbers), "closed": closed}


def wall_with_door(top, bottom, x=3, more_walls=(), more_doors=(), closed=True):
    """A wall down the middle of 6×4 squares, with a door from `top` to `bottom`."""
    return uvtt(
        6,
        4,
        line_of_sight=[line(x, 0, x, top), line(x, bottom, x, 4), *more_walls],
        portals=[portal(x, top, x, bottom, closed=closed), *more_doors],
    )


def sees_across(encounter):
    board = board_of(encounter.ground, encounter.doors.values())
    eyes = [(x + 0.5, y + 0.5) for x in range(2) for y in range(4)]
    return any(in_line_from(board, *eye, 9, windows=False)[:, 4:].any() for eye in eyes)


async def start(table, content, at):
    await table.upload(content)
    await table.run("dm", "encounter show")
    await table.run("ann", "place", name="Aria", at=at, speed="30, fly 60")


def test_a_door_anywhere_in_a_wall_is_sealed_when_shut_and_passable_when_open():
    rng = random.Random(1)
    for _ in range(60):
        top, x = rng.uniform(0.2, 2.5), rng.uniform(2.2, 3.8)
        encounter = read(wall_with_door(top, top + rng.uniform(0.3, 1.2), x)).encounter
        (door,) = encounter.doors.values()
        assert separated_by(encounter, *map(str, sides_of(door))) == "door", door
        assert not sees_across(encounter), door


def test_a_door_between_two_rows_of_a_thick_wall_is_widened():
    posts = [line(2.9, 0, 2.9, 1.6, 3.1, 1.6, 3.1, 0), line(2.9, 4, 2.9, 2.4, 3.1, 2.4, 3.1, 4)]
    imported = read(uvtt(6, 4, line_of_sight=posts, portals=[portal(3, 1.6, 3, 2.4)]))
    assert separated_by(imported.encounter, "A1", "F1") == "door"
    assert not sees_across(imported.encounter)
    assert "Widened 1 door to fit the grid." in imported.notes


def test_a_door_is_never_widened_into_the_room_next_to_it():
    encounter = read(wall_with_door(1.6, 2.3, more_walls=[line(3, 1.55, 6, 1.55)])).encounter
    assert separated_by(encounter, "A1", "F4") == "door"
    assert separated_by(encounter, "A1", "F1") == "wall"


def test_a_wall_drawn_under_a_door_is_cut():
    encounter = read(wall_with_door(1, 2, more_walls=[line(3.06, 0, 3.06, 4)])).encounter
    assert separated_by(encounter, "A1", "F1") == "door"
    assert not sees_across(encounter)


def test_a_door_that_opens_on_another_wall_is_named():
    imported = read(wall_with_door(1, 2, more_walls=[line(3.4, 0, 3.4, 4)]))
    assert separated_by(imported.encounter, "A1", "F1") == "wall"
    assert any("blocks 1 door: C2–D2" in note for note in imported.notes)


@pytest.mark.parametrize(
    "content",
    [
        wall_with_door(1, 2, x=3.5),
        wall_with_door(1, 2, more_doors=[portal(3.2, 1.1, 3.2, 1.9)]),
        wall_with_door(0.6, 2.4, more_doors=[portal(3.2, 0.9, 3.2, 2.1)]),
        wall_with_door(1.56, 2.3, x=2.7),
    ],
    ids=["through centres", "two doors in one doorway", "two wide doors", "between two rows"],
)
async def test_a_player_opens_an_off_grid_door_and_walks_through(table, content):
    await start(table, content, "C2")
    await table.run("ann", "door open", at="C2 D2")
    await table.run("ann", "move", to="D2")
    (aria,) = (await table.state()).tokens.values()
    assert (aria.at, aria.turn.spent) == (Square(3, 1), 5)


async def test_naming_both_squares_picks_one_of_two_doors_near_a_square(table):
    await start(table, wall_with_door(1, 2, x=2.9, more_doors=[portal(2.1, 1, 2.1, 2)]), "C2")
    await table.run("ann", "door open", at="C2 D2")
    assert [door.open for door in (await table.state()).doors.values()] == [True, False]


async def test_a_flier_high_above_a_door_cannot_open_it_but_a_dm_can(table):
    await start(table, wall_with_door(1, 2), "C2")
    await table.run("ann", "move", to="C2", height=15)
    assert "cannot reach it" in (await table.run("ann", "door open", at="C2")).text
    refusal = await table.run("ann", "move", to="D2", height=15)
    assert "too far above or below" in (await table.click("ann", refusal, "Open the door")).text
    assert not any(door.open for door in (await table.state()).doors.values())
    await table.run("dm", "door open", at="C2")
    assert all(door.open for door in (await table.state()).doors.values())


def test_a_portal_that_is_not_closed_is_seen_through_and_must_still_be_opened():
    encounter = read(wall_with_door(1, 2, closed=False)).encounter
    assert sees_across(encounter)
    assert separated_by(encounter, "C2", "D2") == "door"
    secret = {key: replace(door, secret=True) for key, door in encounter.doors.items()}
    assert not sees_across(replace(encounter, doors=secret))


@pytest.mark.parametrize(
    "walls",
    [
        [line(3, 0, 3, 1.49), line(3, 1.51, 3, 4)],
        [line(3, 0, 3, 1.2), line(3, 1.3, 3, 4)],
        [line(3, 0, 3, 1.45), line(2.5, 1.55, 3.4, 1.55, 3.4, 4)],
        [line(2.8, 0, 3, 1.47, 3.2, 0), line(2.8, 4, 3, 1.53, 3.2, 4)],
    ],
    ids=["on a path", "off every path", "short of a wall's side", "between two corners"],
)
def test_a_hairline_gap_passes_neither_a_token_nor_sight(walls):
    encounter = read(uvtt(6, 4, line_of_sight=walls, portals=[])).encounter
    assert separated_by(encounter, "A1", "F1") == "wall"
    assert not sees_across(encounter)


def test_a_gap_of_half_a_square_is_left_open():
    walls = [line(3, 0, 3, 1.25), line(3, 1.75, 3, 4)]
    encounter = read(uvtt(6, 4, line_of_sight=walls, portals=[])).encounter
    assert separated_by(encounter, "C2", "D2") is None


TABLE = line(2.2, 1.2, 4.8, 1.2, 4.8, 2.8, 2.2, 2.8, 2.2, 1.2)
PILLAR = line(2.2, 1.2, 2.8, 1.2, 2.8, 1.8, 2.2, 1.8, 2.2, 1.2)


@pytest.mark.parametrize(
    ("fields", "solid"),
    [
        ({"objects_line_of_sight": [TABLE]}, 6),
        ({"line_of_sight": [PILLAR]}, 1),
        ({"line_of_sight": [TABLE]}, 0),
        ({"line_of_sight": [PILLAR[:-1]], "portals": [portal(2.2, 1.2, 2.2, 1.8)]}, 0),
    ],
    ids=["an object", "a pillar", "a room with no door", "a closet"],
)
def test_the_inside_of_an_outlined_object_is_solid_and_that_of_a_room_is_not(fields, solid):
    encounter = read(uvtt(7, 4, **{"line_of_sight": [], "portals": []} | fields)).encounter
    assert board_of(encounter.ground).rock.sum() == solid


def test_closing_gaps_never_takes_a_map_past_the_limit_of_walls(monkeypatch):
    monkeypatch.setattr("bot.game.limits.WALLS", 4)
    walls = [line(3, 0, 3, 0.9), line(3, 1, 3, 1.49), line(3, 1.51, 3, 4)]
    imported = read(uvtt(6, 4, line_of_sight=walls, portals=[]))
    assert separated_by(imported.encounter, "A1", "F1") == "wall"
    assert "Left open, at the limit of walls: 1 gap." in imported.notes
