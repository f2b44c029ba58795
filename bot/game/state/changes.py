"""The fields that an action may write, so that the type checker sees every write.

Each TypedDict lists the writable fields of one stored type. A test checks their names and types
against that type.
"""

from typing import TypedDict

from bot.game.state.avrae import AvraeTracker
from bot.game.state.encounter import Fog, Form, Header, Health, Memory, Settings, Trail, Turns
from bot.rules.grid.ground import Ground
from bot.rules.grid.square import Direction, Feet, Square
from bot.rules.model.area_action import AreaAction
from bot.rules.model.creature import Condition, Senses, Speeds, TurnState
from bot.rules.model.light import Light
from bot.rules.model.size import Size
from bot.rules.model.zone import Aim, Shape, ZoneEffect


class EncounterChanges(TypedDict, total=False):
    header: Header
    ground: Ground
    settings: Settings
    turns: Turns
    fog: Fog
    memory: Memory | None
    avrae: AvraeTracker


class TokenChanges(TypedDict, total=False):
    name: str
    at: Square
    elevation: int
    size: Size
    side: str
    speeds: Speeds
    reaches: tuple[int, ...]
    strength: int
    dexterity: int
    initiative_modifier: int
    senses: Senses
    traits: tuple[str, ...]
    immunities: tuple[str, ...]
    conditions: tuple[Condition, ...]
    flying: bool
    loose: bool
    mount: int | None
    reactions_spent: int
    turn: TurnState
    light: Light | None
    label: str
    owner: int | None
    hidden: bool
    introduced: bool
    numbered: bool
    provisional: bool
    monster: str
    own_actions: tuple[AreaAction, ...] | None
    art: str | None
    initiative: float | None
    tie_rank: int
    alongside: int | None
    acted_in: int
    turn_number: int
    reactions_renewed: int
    trail: Trail | None
    natural_size: Size | None
    own_form: Form | None
    health: Health | None
    drawn_number: int


class TurnChanges(TypedDict, total=False):
    spent: Feet
    dashes: int
    disengaged: bool
    odd_diagonal: bool
    run_up: int
    foot_steps_needed: int
    leapt: bool
    mounted: bool
    late: bool
    hazards_met: tuple[int, ...]


class DoorChanges(TypedDict, total=False):
    open: bool
    locked: bool
    secret: bool
    seen_open: bool


class ZoneChanges(TypedDict, total=False):
    name: str
    shape: Shape
    size: int
    at: Square
    elevation: int
    follows: int | None
    direction: Direction
    aim: Aim | None
    effects: tuple[ZoneEffect, ...]
    note: str
    exempt_sides: tuple[str, ...]
    exempt: tuple[int, ...]
    rounds: int | None
    hidden: bool
