"""Following Avrae's turns, whatever order its messages come in."""

import random

import pytest

from bot.game.turns.order import waiting_key
from tests.game.avrae import Combat, now, summary_text
from tests.game.table import USERS

BOARD = """
    a . . . . . . .
    b . . . . . . .
    . . . . . . . o
"""
ARIA, BRAM, ORC = "17: Aria <20/24 HP> (AC 15)", "14: Bram <9/9 HP> (AC 12)", "12: OR1 <Healthy> "


@pytest.fixture
def combat(table):
    combat = Combat(table.draw(BOARD, "follow:avrae"), ARIA, BRAM, ORC)
    combat.edit()
    combat.turn(1, "Aria", "ann")
    return combat


def rounds_left(table, name):
    return table[name].conditions[0].rounds


def test_a_players_turn_gets_the_map_and_no_ping_and_a_monsters_gets_no_post(table, combat):
    table.does("ann", "/move C1")

    post = combat.turn(1, "Bram", "bob")

    assert "Round 1: Bram is up" in post.public
    assert (post.pings, "Move" in post.buttons, bool(post.messages[0].map)) == (set(), True, True)
    assert (table.spent("Aria"), table.up) == (0, ["Bram"])
    assert (combat.turn(1, "OR1").text, table.up) == ("", ["Orc"])
    assert "not Aria's turn" in table.refused("ann", "/move D1")


def test_the_end_of_a_turn_has_its_shared_space_check_and_that_is_posted(table, combat):
    combat.turn(1, "Bram", "bob")
    table.does("dm", "/move A1 token:Bram force:true")
    assert "Bram is Prone" in combat.turn(1, "OR1").public


@pytest.mark.parametrize(
    ("who", "line"),
    [
        ("ann", "click End turn"),
        ("ann", "/endturn"),
        ("dm", "/turns next"),
        ("dm", "/turns back"),
        ("dm", "/turns start free"),
    ],
)
def test_nobody_ends_a_turn_here(table, combat, who, line):
    assert "Avrae keeps the turns" in table.refused(who, line)


def test_neither_a_move_nor_the_clock_nor_a_death_ends_the_turn(table, combat):
    assert "Avrae keeps the turns" in table.does("ann", "/move B1 end:true")
    table.command("clock", "skip", {"key": waiting_key(table.state)})
    table.does("dm", "/condition add dead token:Aria")
    assert table.up == ["Aria"]


def test_turns_stay_free_until_avraes_first_and_after_its_last(table):
    combat = Combat(table.draw(BOARD, "follow:avrae"), ARIA, BRAM, ORC)
    combat.edit()
    table.does("bob", "/move B2", "/endturn")
    combat.turn(1, "Aria", "ann")
    late = now()

    assert not combat.end().public
    combat.announce(1, "Bram", "bob", time=late)
    combat.edit()

    assert table.state.turns.mode == "free"
    table.does("bob", "/move C2", "/endturn")


def test_a_repeat_changes_nothing_and_posts_nothing(table, combat):
    table.does("ann", "/move C1")
    before = table.state
    assert not combat.announce(1, "Aria", "ann").text + combat.edit().text
    assert table.state == before


def test_an_edit_that_overtakes_its_turn_message_leaves_the_post_to_it(table, combat):
    sent = now()
    assert (combat.edit(1, "Bram").public, table.up) == ("", ["Bram"])
    table.does("bob", "/move C2")

    assert "Bram is up" in combat.announce(1, "Bram", "bob", time=sent).public
    assert table.spent("Bram") == 10


def test_late_messages_and_edits_never_go_back(table, combat):
    late = now()
    combat.turn(1, "OR1")
    before = table.state

    combat.announce(1, "Bram", "bob", time=late)
    combat.edit(1, "Bram")

    assert table.state == before


def test_missed_turns_count_for_durations(table, combat):
    table.does("dm", "/condition add poisoned token:Bram rounds:9")
    combat.turn(3, "OR1")
    assert (table.state.turns.round, table.up, rounds_left(table, "Bram")) == (3, ["Orc"], 6)


