"""Long seeded games of every command, option and button, and what must hold throughout."""

import os
import random
from contextlib import suppress

import pytest
from msgspec.structs import asdict, replace

from bot.commands.core import dispatch
from bot.game.state.dangling_references import without_dangling_references
from bot.game.visibility.views import known
from bot.maps.export import write_export
from bot.maps.reading import read_map
from bot.views.render import MissingPictureError, draw_picture, draw_text
from tests.game.table import USERS
from tests.secrecy.random_player import SECRET_NAMES, RandomPlayer
from tests.secrecy.twins import as_data, players_view, table_with

# For a longer search, raise GAMES. To play only later seeds, raise FIRST too.
GAMES = range(int(os.environ.get("FIRST", "0")), int(os.environ.get("GAMES", "3")))
TURNS = 250
# These read a table's past, which a copy lacks, or change what a user has saved.
NOT_COMPARED = ("log", "undo", "redo", "forget", "character save", "character forget")
# An export has one map, and leaves out who runs it.
NOT_EXPORTED = ("header", "kept_maps")


def dms(*states):
    return {name for name, key in USERS.items() for s in states if s and key in s.header.dms}


def check_no_secret_is_named(messages, names_seen):
    for message in messages:
        choices = message.menu.choices if message.menu else []
        words = [message.text, *(button.label for row in message.rows for button in row)]
        words += [f"{choice.label} {choice.description}" for choice in choices]
        if message.map:
            assert not message.map.known.for_dm
            words.append(draw_text(message.map))
        for secret in SECRET_NAMES:
            assert secret in " ".join(names_seen) or secret not in " ".join(words)


def check_the_answer_is_the_same_with_no_secrets(new_table, state, turn):
    plain = without_dangling_references(
        replace(
            state,
            tokens={k: t for k, t in state.tokens.items() if not t.hidden or t.owner is not None},
            zones={k: zone for k, zone in state.zones.items() if not zone.hidden},
            marks={k: mark for k, mark in state.marks.items() if mark.kind != "note"},
        )
    )
    # They differ if a secret has had an effect in the open, such as a grapple.
    if players_view(plain) == players_view(state):
        answer = table_with(new_table, plain).command(turn.who, turn.name, turn.arguments)
        assert as_data(answer.messages) == as_data(turn.answer.messages), (answer, turn.answer)


def check_undo_and_redo(table, before, after):
    undone = table.dm("/undo")
    assert table.state == before, undone
    redone = table.dm("/redo")
    assert table.state == after, redone


def check_export(state):
    opened = read_map(write_export(state, {})).encounter
    # The turns to go back to may name tokens that are gone, which an import drops.
    opened = replace(opened, turns=replace(opened.turns, past=state.turns.past))
    for field, value in asdict(state).items():
        assert field in NOT_EXPORTED or getattr(opened, field) == value, field


def check_a_turn(player, refusals, *, thorough):
    """Returns whether the turn changed anything."""
    table, before = player.table, player.table.state
    refusals.clear()
    turn = player.take_a_turn()
    after, messages = table.state, turn.answer.messages
    for view in (known(state, for_dm=False) for state in (before, after) if state):
        player.names_seen |= {each.name for each in (*view.tokens.values(), *view.zones)}
    is_dm = turn.who in dms(before, after)
    check_no_secret_is_named(
        [each for each in messages if not (each.private and is_dm)], player.names_seen
    )
    for message in messages:
        assert len(message.text) <= 2000
        if message.map and thorough:
            with suppress(MissingPictureError):
                draw_picture(message.map, {})
    if after == before:
        # A walk can meet a secret at its first step, and is then rightly told so.
        is_compared = turn.name not in NOT_COMPARED and "something unseen" not in turn.answer
        if turn.is_typed and not is_dm and is_compared:
            check_the_answer_is_the_same_with_no_secrets(player.new_table, before, turn)
        return False
    assert not refusals, turn.answer
    # Undo does not change who is a DM, or bring back a channel that was forgotten.
    is_undo = turn.answer.text.startswith(("Undone", "Redone"))
    if "dm" in dms(after) and dms(before) == dms(after) and not is_undo:
        check_undo_and_redo(table, before, after)
        if thorough and not after.pictures:  # an export without its pictures loses them
            check_export(after)
    return True


@pytest.fixture
def refusals(monkeypatch):
    """Collects the errors that commands are refused with."""
    errors, answer_to = [], dispatch._answer_to

    def collect(error, doing):
        errors.append(error)
        return answer_to(error, doing)

    monkeypatch.setattr(dispatch, "_answer_to", collect)
    return errors


@pytest.mark.slow
@pytest.mark.parametrize("seed", GAMES)
def test_a_random_game_has_no_fault_or_leak_and_undo_and_export_restore_it(
    table_makers, refusals, seed
):
    player, changes = RandomPlayer(table_makers[0], random.Random(seed)), 0
    for number in range(TURNS):
        if player.is_game_over():
            player.set_up()
        try:
            changes += check_a_turn(player, refusals, thorough=number % 8 == 0)
        except Exception as error:
            error.add_note(f"At turn {number}: {player.doing}")
            raise
    assert changes > TURNS / 20
