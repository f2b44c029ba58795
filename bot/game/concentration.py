"""Concentration: a caster keeps one such spell going, for as long as it has the marker."""

from bot.game.battlemap.zones import end_zone
from bot.game.effects.conditions import end_conditions
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.game.visibility.known import Known
from bot.rules.model.creature import Condition
from bot.rules.options import Edition
from bot.rules.srd.conditions import CONCENTRATING, title_of
from bot.rules.srd.spells import spells_of


def start_concentrating(play: Play, caster: Token) -> None:
    """End the caster's earlier concentration spell, and give it the marker for the new one."""
    end_spells_of(play, caster.id)
    caster = play.token(caster)
    if not caster.has(CONCENTRATING):
        play.update_token(caster, conditions=(*caster.conditions, Condition(CONCENTRATING)))


def without_own_obstacles(play: Play, caster: Token) -> Play:
    """Return a copy without the walls and clouds that the caster is concentrating on.

    They end as it starts another concentration spell, so they are not in that spell's way.
    """
    ending = [
        zone
        for zone in play.encounter.zones.values()
        if zone.concentration and zone.caster == caster.id
        if "solid" in zone.effects or "obscured" in zone.effects
    ]
    if not ending:
        return play
    trial = play.fork_unseen()
    trial.delete(*ending)
    return trial


def end_broken_concentration(play: Play) -> None:
    """End the spells of each caster who has lost the marker, is Incapacitated, or is gone."""
    now, before = play.encounter, play.before
    casters = {zone.caster for zone in now.zones.values() if zone.concentration}
    if before and before.header.id == now.header.id:
        casters |= {key for key, token in before.tokens.items() if token.has(CONCENTRATING)}
    for key in sorted(filter(None, casters)):
        caster = play.encounter.tokens.get(key)
        if caster and caster.has(CONCENTRATING):
            if not play.views.everything.effect(caster).incapacitated:
                continue
            markers = [held for held in caster.conditions if held.name == CONCENTRATING]
            end_conditions(play, caster, markers)
        end_spells_of(play, key)


def end_spells_of(play: Play, caster: int) -> None:
    """End the zones and effects that the caster with this id is concentrating on."""
    for zone in play.encounter.zones.values():
        if zone.concentration and zone.caster == caster:
            end_zone(play, zone)
    kept_up = _conditions_kept_up(play.encounter.settings.rules)
    for token in play.encounter.tokens.values():
        if ending := [c for c in token.conditions if c.source == caster and c.name in kept_up]:
            end_conditions(play, token, ending)


def spells_kept_up(view: Known, caster: Token) -> list[str]:
    """Return the names of the zones and effects that would end with the caster's concentration."""
    kept_up = _conditions_kept_up(view.settings.rules)
    names = [zone.name for zone in view.zones if zone.concentration and zone.caster == caster.id]
    return names + [
        f"{title_of(held.name)} on {token.name}"
        for token in view.tokens.values()
        for held in token.conditions
        if held.source == caster.id and held.name in kept_up
    ]


def _conditions_kept_up(edition: Edition) -> set[str]:
    return {spell.condition for spell in spells_of(edition).values() if spell.concentration}
