"""Every spell and every monster's action can be cast, and what it leaves can be exported."""

import pytest
from msgspec.structs import replace

from bot.game.after_action import apply_consequences
from bot.game.casting.planner import CastPlanner
from bot.game.casting.single import AllyQuestionError, cast
from bot.game.casting.suggestions import best_aims, can_suggest_aims
from bot.game.play import Actor, Play
from bot.game.state.encounter import CastOrder
from bot.maps.validation import validated
from bot.rules.srd.bestiary import find_monster
from bot.rules.srd.monster_actions import monster_actions
from bot.rules.srd.spells import spells_of
from bot.views.casts import cast_lines

BOARD = "\n".join(["a o . . . . . .", *[". " * 8] * 3])
AIMS = {"teleport": "A3", "wall": "B1 B3"}


def cast_once(state, caster, spell):
    """Cast it at the Orc, check what came of it, and return the best aims that were on offer."""
    play = Play(state, Actor(1), version=1)
    planner = CastPlanner(play, caster, CastOrder(spell=spell.name))
    aims = best_aims(planner) if planner.lacks_an_aim and can_suggest_aims(spell) else []
    is_on_itself = spell.origin == "creature" and not spell.range
    order = CastOrder(spell=spell.name, at="" if is_on_itself else AIMS.get(spell.origin, "Orc"))
    try:
        cast(play, caster, order)
    except AllyQuestionError as question:  # a large area catches its own caster
        cast(play, caster, question.plan.order, question.plan.quote)
    apply_consequences(play, lambda: 10)

    event = play.events[0]
    assert spell.name in cast_lines(event)[0].replace("\\", "")
    assert [zone.name for zone in play.state.zones.values()] == [spell.name] * spell.lasts
    assert validated(play.state) == play.state
    if spell.shape and spell.origin != "here":
        assert "Orc" in [target.name for target in event.targets], spell.name
    elif spell.condition:
        assert any(token.has(spell.condition) for token in play.state.tokens.values()), spell.name
    return aims


@pytest.mark.parametrize(("rules", "areas"), [("2024", 101), ("2014", 90)])
def test_every_spell_can_be_cast_and_offers_only_aims_that_catch_the_enemy(table, rules, areas):
    state, spells = table.draw(BOARD, f"rules:{rules}").state, spells_of(rules).values()
    assert sum(spell.shape is not None for spell in spells) >= areas
    for spell in spells:
        for plan in cast_once(state, table["Aria"], spell):
            assert spell.purpose == "help" or table["Orc"] in (*plan.caught, plan.aiming.target)


@pytest.mark.parametrize("rules", ["2024", "2014"])
def test_every_monsters_action_can_be_used(table, rules):
    state, aria = table.draw(BOARD, f"rules:{rules}").state, table["Aria"]
    for monster, actions in monster_actions(rules).items():
        assert find_monster(monster, rules).name == monster
        caster = replace(aria, monster=monster)
        for action in actions.values():
            cast_once(replace(state, tokens=state.tokens | {aria.id: caster}), caster, action)
