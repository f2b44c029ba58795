"""Fog, opportunity attacks and /distance agree on who sees whom, on seeded random maps."""

import random
from collections import Counter

import numpy as np
from msgspec.structs import replace

from bot.game.move.measure import measure
from bot.game.play import Actor, Play
from bot.game.state.encounter import Encounter, Fog, Header, Settings, Token
from bot.game.visibility import fog
from bot.game.visibility.views import Views
from bot.rules.cover import Cover
from bot.rules.grid.board import board_of
from bot.rules.grid.ground import CELL, Ground, Terrain
from bot.rules.grid.square import Position, Square
from bot.rules.model.creature import Condition, Senses
from bot.rules.model.light import Light
from bot.rules.model.size import Size
from bot.rules.reach import Reach, Threats
from bot.rules.sight import Hindrance
from bot.rules.srd.spells import spells_of

DM, SIDE = 1, 9
SENSES = [Senses(**{name: 15}) for name in Senses.__struct_fields__] + [Senses()] * 3
LIGHTS = [Light(bright=5, dim=5), Light(bright=10, lights_magical_darkness=True), *[None] * 6]


def random_ground(chance):
    cells = np.zeros((SIDE, SIDE), CELL)
    for _ in range(8):
        cells["kinds"][chance.randrange(SIDE), chance.randrange(SIDE)] = Terrain.WALL
    if chance.random() < 0.4:
        cells["height"][:, chance.randrange(SIDE)] = 20
    points = [(chance.uniform(0, SIDE), chance.uniform(0, SIDE)) for _ in range(6)]
    thin = [(x, y, x + chance.uniform(-3, 3), y + chance.uniform(-3, 3)) for x, y in points]
    return Ground.of(cells, thin[:4], thin[4:])


def random_token(chance, key, board):
    size = chance.choice([Size.MEDIUM] * 4 + [Size.LARGE])
    y, x = chance.choice(np.argwhere(board.passage(size.width).fits).tolist())
    condition = chance.choice(["blinded", "invisible", *["deafened"] * 8])
    return Token(
        id=key,
        name=f"Token {key}",
        at=Square(x, y),
        elevation=int(board.floor(size.width)[y, x]) + chance.choice([-10, 10, *[0] * 12]),
        size=size,
        side="party" if key < 3 else "enemies",
        reaches=(chance.choice([5, 10, 20, 30]),),
        senses=chance.choice(SENSES),
        light=chance.choice(LIGHTS),
        conditions=(Condition(condition),),
    )


def random_encounter(seed):
    chance = random.Random(seed)
    ground = random_ground(chance)
    zones = {
        key: replace(
            spells_of("2024")[chance.choice(["darkness", "fog-cloud"])].zone,
            id=key,
            size=10,
            at=Square(chance.randrange(SIDE), chance.randrange(SIDE)),
            follows=chance.choice([None, None, 1]),
        )
        for key in range(20, 20 + chance.randrange(3))
    }
    light, sight = chance.choice(["bright", "dim", "dark", "dark"]), chance.choice([0, 0, 15])
    return Encounter(
        header=Header(dms=(DM,)),
        ground=ground,
        settings=Settings(fog="on", light=light, sight=sight),
        fog=Fog(explored=fog.pack(np.ones((SIDE, SIDE), bool))),
        tokens={key: random_token(chance, key, board_of(ground)) for key in range(1, 7)},
        zones=zones,
    )


def test_fog_opportunity_attacks_and_distance_agree():
    reasons, attacks = Counter(), Counter()
    for seed in range(50):
        encounter = random_encounter(seed)
        play = Play(encounter, Actor(DM))
        scene, party = play.views.everything, fog.viewers(encounter)
        for enemy in fog.Lookout(encounter).strangers:
            told = [measure(play, viewer, enemy) for viewer in party]
            is_shown = enemy.id in play.views.players.tokens
            assert is_shown == any(each.perceived for each in told), seed
            away = Position(enemy.at.x, enemy.at.y, 500)
            threats = Threats(scene, enemy, disengaged=False)
            attackers = threats.provoked(enemy.position, away, flying=False)
            for viewer, answer in zip(party, told, strict=True):
                assert not (answer.perceived and answer.cover is Cover.TOTAL), seed
                reasons[answer.hindrance] += 1
                if Reach(scene, viewer, scene.body(viewer), *viewer.reaches).touches(
                    scene.body(enemy)
                ):
                    assert (viewer in attackers) == answer.perceived, seed
                    attacks[answer.perceived] += 1
    assert reasons.keys() == set(Hindrance)
    assert min(attacks[True], attacks[False]) > 10


def test_hidden_lights_and_clouds_change_nothing_that_the_party_is_shown():
    for seed in range(40):
        encounter = random_encounter(seed)
        tokens = {key: token for key, token in encounter.tokens.items() if key != 6}
        without = replace(encounter, tokens=tokens, zones={})
        hidden = replace(
            encounter,
            tokens=tokens | {6: replace(encounter.tokens[6], hidden=True, light=LIGHTS[0])},
            zones={key: replace(zone, hidden=True) for key, zone in encounter.zones.items()},
        )
        one, other = Views(without).players, Views(hidden).players
        assert one.tokens == other.tokens, seed
        assert (one.in_sight == other.in_sight).all(), seed
        assert (one.scene.lighting.levels == other.scene.lighting.levels).all(), seed


def test_the_party_is_told_of_a_step_exactly_when_it_would_be_shown_the_mover_there():
    answers = Counter()
    for seed in range(60):
        encounter = random_encounter(seed)
        zones = {key: replace(z, follows=z.follows and 6) for key, z in encounter.zones.items()}
        encounter, mover = replace(encounter, zones=zones), encounter.tokens[6]
        there = replace(mover, at=Square(seed % (SIDE - 1), seed // (SIDE - 1)), elevation=20)
        moved = replace(encounter, tokens=encounter.tokens | {6: there})
        (is_told,) = Views(encounter).visibility.sees_at(mover, [there.position])
        assert is_told == Views(moved).sees(6), seed
        answers[is_told] += 1
    assert min(answers[True], answers[False]) > 10
