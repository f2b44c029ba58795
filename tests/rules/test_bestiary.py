import pytest

from bot.rules.grid.square import Square
from bot.rules.model.creature import Creature, Speeds
from bot.rules.model.size import Size
from bot.rules.srd.bestiary import find_monster, monster_names
from bot.rules.srd.conditions import AS_TRAIT, CONDITIONS
from tests.rules.boards import EDITIONS


@pytest.mark.parametrize(("rules", "count"), [("2024", 330), ("2014", 334)])
def test_every_monster_is_a_creature_whose_traits_the_rules_know(rules, count):
    monsters = {m.name: m for m in (find_monster(name, rules) for name in monster_names())}
    assert sum(monster.edition == rules for monster in monsters.values()) == count
    for monster in monsters.values():
        creature = Creature(id=1, name=monster.name, at=Square(0, 0), **monster.facts)
        assert set(creature.traits) <= set(AS_TRAIT)
        assert set(creature.immunities) <= set(CONDITIONS)


@pytest.mark.parametrize(("rules", "reaches"), [("2024", (10,)), ("2014", (5,))])
def test_a_monster_is_that_of_the_edition(rules, reaches):
    troll = find_monster("Troll", rules).facts
    assert (troll["size"], troll["reaches"]) == (Size.LARGE, reaches)


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_monster_has_all_its_speeds(rules):
    dragon = find_monster("Adult Red Dragon", rules)
    assert dragon.facts["speeds"] == Speeds(walk=40, climb=40, fly=80)
    assert find_monster("Ghost", rules).facts["speeds"].hover


def test_a_monster_that_the_edition_lacks_comes_from_the_other():
    assert find_monster("Goblin Warrior", "2014").edition == "2024"
    assert find_monster("Orc", "2024").edition == "2014"


def test_letter_case_and_punctuation_do_not_matter():
    assert find_monster("will o wisp", "2024").name == "Will-o'-Wisp"


def test_a_2014_shape_shifter_is_found_by_its_plain_name():
    assert find_monster("Werewolf", "2014").name == "Werewolf, Human Form"


def test_an_unknown_name_is_no_monster():
    assert find_monster("Aria", "2024") is None
