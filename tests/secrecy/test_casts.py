"""Whatever is hidden, a cast shows, refuses and offers the players the same things."""

import pytest

SPELLS = (
    "Fireball",
    "Lightning Bolt",
    "Thunderwave",
    "Web",
    "Spirit Guardians",
    "Wall of Stone",
    "Ice Knife",
    "Misty Step",
)
AIMS = ("Orc", "D5", "H4", "D1 D5", "Lurker", "Ghoul")
CASTERS = (("ann", "Aria"), ("dm", "Orc"))


@pytest.mark.parametrize(("who", "token"), CASTERS)
def test_a_blast_over_hidden_things_and_its_best_aims(make_twins, who, token):
    twins = make_twins("fog:on", "free")
    for at in (None, "D5"):
        twins.check(who, "cast", {"spell": "Acid Splash", "at": at, "token": token})


@pytest.mark.slow
@pytest.mark.parametrize("fog", ["on", "off"])
@pytest.mark.parametrize("spell", SPELLS)
def test_every_kind_of_spell_at_every_kind_of_place(make_twins, spell, fog):
    twins = make_twins(f"fog:{fog}", "free")
    for who, token in (*CASTERS, ("dm", "Lurker")):
        for at in (None, *AIMS):
            twins.check(who, "cast", {"spell": spell, "at": at, "token": token})
