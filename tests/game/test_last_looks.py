"""Sight that reuses the viewers' last looks is the same as sight worked out afresh."""

import random

import pytest
from msgspec.structs import replace

from bot.game.state.encounter import Encounter, Header, Settings, Token
from bot.game.visibility.views import Views
from bot.rules.grid.ground import Ground
from bot.rules.grid.square import Square
from bot.rules.model.creature import ENEMIES, PARTY, Condition, Senses
from bot.rules.model.light import Light
from bot.rules.model.zone import Zone

CHANGES = (
    {"light": Light(bright=10, dim=10)},
    {"light": None},
    {"senses": Senses(darkvision=30)},
    {"senses": Senses(blindsight=20)},
    {"senses": Senses()},
    {"conditions": (Condition(name="invisible"),)},
    {"conditions": (Condition(name="blinded"),)},
    {"conditions": ()},
    {"hidden": True},
    {"hidden": False},
)


@pytest.mark.parametrize("light", ["bright", "dark"])
def test_after_any_change_the_party_sees_what_it_would_afresh(light):
    rng = random.Random(1)

    def square():
        return Square(rng.randrange(14), rng.randrange(14))

    ground = Ground.of(Ground.blank(14, 14).cells, [(7, 2, 7, 12), (2, 7, 12, 7)])
    tokens = {
        key: Token(id=key, name=str(key), at=square(), side=PARTY if key < 3 else ENEMIES)
        for key in range(1, 7)
    }
    cloud = Zone(id=9, name="Smoke", shape="sphere", size=10, follows=6, effects=("obscured",))
    settings = Settings(fog="on", light=light)
    state = Encounter(
        header=Header(dms=(1,)), settings=settings, ground=ground, tokens=tokens, zones={9: cloud}
    )
    views = Views(state)
    for _ in range(200):
        token = state.tokens[rng.randrange(1, 7)]
        change = rng.choice(CHANGES) if rng.random() < 0.5 else {"at": square()}
        state = replace(state, tokens=state.tokens | {token.id: replace(token, **change)})
        views = Views(state, views)
        reused, afresh = views.visibility.sighting, Views(state).visibility.sighting
        assert reused.tokens == afresh.tokens
        assert reused.in_sight.tolist() == afresh.in_sight.tolist()
