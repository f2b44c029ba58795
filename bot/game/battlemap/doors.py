"""Finding, naming, opening and locking doors."""

from collections.abc import Sequence
from typing import Literal, Unpack

from msgspec.structs import replace

from bot.game.errors import Reading, RefusedError
from bot.game.matching import words_of
from bot.game.parsing.choices import AmbiguousError
from bot.game.parsing.default_token import own_token
from bot.game.parsing.directions import DIRECTION_WORDS
from bot.game.parsing.squares import find_squares
from bot.game.parsing.tokens import find_token
from bot.game.permissions.tokens import check_runs, may_run
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.changes import DoorChanges
from bot.game.state.encounter import Encounter, Token
from bot.game.visibility.audience import OnTheMap, Subject
from bot.game.visibility.known import Known
from bot.rules.grid.doors import (
    ON_THE_EDGE,
    distance_to_door,
    doors_by,
    doors_crossed,
    is_level_with,
    is_next_to,
    leads_between,
    one_leaf_each,
    sides_of,
)
from bot.rules.grid.ground import Door, Mask
from bot.rules.grid.square import Square

DoorAction = Literal["open", "close", "lock", "unlock"]
_WORDS_FOR_THIS_DOOR = ("the", "this", "that", "door", "it", "here", "next", "to", "me", "of")
# For each action: the field of a Door that it sets, the new value, and the word for that state.
_OUTCOMES: dict[DoorAction, tuple[str, bool, str]] = {
    "open": ("open", True, "open"),
    "close": ("open", False, "closed"),
    "lock": ("locked", True, "locked"),
    "unlock": ("locked", False, "unlocked"),
}


def door_name(door: Door) -> str:
    return f"the door {place_of(sides_of(door))}"


def place_of(sides: Sequence[Square]) -> str:
    return f"{'between' if len(sides) > 1 else 'at'} {listed(sides)}"


def doors_filling(encounter: Encounter, squares: Mask) -> list[Door]:
    doors = encounter.doors.values()
    return [door for door in doors if door.square and squares[door.square.y, door.square.x]]


def leaves_of(play: Play, door: Door) -> list[Door]:
    doors = play.encounter.doors.values()
    return [
        other
        for other in doors
        if other.id == door.id
        or (door.group is not None and other.group == door.group and other.secret == door.secret)
    ]


def update_door(play: Play, door: Door, **changes: Unpack[DoorChanges]) -> None:
    play.save(*(replace(leaf, **changes) for leaf in leaves_of(play, door)))


def find_doors(view: Known, text: str) -> list[Door]:
    """Return the doors next to the square in `text`, or between the two squares in it."""
    squares = [square for item in find_squares(view, text) for square in item][:2]
    between = [d for d in view.doors if leads_between(d, *squares) or {*sides_of(d)} == {*squares}]
    if between and len(set(squares)) > 1:
        return one_leaf_each(between)
    doors = doors_by(view.doors, squares[0])
    doors = [door for door in doors if distance_to_door(door, squares[-1]) <= ON_THE_EDGE] or doors
    if not doors:
        nearest = sorted(view.doors, key=lambda door: distance_to_door(door, squares[0]))[:3]
        advice = (
            f"The nearest: {listed(map(door_name, nearest))}." if nearest else "The map shows none."
        )
        raise RefusedError(f"There is no door at {squares[0]}. {advice}")
    return doors


def work_door(play: Play, action: DoorAction, at: str, token: str | None = None) -> None:
    doors, hand = _meant_doors(play, action, at, token)
    door = doors[0]
    if action == "open" and any(each.locked for each in doors) and not play.is_dm:
        raise RefusedError(f"It does not open: {door_name(door)} is locked. A DM can unlock it.")
    closes = any(each.open for each in doors) and action in ("close", "lock")
    for each in doors:
        if closes:
            _check_doorway(play, each)
        stays_open = each.open and not closes
        update_door(play, each, open=action == "open" or stays_open, locked=action == "lock")
    verb = "closes and locks" if closes and action == "lock" else f"{action}s"
    seen_hand = hand if hand and play.is_seen(hand) else None
    text = f"{seen_hand.name if seen_hand else 'The DM'} {verb} {door_name(door)}."
    if door.secret and action == "open":
        text += " To the players it is a wall until /reveal."
    about: list[Subject] = [seen_hand, OnTheMap(door)] if seen_hand else [door]
    play.tell(text, *about, squares=sides_of(door))


