"""Validating an encounter from an export before the engine is given it.

A value out of range is refused. A reference to something that is not there is dropped, since that
is what deleting a token's line by hand leaves behind.
"""

from msgspec.structs import replace

from bot.game import limits
from bot.game.parsing.names import clean_name
from bot.game.state.encounter import Encounter, PastTurn, Token
from bot.maps.document import damaged
from bot.maps.imported import check_walls
from bot.maps.validation.battlemap import (
    check_artwork,
    check_door,
    check_ground,
    check_memory,
    valid_mark,
    valid_zone,
)
from bot.maps.validation.bounds import (
    KIND,
    LONGEST_LIST,
    MOST_FEET,
    MOST_ROUNDS,
    check_values,
    check_within,
)
from bot.maps.validation.pending import (
    is_usable_attack,
    is_usable_queue,
    is_usable_readied_move,
    is_usable_ruling,
)
from bot.maps.validation.tokens import check_names, check_turn, valid_conditions, valid_token


def validated(encounter: Encounter) -> Encounter:
    check_values(encounter, "the file")
    check_ground(encounter.ground)
    _check_settings_and_counts(encounter)
    for door in encounter.doors.values():
        check_door(door, encounter.ground)
    check_walls(encounter.ground, list(encounter.doors.values()))
    if memory := encounter.memory:
        check_memory(memory, encounter.ground)
    if encounter.header.artwork:
        check_artwork(encounter.header.artwork)
    tokens = {key: valid_token(token, encounter) for key, token in encounter.tokens.items()}
    check_names(list(tokens.values()))
    zones = {key: valid_zone(zone, encounter) for key, zone in encounter.zones.items()}
    turns, past = encounter.turns, encounter.turns.past
    return replace(
        encounter,
        header=replace(encounter.header, name=clean_name(encounter.header.name, "")),
        tokens=tokens,
        marks={key: valid_mark(mark, encounter.ground) for key, mark in encounter.marks.items()},
        zones={key: z for key, z in zones.items() if z.follows is None or z.follows in tokens},
        turns=replace(
            turns,
            up=_among(turns.up, tokens),
            past=tuple(_past_turn(turn, encounter) for turn in past),
        ),
        rulings={k: r for k, r in encounter.rulings.items() if is_usable_ruling(r, encounter)},
        queues={k: q for k, q in encounter.queues.items() if is_usable_queue(q, encounter)},
        readied={
            k: r for k, r in encounter.readied.items() if is_usable_readied_move(r, encounter)
        },
        attacks={k: a for k, a in encounter.attacks.items() if is_usable_attack(a, tokens)},
    )


def _check_settings_and_counts(encounter: Encounter) -> None:
    settings, ground = encounter.settings, encounter.ground
    check_within("the round", encounter.turns.round, 1, MOST_ROUNDS)
    check_within("sight", settings.sight, 0, MOST_FEET)
    check_within("remind", settings.remind, 0, 100_000)
    check_within("skip", settings.skip, 0, 100_000)
    check_within("the number of zones", len(encounter.zones), 0, limits.ZONES_STORED)
    check_within("the number of marks", len(encounter.marks), 0, limits.MARKS)
    check_within("the number of rulings", len(encounter.rulings), 0, limits.RULINGS)
    check_within("the number of absences", len(encounter.absences), 0, LONGEST_LIST)
    check_within("the number of attacks", len(encounter.attacks), 0, LONGEST_LIST)
    for field in encounter.fog.__struct_fields__:
        if len(getattr(encounter.fog, field)) not in (0, (ground.width * ground.height + 7) // 8):
            raise damaged(KIND, "its fog is not the size of its map")


def _among(ids: tuple[int, ...], tokens: dict[int, Token]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(key for key in ids if key in tokens))


def _past_turn(turn: PastTurn, encounter: Encounter) -> PastTurn:
    check_within("an earlier round", turn.round, 1, MOST_ROUNDS)
    ended = []
    for record in turn.ended:
        if token := encounter.tokens.get(record.token):
            check_turn(record.state, "an earlier turn")
            ended.append(replace(record, timed=valid_conditions(record.timed, token, encounter)))
    expired = tuple(
        (key, valid_conditions(held, encounter.tokens[key], encounter))
        for key, held in turn.expired
        if key in encounter.tokens
    )
    return replace(turn, up=_among(turn.up, encounter.tokens), ended=tuple(ended), expired=expired)