@pytest.mark.parametrize("seed", range(6))
def test_however_messages_are_shuffled_lost_or_repeated_each_turn_counts_once(table, combat, seed):
    table.does("dm", "/condition add poisoned token:Aria,Bram,Orc rounds:9")
    chance = random.Random(seed)
    turns = [(round_, name) for round_ in (1, 2, 3) for name in ("Aria", "Bram", "OR1")]
    events = [(tell, turn, now()) for turn in turns[1:] for tell in (combat.announce, combat.edit)]
    delivered = [*chance.choices(events, k=len(events)), chance.choice(events[-2:])]
    chance.shuffle(delivered)

    for tell, turn, time in delivered:
        tell(*turn, time=time)

    assert (table.state.turns.round, table.up) == (3, ["Orc"])
    assert [rounds_left(table, name) for name in ("Aria", "Bram", "Orc")] == [6, 6, 7]


def test_going_back_restores_what_was_spent_and_a_late_edit_does_not_undo_that(table, combat):
    combat.turn(1, "OR1")
    table.does("dm", "/move F3 token:Orc", "/condition add poisoned token:Orc rounds:9")
    combat.turn(2, "Aria", "ann")
    table.does("ann", "/move B1")

    combat.announce(1, "OR1")
    combat.edit(2, "Aria")
    assert (table.up, table.spent("Orc"), rounds_left(table, "Orc")) == (["Orc"], 10, 9)

    combat.turn(2, "Aria", "ann")
    assert (table.spent("Aria"), table.spent("Orc"), rounds_left(table, "Orc")) == (5, 0, 8)


def test_initiative_that_is_rolled_again_each_round_skips_nobody(table, combat):
    table.does("dm", "/condition add poisoned token:Aria rounds:9")
    combat.turn(1, "OR1")
    combat.lines = ["20: OR1 <Healthy> ", ARIA, BRAM]
    combat.turn(2, "OR1")
    combat.turn(2, "Aria", "ann")
    assert (table.up, rounds_left(table, "Aria")) == (["Aria"], 8)


def test_a_dm_can_undo_avraes_turn_and_its_next_edit_catches_up(table, combat):
    table.does("ann", "/move C1")
    combat.turn(1, "Bram", "bob")
    table.refused("ann", "/undo")

    table.does("dm", "/undo")
    assert (table.up, table.spent("Aria")) == (["Aria"], 10)
    combat.edit()
    assert (table.up, table.spent("Aria")) == (["Bram"], 0)


def test_a_change_of_hit_points_is_not_in_the_way_of_an_undo(table, combat):
    table.does("ann", "/move C1")
    combat.set("17: Aria <11/24 HP> (AC 15)")
    table.does("ann", "/undo")
    assert table.at("Aria") == "A1"


@pytest.mark.parametrize("heard_by", ["announce", "edit"])
def test_a_queued_move_runs_once_and_is_posted(table, combat, heard_by):
    table.bob("/move C2")
    table.does("bob", "click Queue for my turn")

    assert "Bram moves" in getattr(combat, heard_by)(1, "Bram").public
    assert "Bram moves" not in combat.turn(1, "Bram", "bob").public
    assert (table.at("Bram"), table.spent("Bram")) == ("C2", 10)


@pytest.mark.parametrize(
    ("settings", "aria", "mentioned", "owner"),
    [
        ("", "Aria side:party", "cat", "cat"),
        ("", "Aria owner:ann", "cat", "ann"),
        ("", "Aria side:party", "dm", None),
        ("", "Aria side:enemies", "cat", None),
        ("join:invited", "Aria side:party", "cat", None),
    ],
)
def test_the_mention_gives_only_an_ownerless_party_token(table, settings, aria, mentioned, owner):
    Combat(table.draw(BOARD, f"follow:avrae {settings}", a=aria), ARIA).turn(1, "Aria", mentioned)
    assert table["Aria"].owner == USERS.get(owner)


def test_a_group_is_up_together_and_its_one_new_player_gets_the_ownerless_token(table):
    table.draw(BOARD, "follow:avrae", a="Aria side:party")
    combat = Combat(table, "17: Heroes", "- Aria <9/9 HP> ", "- Bram <9/9 HP> ", ORC)
    combat.turn(1, "Heroes", "bob", "cat")
    assert (table.up, table["Aria"].owner) == (["Aria", "Bram"], USERS["cat"])


def test_a_large_groups_members_come_from_its_turn_message(table, combat):
    combat.lines = [ARIA, BRAM, "12: Warband (8 combatants)"]
    combat.edit()
    combat.announce(1, "Warband", status="OR1 <Healthy>\nOR2 <Healthy>")
    combat.edit()
    assert table.up == ["Orc", "OR2"]
    combat.turn(2, "Aria", "ann")
    table.refused("dm", "/move F3 token:Orc")


