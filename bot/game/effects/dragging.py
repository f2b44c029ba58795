"""Moving grappled creatures along with their grappler."""

from collections.abc import Mapping

from bot.game.effects.hazards import cross_hazards, is_own_turn, note_secrets_met
from bot.game.effects.relocate import relocate, tell_of_saves_to_stay_mounted, tell_of_sharing
from bot.game.effects.traps import spring_traps
from bot.game.play import Play
from bot.rules.grid.square import Position
from bot.rules.model.creature import Creature
from bot.rules.scene import Scene


def drag(play: Play, scene: Scene, mover: Creature, paths: Mapping[int, list[Position]]) -> None:
    """Move the creatures that `mover` is grappling along their paths, keyed by their ids."""
    for key, places in paths.items():
        held = scene.creatures[key]
        if places[-1] != places[0]:
            end, rise = places[-1], places[-1].z - places[0].z
            height = end.z - scene.floor_under(held, end.square)
            aloft = height > 0
            relocate(play, held, end, flying=held.flying and aloft, loose=aloft)
            way = f"dragged to {end.square}"
            if end.square == held.at:
                way = f"{'lifted' if rise > 0 else 'lowered'} {abs(rise)} ft"
            if aloft:
                way += ", and hangs there"
            elif height < 0:
                way += ", under water"
            play.tell(f"{held.name} is {way}.", held, mover)
            tell_of_saves_to_stay_mounted(play, held)
            tell_of_sharing(play, held)
        own_turn = is_own_turn(play, held, forced=True)
        cross_hazards(play, scene, held, places, [False] * (len(places) - 1), own_turn=own_turn)
        note_secrets_met(play, held, places)
        spring_traps(play, held, places)
