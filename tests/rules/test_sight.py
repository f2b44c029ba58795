import pytest

from bot.rules.ground_in_sight import ground_seen
from bot.rules.model.creature import Senses
from bot.rules.model.light import Light
from bot.rules.sight import Hindrance, why_unseen
from bot.rules.srd.lights import light_sources
from tests.rules.boards import attacks, draw, picture, shown, spell, token, who

SOURCES = {name: source.light for name, source in light_sources("2024").items()}
CANDLE, TORCH = SOURCES["Candle"], SOURCES["Torch"]
SEEN = Hindrance.NONE


def a_looks_at_b(board, **more):
    scene = draw(board, **more)
    return why_unseen(scene, token(scene), token(scene, "b"))


def senses(**feet):
    return who(senses=Senses(**feet))


def light_shown(scene):
    """`*` bright, `-` dim, `.` dark."""
    return shown([[".-*"[level] for level in row] for row in scene.lighting.levels])


def test_a_torch_lights_four_squares_brightly_and_four_more_dimly():
    scene = draw("a . . . . . . . . .", light="dark", a=who(light=TORCH))
    assert light_shown(scene) == "* * * * * - - - - ."


@pytest.mark.parametrize(
    ("board", "lit"),
    [("a | . .", "* . ."), ("a + .", "* . ."), ("a ! . .", "* * -"), ("a b .", "* * -")],
)
def test_walls_and_shut_doors_stop_light_and_windows_and_creatures_do_not(board, lit):
    assert light_shown(draw(board, light="dark", a=who(light=CANDLE))) == lit


def test_two_dim_lights_are_still_dim():
    scene = draw("a . . . b", light="dark", a=who(light=CANDLE), b=who(light=CANDLE))
    assert light_shown(scene) == "* * - * *"


def test_an_aimed_light_fills_a_cone():
    board = """
        . . . . .
        . a . . .
        . . . . .
    """
    scene = draw(board, light="dark", a=who(light=Light(bright=10, dim=5, direction=(1, 0))))
    assert light_shown(scene) == picture("""
        . . . * -
        . * * * -
        . . . * -
    """)


@pytest.mark.parametrize(
    ("source", "lit"), [("Torch", "* * . . . . ."), ("Flame Tongue", "* * * * * * *")]
)
def test_only_strong_magic_shines_into_or_past_the_darkness_spell(source, lit):
    zones = [spell("darkness", "D1", size=5)]
    scene = draw("a . . . . . .", light="dark", a=who(light=SOURCES[source]), zones=zones)
    assert light_shown(scene) == lit


@pytest.mark.parametrize(
    ("viewer", "target", "answer"),
    [
        (who(), who(), Hindrance.DARKNESS),
        (senses(darkvision=10), who(), Hindrance.DARKNESS),
        (senses(darkvision=15), who(), SEEN),
        (senses(tremorsense=60), who(), Hindrance.DARKNESS),
        (who(), who(light=CANDLE), SEEN),
        (who(light=TORCH), who(fly=30, height=40), SEEN),
        (who(light=TORCH), who(fly=30, height=45), Hindrance.DARKNESS),
        (who(light=TORCH, has=["blinded"]), who(), Hindrance.BLINDED),
        (senses(darkvision=60), who(has=["invisible"]), Hindrance.INVISIBLE),
        (senses(truesight=15), who(has=["invisible"]), SEEN),
        (who(senses=Senses(blindsight=15), has=["blinded"]), who(has=["hiding"]), SEEN),
    ],
)
def test_who_is_seen_from_15_ft_in_the_dark(viewer, target, answer):
    assert a_looks_at_b("a . . b", light="dark", a=viewer, b=target) is answer


def test_dim_light_hides_nobody():
    assert a_looks_at_b("a . . b", light="dim") is SEEN


def test_a_big_creature_is_seen_if_one_of_its_squares_is_lit():
    board = "a . b b\n. . b b"
    assert a_looks_at_b(board, light="dark", a=who(light=CANDLE), b=who("large")) is SEEN


@pytest.mark.parametrize("board", ["a # . b", "a . 4 . b"])
def test_blindsight_does_not_pass_total_cover(board):
    assert a_looks_at_b(board, a=senses(blindsight=60)) is Hindrance.TOTAL_COVER


@pytest.mark.parametrize(
    ("zone", "viewer", "is_seen"),
    [
        ("darkness", senses(darkvision=120), False),
        ("darkness", senses(devils_sight=15), True),
        ("darkness", senses(truesight=15), True),
        ("darkness", senses(truesight=10), False),
        ("darkness", who("medium", "devils-sight"), True),
        ("fog-cloud", senses(truesight=120, devils_sight=120), False),
        ("fog-cloud", senses(blindsight=30), True),
    ],
)
def test_seeing_across_a_zone_that_ends_15_ft_away(zone, viewer, is_seen):
    answer = a_looks_at_b("a . . . . . b", a=viewer, zones=[spell(zone, "D1", size=5)])
    assert answer is (SEEN if is_seen else Hindrance.OBSCURED)


def test_a_mover_is_lit_by_its_own_light_wherever_it_goes():
    board = "a . . . . . . .\n. . . . b . . ."
    assert attacks(draw(board, light="dark"), "7e") == {}
    assert attacks(draw(board, light="dark", a=who(light=CANDLE)), "7e") == {"b": "F1"}


def test_darkness_that_follows_a_mover_hides_it_all_the_way():
    zones = [spell("darkness", shape="emanation", size=0, follows=ord("a"))]
    assert attacks(draw("a . . . . . . .\n. . . . b . . .", zones=zones), "7e") == {}


def test_in_the_dark_a_creature_knows_the_ground_next_to_it_and_sees_lit_ground_from_afar():
    scene = draw(". a . . . . . b", light="dark", b=who(light=CANDLE))
    assert ground_seen(scene, token(scene))[0].tolist() == [1, 1, 1, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("zone", "viewer", "seen"),
    [
        ("fog-cloud", who(), "oooo...."),
        ("fog-cloud", who(fly=30, height=30), "oooooooo"),
        ("darkness", senses(darkvision=60), "oooo...."),
        ("darkness", senses(devils_sight=60), "oooooooo"),
    ],
)
def test_a_cloud_hides_the_ground_behind_its_near_edge(zone, viewer, seen):
    scene = draw("a . . . . . . .", a=viewer, zones=[spell(zone, "E1", size=5)])
    assert "".join(".o"[int(each)] for each in ground_seen(scene, token(scene))[0]) == seen
