"""What the party sees is worked out again only when it may have changed."""

import pytest

from bot.game.visibility import fog
from bot.game.visibility.views import known

BOARD = "a . . . . # . .\n. . . . . # . .\n. . . . . # . .\n. . . . . # . ."


@pytest.mark.parametrize(
    "line",
    [
        "/condition add prone token:enemies",
        "/token edit enemies hidden:true",
        "/terrain pit A1:H4",
        "/turns next",
    ],
)
def test_changing_a_crowd_under_fog_does_not_recompute_sight_for_each_token(
    table, monkeypatch, line
):
    table.draw(BOARD, "fog:on").does("dm", "/place Goblin C1 count:12", "/place Orc G1 count:8")
    looks, sighting = [], fog.sighting
    monkeypatch.setattr(fog, "sighting", lambda *given: looks.append(1) or sighting(*given))
    table.does("dm", line)
    assert 0 < len(looks) < 8


@pytest.mark.parametrize(
    "line",
    [
        "/condition add blinded token:Aria",
        "/condition add dead token:Aria",
        "/token edit Wolf side:party",
        "/token edit Wolf owner:bob",
        "/token edit Orc hidden:true",
        "/teleport H1 token:Orc",
        "/terrain clear F1:F2",
    ],
)
def test_the_map_in_a_reply_is_what_a_fresh_look_would_show(table, line):
    table.draw("a . . o . # . .\n. . . . . # . w", "fog:on", w="Wolf")
    before = known(table.state, for_dm=False)
    shown = table.does("dm", line).messages[0].map.known
    after = known(table.state, for_dm=False)
    assert before.tokens.keys() != shown.tokens.keys() == after.tokens.keys()
    assert shown.in_sight.tolist() == after.in_sight.tolist()


def test_a_large_party_on_a_large_map_does_not_recompute_sight_at_every_step(table, monkeypatch):
    table.does("dm", "/encounter start width:400 height:250", "/turns start explore")
    table.does("dm", "/place Hero A1 count:12 side:party", "/encounter settings fog:on sight:10")
    on_the_way, look = [], fog.Lookout.look

    def counting(lookout, eyes, *rest):
        on_the_way.extend(eye for viewer, eye in eyes if (eye.x, eye.y) != viewer.at)
        return look(lookout, eyes, *rest)

    monkeypatch.setattr(fog.Lookout, "look", counting)
    table.does("dm", "/move AX1 token:party")
    assert min(token.at.x for token in table.state.tokens.values()) > 30
    assert 40 < len(on_the_way) < 150
