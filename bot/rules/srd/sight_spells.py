"""What the spells of light and of the senses do to a creature while they last."""

from bot.rules.model.creature import Senses
from bot.rules.model.modifiers import Effect, Row
from bot.rules.options import Edition
from bot.rules.srd.lights import light_sources


def _sheds(name: str, *, outlined: bool = False) -> Row:
    """The light of that spell, which in `outlined` also shows an Invisible bearer."""

    def effect(edition: Edition) -> Effect:
        light = light_sources(edition)[name].light
        summary = f"Sheds dim light to {light.feet} ft."
        if light.bright:
            summary = f"Sheds bright light to {light.bright} ft, and dim to {light.feet} ft."
        summary += " Being Invisible does not help it." * outlined
        return Effect(summary, lights=(light,), outlined=outlined)

    return effect("2024"), effect("2014")


def _darkvision(feet: int) -> Effect:
    return Effect(f"Darkvision {feet} ft.", senses=(Senses(darkvision=feet),))


SIGHT_SPELLS: dict[str, Row] = {
    "continual-flame": _sheds("Continual Flame"),
    "darkvision-spell": (_darkvision(150), _darkvision(60)),
    "faerie-fire": _sheds("Faerie Fire", outlined=True),
    "fire-shield": _sheds("Fire Shield"),
    "flame-blade": _sheds("Flame Blade"),
    "light": _sheds("Light"),
    "produce-flame": _sheds("Produce Flame"),
    "see-invisibility": Effect("Sees the Invisible.", sees_invisible=True),
    "true-seeing": Effect("Truesight 120 ft.", senses=(Senses(truesight=120),)),
}