def _meant_doors(
    play: Play, action: DoorAction, at: str, token: str | None
) -> tuple[list[Door], Token | None]:
    """Return the door at `at` that the action would change, and the token that works it.

    Doors that lie one behind another between the same two squares are worked together.
    """
    doors = find_doors(play.view, _beside_the_token(play, at, token))
    field, wanted, state = _OUTCOMES[action]
    undone = [door for door in doors if getattr(door, field) != wanted]
    if not undone:
        raise RefusedError(f"Nothing to do: {door_name(doors[0])} is {state} already.")
    hands = _hands(play, undone, token)
    undone = [door for door in undone if door.id in hands] or undone
    if not _share_a_doorway(undone):
        pairs = [" ".join(map(str, sides_of(door))) for door in undone]
        question = f"There is more than one door there. Give at: as {listed(pairs, 'or')}."
        raise AmbiguousError(question, at, (Reading(pair, pair) for pair in pairs), "at")
    # Under fog, the party may remember a door that is gone.
    true_doors = play.encounter.doors
    doors = sorted((true_doors[d.id] for d in undone if d.id in true_doors), key=lambda d: d.secret)
    if not doors:
        raise RefusedError(f"There is no longer {door_name(undone[0]).replace('the', 'a', 1)}.")
    return doors, hands.get(doors[0].id)


def _beside_the_token(play: Play, at: str, token: str | None) -> str:
    """Return the squares for `the door` or `south`, which are said from where the token stands."""
    words = [word for word in words_of(at) if word not in _WORDS_FOR_THIS_DOOR]
    way = DIRECTION_WORDS.get("".join(words))
    if not words_of(at) or (words and not way) or (token is None and play.is_dm):
        return at
    hand = own_token(play, token)
    if hand.size.width > 1:
        return at
    if way is None:
        return str(hand.at)
    beyond = Square(hand.at.x + way[0], hand.at.y + way[1])
    if not any(beyond in sides_of(door) for door in doors_by(play.view.doors, hand.at)):
        raise RefusedError(f"There is no door on that side of {hand.name}, who is at {hand.at}.")
    return f"{hand.at} {beyond}"


def _share_a_doorway(doors: list[Door]) -> bool:
    return any(
        all(sides_of(door) == sides or leads_between(door, *sides) for door in doors)
        for sides in map(sides_of, doors)
        if len(sides) > 1 or len(doors) == 1
    )


def _hands(play: Play, doors: list[Door], text: str | None) -> dict[int, Token]:
    """Map each door's id to a token of the caller's that is next to it. A DM needs no token."""
    if text is None and play.is_dm:
        return {}
    view = play.view
    tokens = [check_runs(play, find_token(view, text))] if text else view.tokens.values()
    scene = view.scene
    able = [t for t in tokens if may_run(play, t) and not scene.effect(t).incapacitated]
    beside = [
        (door, token)
        for door in doors
        for leaf in leaves_of(play, door)
        for token in able
        if is_next_to(leaf, scene.body(token))
    ]
    heights = scene.board.heights
    hands = {d.id: token for d, token in beside if is_level_with(d, scene.body(token), heights)}
    if beside and not hands:
        door, token = beside[0]
        raise RefusedError(
            f"{token.name} is more than 5 ft above or below {door_name(door)}, and cannot reach "
            "it. /move with height: changes that."
        )
    if not hands:
        raise RefusedError(
            f"You need a token next to {door_name(doors[0])}, and able to act. /move past it "
            "offers to walk there and open it."
        )
    return hands


def _check_doorway(play: Play, door: Door) -> None:
    view, leaves = play.view, leaves_of(play, door)
    for token in view.tokens.values():
        body = view.scene.body(token)
        if doors_crossed(leaves, [body, body]) and not token.has("dead"):
            raise RefusedError(f"{token.name} stands in the doorway, so it cannot be closed.")
