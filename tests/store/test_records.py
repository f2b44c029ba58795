import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from bot.game import limits
from bot.game.state.encounter import Encounter, Fog, Header, Token, Turns
from bot.game.state.records import Change, diff, pack_whole, patched, replayed, unpack_whole
from bot.rules.grid.ground import CELL, Door, Ground
from bot.rules.grid.square import Square
from tests.store.table import ARIA, BRAM, sample, stepped, with_token


@st.composite
def encounters(draw):
    noise = np.random.default_rng(draw(st.integers(0, 1)))
    width = draw(st.sampled_from([1, 30, 64]))
    cells = np.frombuffer(noise.bytes(width * 32 * CELL.itemsize), CELL).reshape(32, width)
    walls = noise.random((draw(st.sampled_from([0, 1, 256, 600])), 4))
    ids = st.sets(st.sampled_from([1, 2, 10, 11])).map(sorted)
    return Encounter(
        header=Header(id=draw(st.integers(1, 2))),
        ground=Ground.of(cells, walls),
        turns=Turns(round=draw(st.integers(1, 2))),
        fog=Fog(explored=noise.bytes(draw(st.sampled_from([0, 512, 513, 6000])))),
        tokens={
            i: Token(id=i, name="Orc", at=Square(draw(st.integers(0, 1)), 0)) for i in draw(ids)
        },
        doors={i: Door(id=i, segment=(0, 0, 0.1, 1), open=draw(st.booleans())) for i in draw(ids)},
    )


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.none() | encounters(), st.none() | encounters())
def test_the_changes_lead_from_any_state_to_any_other_and_back(before, after):
    changes = diff(before, after)
    forward = replayed(before, changes)

    assert forward == patched(before, {change.key: change.after for change in changes}) == after
    assert replayed(after, [Change(c.key, c.after, c.before) for c in changes]) == before
    if after:
        assert list(forward.tokens) == sorted(after.tokens)
        assert unpack_whole(pack_whole(after)) == after


def test_a_move_on_the_largest_map_changes_only_its_token_and_its_fog():
    doors = {i: Door(id=i, segment=(i, 0, i, 1)) for i in range(5000)}
    dark = bytes(limits.MAP_SQUARES // 8)
    before = replace(sample(), ground=Ground.blank(400, 250), doors=doors, fog=Fog(explored=dark))
    after = replace(stepped(before, ARIA), fog=Fog(explored=dark[:600] + b"\xff" + dark[601:]))

    assert [change.key for change in diff(before, after)] == ["fog/explored/1", "tokens/1"]


def test_an_equal_copy_is_no_change():
    assert diff(sample(), sample()) == []


def test_what_a_change_leaves_alone_stays_the_same_object():
    before = sample()
    after = replayed(before, diff(before, stepped(before, ARIA)))

    assert after.ground is before.ground
    assert after.doors is before.doors
    assert after.tokens[BRAM] is before.tokens[BRAM]


def test_a_replay_keeps_the_fields_that_changed_since_and_applies_the_rest():
    start = sample()
    changes = diff(start, with_token(start, ARIA, at=Square(5, 5), strength=12))
    aria = replayed(with_token(start, ARIA, strength=18), changes).tokens[ARIA]

    assert (aria.at, aria.strength) == (Square(5, 5), 18)