def test_a_newcomers_turn_message_may_come_before_any_summary_of_it(table, combat):
    combat.lines.insert(1, "15: Cora <8/8 HP> (AC 11, Location: E2)")
    assert "Cora is up" in combat.turn(1, "Cora", "cat").public
    table.does("cat", "/move F2")
    assert table.spent("Cora") == 5


def test_on_the_map_placeholders_turn_nobody_is_up(table, combat):
    combat.lines.insert(1, "15: DM <None> (map)")
    combat.edit()
    assert (combat.turn(1, "DM").text, table.up, len(table.state.tokens)) == ("", [], 3)


def test_a_token_that_avrae_does_not_list_moves_at_any_time_once_a_round(table, combat):
    table.does("bob", "/place Mule B3 speed:10", "/move D3 token:Mule")
    combat.turn(1, "Bram", "bob")
    table.refused("bob", "/move E3 token:Mule")
    combat.turn(2, "Aria", "ann")
    table.does("bob", "/move E3 token:Mule")


def test_a_familiar_that_shares_a_turn_gets_no_second_one(table, combat):
    table.does("ann", "/place Owl B1", "/initiative token:Owl alongside:Aria")
    combat.lines.insert(1, "15: Owl <1/1 HP> ")
    combat.edit()
    table.does("ann", "/move C1 token:Owl")
    combat.turn(1, "Owl", "ann")
    table.refused("ann", "/move D1 token:Owl")


@pytest.mark.parametrize("end_is_heard", [True, False])
def test_a_second_combat_starts_afresh_and_leaves_the_dead_alone(table, combat, end_is_heard):
    combat.turn(4, "Bram", "bob")
    combat.set("12: OR1 <Dead> ")
    if end_is_heard:
        combat.end()
    table.does("dm", "/place Orc F1 count:1")

    second = Combat(table, "19: OR1 <Healthy> ", BRAM, ARIA.replace("17", "3"))
    second.edit()
    second.turn(1, "OR1")
    combat.end()

    assert (table.state.turns.round, table.up, len(table.state.tokens)) == (1, ["Orc 2"], 4)
    assert table["Orc"].has("dead")


def test_following_picks_up_from_a_sync_and_hands_the_turns_back(table):
    combat = Combat(table.draw(BOARD), ARIA, BRAM, ORC)
    assert not combat.turn(2, "Aria", "ann").text
    text = f"Fight: 17 (round 2)\n===\n# {ARIA}\n  {BRAM}\n  {ORC}"
    table.command("dm", "Sync from Avrae", {"text": text})
    table.does("dm", "click Confirm", "click Follow Avrae", "/move C1 token:Aria")

    assert "Avrae keeps the turns" in table.refused("ann", "/endturn")
    combat.edit()
    assert table.spent("Aria") == 10

    table.does("dm", "/encounter settings follow:off")
    table.does("ann", "/endturn")
    combat.turn(5, "OR1")
    assert (table.state.turns.round, table.up) == (2, ["Bram"])


def test_a_sync_from_an_earlier_combat_does_not_hold_up_the_next(table):
    table.draw(BOARD).command("dm", "sync-confirmed", {"text": summary_text([ARIA], 3, "Aria")})
    table.does("dm", "/encounter settings follow:avrae", "/move C1 token:Aria")
    combat = Combat(table, ARIA, BRAM)
    combat.edit()
    combat.turn(1, "Aria", "ann")
    assert (table.state.turns.round, table.up, table.spent("Aria")) == (1, ["Aria"], 0)


@pytest.mark.parametrize("is_heard", [True, False])
def test_a_reroll_pins_a_new_summary_and_the_combat_goes_on(table, combat, is_heard):
    table.does("dm", "/token remove Orc")

    rerolled = Combat(table, "19: Bram <9/9 HP> (AC 12)", ARIA, ORC)
    if is_heard:
        rerolled.edit(round_=1)
    rerolled.turn(2, "Bram", "bob")

    assert (table.state.turns.round, table.up, len(table.state.tokens)) == (2, ["Bram"], 2)
    assert "has ended in Avrae" not in table.dm("/log")


def test_only_the_bot_speaks_for_avrae(table, combat):
    text = "**Initiative 14 (round 1)**: Bram (<@3>)"
    assert "Only a message of Avrae's" in table.command(
        "dm", "avrae-turn", {"text": text, "message": now()}
    )
