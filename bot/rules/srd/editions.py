"""The general rules that differ between editions. See `conditions.py` for the other differences."""

from dataclasses import dataclass
from enum import Enum, auto

from bot.rules.options import Edition


class PassReason(Enum):
    """Why one creature may pass through another's space."""

    ALLY = auto()
    TINY = auto()
    NEUTRAL = auto()
    INCAPACITATED = auto()
    TWO_SIZES = auto()
    NIMBLE = auto()
    TRAIT = auto()
    DEAD = auto()
    INSIDE = auto()  # already in its space, and free to walk out


@dataclass(frozen=True)
class EditionRules:
    """One edition's answer to each general rule that the two editions differ on."""

    free_passes: tuple[PassReason, ...]
    difficult_passes: tuple[PassReason, ...]
    squeezing_is_difficult: bool  # otherwise it is a separate extra cost
    dragging_halves_speed: bool  # otherwise it costs an extra foot for each foot
    drags_tiny_freely: bool
    shared_space_knocks_prone: bool
    drops_prone_at_speed_zero: bool
    incapacitated_fliers_fall: bool
    mounts_once_a_move: bool
    teleport_finds_room: bool
    attacks_choose_mount_or_rider: bool
    thrown_rider: str  # what the rider must do when the mount is knocked Prone
    water_landing: str
    long_jump_run_up_on_foot: bool = True


STAY_MOUNTED = "DC 10 Dexterity save, or fall off Prone within 5 ft"

EDITIONS: dict[Edition, EditionRules] = {
    "2024": EditionRules(
        free_passes=(PassReason.ALLY, PassReason.TINY),
        difficult_passes=(
            PassReason.INCAPACITATED,
            PassReason.TWO_SIZES,
            PassReason.NIMBLE,
            PassReason.TRAIT,
        ),
        squeezing_is_difficult=True,
        dragging_halves_speed=False,
        drags_tiny_freely=True,
        shared_space_knocks_prone=True,
        drops_prone_at_speed_zero=False,
        incapacitated_fliers_fall=True,
        mounts_once_a_move=False,
        teleport_finds_room=True,
        attacks_choose_mount_or_rider=False,
        thrown_rider=STAY_MOUNTED,
        water_landing="a Reaction and a DC 15 Athletics or Acrobatics check halve it",
        long_jump_run_up_on_foot=False,
    ),
    "2014": EditionRules(
        free_passes=(),
        difficult_passes=(
            PassReason.ALLY,
            PassReason.NEUTRAL,
            PassReason.TWO_SIZES,
            PassReason.NIMBLE,
            PassReason.TRAIT,
        ),
        squeezing_is_difficult=False,
        dragging_halves_speed=True,
        drags_tiny_freely=False,
        shared_space_knocks_prone=False,
        drops_prone_at_speed_zero=True,
        incapacitated_fliers_fall=False,
        mounts_once_a_move=True,
        teleport_finds_room=False,
        attacks_choose_mount_or_rider=True,
        thrown_rider="a reaction to land standing, or else fall off Prone within 5 ft",
        water_landing="",
    ),
}
