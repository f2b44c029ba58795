"""Suggestions while an option is typed. They use only what the caller may know."""

from collections import Counter
from collections.abc import Iterable

from bot.commands.core.context import Context
from bot.commands.core.registry import Completer
from bot.game import limits
from bot.game.describe import titled
from bot.game.permissions.tokens import is_own, may_run
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.rules.grid.doors import sides_of
from bot.rules.grid.square import COMPASS
from bot.rules.model.creature import ENEMIES, NEUTRAL, PARTY
from bot.rules.srd.bestiary import monster_names
from bot.rules.srd.conditions import AS_TRAIT, CONDITIONS, MARKERS, PASSING
from bot.rules.srd.lights import light_sources
from bot.rules.srd.magic_items import MAGIC_ITEMS
from bot.rules.srd.species import SPECIES
from bot.rules.srd.spells import area_spells_of


class Suggestion(str):
    """A suggested value that is shown under another `label`. Any other string shows as it is."""

    label: str

    def __new__(cls, value: str, label: str) -> "Suggestion":
        suggestion = super().__new__(cls, value)
        suggestion.label = label
        return suggestion


def label_of(suggested: str) -> str:
    """Return the text that a user is shown for a suggested value."""
    return suggested.label if isinstance(suggested, Suggestion) else suggested


def best(choices: Iterable[str], typed: str) -> list[str]:
    """Pick the choices that start with what was typed, then those that contain it."""

    def key(text: str) -> str:
        return text.casefold().replace("-", " ").strip()

    found = [choice for choice in dict.fromkeys(choices) if key(typed) in key(choice)]
    found.sort(key=lambda choice: not key(choice).startswith(key(typed)))
    return found[: limits.MENU_CHOICES]


def _after_commas(choices: Iterable[str], typed: str) -> list[str]:
    done, comma, last = typed.rpartition(",")
    return [f"{done}{comma}{choice}" for choice in best(choices, last)]


def _names(play: Play, tokens: Iterable[Token], typed: str) -> list[str]:
    """Name tokens, with whoever is up first and then the caller's own. Add labels if needed."""
    view, last = play.view, typed.rpartition(",")[2].strip().casefold()
    names = Counter(token.name.casefold() for token in view.tokens.values())
    shown = []
    for token in sorted(tokens, key=lambda t: (t.id not in view.up, not is_own(play, t))):
        by_label = last not in token.name.casefold() and token.label.casefold().startswith(last)
        shared = names[token.name.casefold()] > 1
        shown.append(titled(token) if by_label or shared else token.name)
    return shown


async def tokens(ctx: Context, typed: str) -> list[str]:
    return await ctx.read(lambda play: best(_names(play, play.view.tokens.values(), typed), typed))


async def own_tokens(ctx: Context, typed: str) -> list[str]:
    def own(play: Play) -> list[str]:
        mine = (token for token in play.view.tokens.values() if may_run(play, token))
        party = [PARTY] if play.view.mode == "explore" else []
        return best([*_names(play, mine, typed), *party], typed)

    return await ctx.read(own)


async def several_tokens(ctx: Context, typed: str) -> list[str]:
    def several(play: Play) -> list[str]:
        everyone = play.view.tokens.values()
        return _after_commas([*_names(play, everyone, typed), *(t.side for t in everyone)], typed)

    return await ctx.read(several)


async def sides(ctx: Context, typed: str) -> list[str]:
    def all_sides(play: Play) -> list[str]:
        used = [token.side for token in play.view.tokens.values()] if play.running else []
        return best([PARTY, ENEMIES, NEUTRAL, *used], typed)

    return await ctx.read(all_sides)


async def zones(ctx: Context, typed: str) -> list[str]:
    return await ctx.read(lambda play: best((zone.name for zone in play.view.zones), typed))


async def hidden_things(ctx: Context, typed: str) -> list[str]:
    def hidden(play: Play) -> list[str]:
        view = play.view
        names = _names(play, (token for token in view.tokens.values() if token.hidden), typed)
        names += [zone.name for zone in view.zones if zone.hidden]
        sides = (square for door in view.doors if door.secret for square in sides_of(door))
        return _after_commas([*names, *map(str, filter(view.ground.holds, sides))], typed)

    return await ctx.read(hidden)


async def names_to_place(ctx: Context, typed: str) -> list[str]:
    """Suggest what was typed first, so that Enter never swaps a new name for a monster's."""
    known = best([*await ctx.service.characters(ctx.user), *monster_names()], typed)
    return [typed.strip(), *known] if typed.strip() else known


async def monsters(ctx: Context, typed: str) -> list[str]:
    return best([*monster_names(), "none"], typed)


async def traits(ctx: Context, typed: str) -> list[str]:
    return _after_commas(sorted(AS_TRAIT), typed)


async def senses(ctx: Context, typed: str) -> list[str]:
    usual = ["darkvision 60", "darkvision 120", "blindsight 10", "truesight 60", "tremorsense 60"]
    return _after_commas([*usual, "devil's sight 120", "none"], typed)


def one_of(choices: Iterable[str]) -> Completer:
    fixed = list(choices)

    async def complete(ctx: Context, typed: str) -> list[str]:
        return best(fixed, typed)

    return complete


conditions = one_of([*CONDITIONS, *MARKERS, *PASSING, *MAGIC_ITEMS])
directions = one_of(COMPASS)
lights = one_of(["Torch", "none", *light_sources("2024")])
species = one_of(sorted(SPECIES["2024"]))
spells = one_of(spell.name for spell in area_spells_of("2024").values())
