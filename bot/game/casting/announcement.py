"""The event that tells of a cast: its place, its save, its area and each creature caught."""

from collections.abc import Iterator

import numpy as np

from bot.game.casting.plan import CastPlan
from bot.game.describe import altitude
from bot.game.describe_zone import (
    effect_phrases,
    hazard_text,
    later_moments,
    shape_phrase,
    wall_ends,
)
from bot.game.phrases import listed
from bot.game.state.encounter import Token
from bot.game.state.events import AreaRows, Cast, CastTarget, FailedSave
from bot.rules.cover import Cover
from bot.rules.srd.spells import Spell
from bot.rules.targeting.caught import caught_by, covers_against


def cast_event(plan: CastPlan) -> Cast:
    """Return the event for a plan. It holds nothing that is not in the plan's view."""
    spell, aiming, caster = plan.spell, plan.aiming, plan.caster
    named = [aiming.target.id] if aiming.target and spell.origin == "creature" else []
    covers = _covers(plan)
    by_range = sorted(plan.caught, key=lambda t: plan.view.scene.range_between(caster, t))
    nearness = {token.id: rank for rank, token in enumerate(by_range)}
    return Cast(
        tokens=tuple(dict.fromkeys([caster.id, *named])),
        caster=caster.name,
        spell=spell.name,
        is_spell=spell.level is not None,
        where=_where(plan),
        details=tuple(filter(None, _details(plan))),
        targets=tuple(
            CastTarget(
                token=token.id,
                name=token.name,
                avrae_name=avrae_name(token),
                at=token.position,
                is_ally=caster.is_ally(token),
                cover=covers.get(token.id, 0),
                nearness=nearness[token.id],
            )
            for token in plan.caught
        ),
        area=area_rows(plan),
        look=spell.look,
        failed_save=_failed_save(plan),
    )


def avrae_name(token: Token) -> str:
    """Return what Avrae calls a token: a monster's label, or a character's name."""
    return token.label if token.owner is None and token.introduced else token.name


def area_rows(plan: CastPlan) -> AreaRows | None:
    """Return the squares that the plan covers, or None if its spell has no area."""
    if not plan.aiming.zones:
        return None
    covered = np.logical_or.reduce([plan.view.scene.area(zone) for zone in plan.aiming.zones])
    ys, xs = np.nonzero(np.diff(covered, axis=1, prepend=False, append=False))
    return tuple(zip(ys[::2].tolist(), xs[::2].tolist(), xs[1::2].tolist(), strict=True))


def _covers(plan: CastPlan) -> dict[int, int]:
    """Return each creature's least cover against the areas. Only a Dexterity save gains by it."""
    least: dict[int, int] = {}
    zones, scene = plan.aiming.zones, plan.view.scene
    if plan.spell.save != "Dexterity" or not _saves_at_once(plan.spell):
        return least
    for zone in zones:
        caught = plan.caught if len(zones) == 1 else caught_by(scene, zone)
        for creature, cover in zip(caught, covers_against(scene, zone, caught), strict=True):
            least[creature.id] = int(min(cover, least.get(creature.id, Cover.TOTAL)))
    return least


def _where(plan: CastPlan) -> str:
    """Return what follows the spell's name, such as ` at P8: a 20-ft sphere`."""
    spell, aiming = plan.spell, plan.aiming
    place = ""
    if spell.origin == "creature" and aiming.target and aiming.target.id != plan.caster.id:
        place = f" on {aiming.target.name}"
    elif spell.origin == "wall":
        place = f" {wall_ends(aiming.zones[0])}"
    elif spell.is_pointed:
        place = f" toward {aiming.target.name if aiming.target else aiming.at}"
    elif spell.origin == "teleport":
        place = f" to {aiming.at}"
    elif spell.origin == "point":
        first = aiming.zones[0]
        height = first.elevation - plan.view.scene.board.heights.item(first.at.y, first.at.x)
        place = f" at {listed(zone.at for zone in aiming.zones)}{altitude(height)}"
    if spell.lifts and aiming.target and aiming.height is not None:
        place += f", to a height of {aiming.height - plan.view.scene.floor_under(aiming.target)} ft"
    if not aiming.zones:
        return place
    return f"{place}: {shape_phrase(aiming.zones[0])}{' at each' * (len(aiming.zones) > 1)}"


def _saves_at_once(spell: Spell) -> bool:
    return spell.hazard is None or "cast" in spell.hazard.triggers


def _details(plan: CastPlan) -> Iterator[str]:
    """Yield a line for the save, one for what lasts, and any remarks."""
    spell, aiming, hazard = plan.spell, plan.aiming, plan.spell.hazard
    save = f"{spell.save} save" + (f", DC {spell.dc}" if spell.dc else "")
    results = [f"pushed {spell.push} ft"] * bool(spell.push) + ["Prone"] * (
        spell.condition == "prone"
    )
    failure = f" On a failure: {listed(results)}." if results else ""
    if hazard is None:
        yield f"{save}.{failure}" if spell.save else ""
    else:
        later, text = later_moments(hazard), hazard_text(hazard)
        if _saves_at_once(spell):
            yield _sentence(hazard.when_cast or text)
            again = f": {text}" if hazard.when_cast else ""
            yield f"Again {later}{again}." if later else ""
        else:
            yield _sentence(f"{later}: {text}")
    if spell.lasts:
        stays = (
            f"it moves with {plan.caster.name}"
            if spell.origin == "caster"
            else "it stays on the map"
        )
        if spell.concentration:
            stays += f" while {plan.caster.name} concentrates"
        elif spell.rounds:
            stays += f" until the end of {plan.caster.name}'s next turn"
        yield _sentence("; ".join([stays, *effect_phrases(plan.view, aiming.zones[0])]))
    yield spell.note
    yield aiming.remark
    if spell.only_in not in (None, plan.view.settings.rules):
        yield f"These are its {spell.only_in} figures."
    if plan.missed and (spell.purpose == "harm" or spell.is_pointed):
        yield f"It does not catch {plan.missed.name}. {plan.shortfall}".strip()


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def _failed_save(plan: CastPlan) -> FailedSave | None:
    spell, zones = plan.spell, plan.aiming.zones
    if not (zones and (spell.push or spell.condition)):
        return None
    along = zones[0].direction if spell.shape == "line" else None
    return FailedSave(
        feet=spell.push, direction=along, cast_from=plan.caster.position, condition=spell.condition
    )
