"""`Catch up`, and a /log that spends no lines on turns passing."""

import pytest

FIELD = """
    a . . . . . . .
    . . . . . . . .
    b o . . . . . h
"""


@pytest.fixture
def fight(table):
    table.draw(FIELD, h="Ghost hidden:true").order("Aria", "Bram", "Orc")
    return table


def test_it_tells_and_draws_what_followed_ones_own_last_turn(fight):
    fight.does("ann", "/move to:C1 end:true")
    fight.does("bob", "/move to:A2 say:Over here end:true")
    fight.does("dm", "/move to:G3 token:Ghost", "/move to:B2 token:Orc end:true")
    answer = fight.refused("ann", "click Catch up")
    assert answer.text.splitlines()[:4] == [
        "What happened since your last turn",
        "Bram moves A3 → A2 for 5 ft. 25 ft left.",
        "> Bram: Over here",
        "Orc moves B3 → B2 for 5 ft. 25 ft left.",
    ]
    assert "Ghost" not in answer
    (message,) = answer.messages
    assert [str(route.path[-1].square) for route in message.map.routes] == ["A2", "B2"]


def test_what_was_undone_is_left_out(fight):
    fight.does("ann", "/endturn")
    fight.does("bob", "/move to:A2", "/undo")
    assert "Nothing has happened since your last turn." in fight.refused("ann", "click Catch up")


def test_it_offers_only_ones_own_unanswered_attacks(fight):
    fight.does("dm", "/turns next", "/turns next", "/move to:E3 token:Orc end:true")
    assert "Take it" not in fight.refused("ann", "click Catch up").buttons
    answer = fight.refused("bob", "click Catch up")
    assert "Bram may attack Orc, who left B3." in answer
    assert "takes the opportunity attack" in fight.bob("click Take it", answer).public
    assert "Take it" not in fight.refused("bob", "click Catch up").buttons


def test_a_long_absence_keeps_the_newest_in_one_message(fight):
    fight.does("ann", "/endturn")
    for number in range(8):
        fight.does("bob", f"/move to:A{2 + number % 2} allowance:5 say:{number}{'!' * 400}")
    answer = fight.refused("ann", "click Catch up")
    assert ("7!" in answer, "0!" in answer, "/log has" in answer) == (True, False, True)
    assert len(answer.messages[0].text) <= 2000


def test_the_log_spends_no_lines_on_turns_passing(fight):
    fight.does("ann", "/move to:C1 end:true")
    fight.does("dm", *["/turns next"] * 14)
    log = fight.ann("/log")
    assert log.text.splitlines()[2].startswith("Aria moves A1 → C1")
    assert "ends the turn" not in log
    assert "is up" not in log
