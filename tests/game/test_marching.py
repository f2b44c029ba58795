"""The party's march while exploring: its preview, its rulings, and who is left behind."""

import pytest

HALL = "c b a . . . . ."


def exploring(table, board, settings="", **cast):
    table.draw(board, settings, c="Cora owner:cat", **cast).does("dm", "/turns start explore")
    return table


def places(table):
    return [table.at(name) for name in ("Aria", "Bram", "Cora")]


def test_a_march_is_previewed_in_private_and_confirmed_once(table):
    preview = exploring(table, HALL).refused("bob", "/move H1 token:party preview:true")
    assert "Aria would move C1 → H1 for 25 ft" in preview
    assert "Bram and Cora follow, in marching order" in preview
    table.does("bob", "click Confirm")
    assert places(table) == ["H1", "G1", "F1"]
    assert "out of date" in table.refused("bob", "click Confirm", on=preview)


def test_the_preview_of_a_march_knows_nothing_of_what_it_would_meet(new_table):
    plain, secretive = (exploring(new_table(), HALL) for _ in range(2))
    secretive.does("dm", "/place Lurker F1 hidden:true")
    line = "/move H1 token:party preview:true"
    assert secretive.ann(line).text == plain.ann(line).text
    secretive.does("ann", "click Confirm")
    assert places(secretive) == ["E1", "D1", "C1"]


def test_a_march_that_the_dm_allows_brings_the_rest_along(table):
    exploring(table, "c b a . . o").refused("ann", "/move F1 token:party")
    table.does("ann", "click Ask the DM")
    table.does("dm", "click Allow")
    assert places(table) == ["F1", "E1", "D1"]


def test_a_creature_that_cannot_move_neither_leads_nor_holds_up_the_march(table):
    exploring(table, HALL).does("dm", "/condition add restrained token:Aria")
    assert "Aria stays behind" in table.does("bob", "/move H1 token:party").public
    assert places(table) == ["C1", "H1", "G1"]


def test_a_dragged_creature_is_not_said_to_stay_behind(table):
    exploring(table, HALL).does("ann", "/grapple Bram")
    assert "behind" not in table.does("ann", "/move H1 token:party")
    assert places(table) == ["H1", "G1", "F1"]


@pytest.mark.parametrize(("who", "told"), [("dm", False), ("ann", True)])
def test_why_a_creature_stays_behind_is_public_only_if_a_player_could_know_it(table, who, told):
    exploring(table, "c a . .\n# # # #\nb . . .").does("dm", "/wall add B2 kind:secret-door")
    answer = table.does(who, "/move D1 token:party")
    assert "Bram stays behind" in answer.public
    assert "no way" in answer
    assert ("no way" in answer.public, "secret" in answer.public) == (told, False)


def led_by_a_human_in_the_dark(table, board):
    exploring(table, board, "fog:on light:dark", g="Goblin")
    table.does("dm", '/token edit token:Bram,Cora senses:"darkvision 15"')
    return table


def test_an_enemy_that_comes_into_view_stops_only_the_first_follower_to_see_it(table):
    board = """
        c b a . . . . . . .
        . . . . . . . . . .
        . . . . . . . . . .
        . . . . . . . g . .
        """
    answer = led_by_a_human_in_the_dark(table, board).does("dm", "/move J1 token:party")
    assert answer.public.count("an enemy comes into view") == 1
    assert places(table) == ["J1", "E1", "I1"]


def test_the_party_sees_what_the_last_follower_sees_where_it_ends(table):
    board = """
        c b a . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . g .
        """
    answer = led_by_a_human_in_the_dark(table, board).does("dm", "/move F1 token:party")
    assert places(table) == ["F1", "E1", "D1"]
    assert "Goblin" in answer.public


def test_mounting_and_standing_name_no_price_while_exploring(table):
    table.draw("a h .\n. . .", h="Riding Horse side:neutral").does("dm", "/turns start explore")
    table.does("ann", "/prone")
    for line in ("/stand", "/mount Riding Horse", "/dismount A1"):
        assert "half the Speed" not in table.does("ann", line)


def test_a_party_that_is_told_to_crawl_all_crawls_and_none_of_it_readies_a_move(table):
    table.draw("b a . .").does("dm", "/turns start explore")
    assert "one token at a time" in table.refused("ann", "/move D1 token:party trigger:a noise")
    table.does("ann", "/move D1 token:party mode:crawl")
    assert (table.at("Bram"), table["Bram"].has("prone")) == ("C1", True)
