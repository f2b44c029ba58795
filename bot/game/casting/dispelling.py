"""Darkness and light spells that end one another where they meet."""

from bot.game.battlemap.zones import end_zone
from bot.game.effects.conditions import end_conditions
from bot.game.play import Play
from bot.rules.grid.distance import Body
from bot.rules.grid.ground import Mask
from bot.rules.lighting import shines_on
from bot.rules.model.light import Light, PlacedLight
from bot.rules.model.zone import Zone
from bot.rules.srd.conditions import condition_effect
from bot.rules.srd.spells import Spell


def dispel(play: Play, spell: Spell, zone: Zone) -> None:
    """End what the spell ends in that area. What a DM has hidden is left to the DM."""
    if spell.dispels is None:
        return
    scene = play.views.not_hidden
    area = scene.area(zone)
    if spell.dispels == "light":
        _put_out_lights(play, area)
        return
    for other in scene.zones:
        if "darkness" in other.tags and (scene.area(other) & area).any():
            end_zone(play, play.encounter.zones[other.id])


def _put_out_lights(play: Play, area: Mask) -> None:
    """End each spell of level 2 or lower whose light falls on the area."""
    scene = play.views.not_hidden

    def is_put_out(light: Light, origin: Body) -> bool:
        source = PlacedLight(light, origin)
        is_weak = not light.lights_magical_darkness
        return is_weak and shines_on(scene.board, source, scene.options.diagonals, area)

    for zone in scene.zones:
        if zone.light and is_put_out(zone.light, scene.origin_of(zone)):
            end_zone(play, play.encounter.zones[zone.id])
    for token in map(play.token, scene.creatures):
        ending = [
            held
            for held in token.conditions
            if not held.marker
            for light in condition_effect(held.name, held.level, scene.options.rules).lights
            if is_put_out(light, scene.body(token))
        ]
        if ending:
            end_conditions(play, token, ending)
