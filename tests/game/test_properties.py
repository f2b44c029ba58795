"""Seeded games of random commands, and what must hold throughout any of them."""

import os
import random
import re

import pytest
from msgspec.structs import replace

from bot.game.state.events import Moved
from bot.maps.export import write_export
from bot.maps.reading import read_map
from bot.rules.grid.square import Square
from bot.views.render import draw_picture, draw_text

QUICK = int(os.environ.get("GAMES", "2"))  # set it higher for a longer search
GAMES = [*range(QUICK), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(QUICK, 4))]
WIDTH, HEIGHT = 9, 7
CAST = (
    "Aria owner:ann speed:30, fly 40 strength:16",
    "Bram owner:bob size:small traits:halfling-nimbleness",
    "Mule owner:bob size:large speed:40",
    "Orc",
    "Ogre",
    "Specter",
    "Rat",
)
NAMES = [entry.split()[0] for entry in CAST]
SETTINGS = {
    "rules": ("2024", "2014"),
    "diagonals": ("standard", "alternating", "exact", "double"),
    "sharing": ("rules", "everyone", "displace"),
    "footprint": ("any", "entered"),
    "pushes": ("enter", "stop"),
    "enforce": ("refuse", "refuse", "warn"),
}
CONDITIONS = ("prone", "prone", "haste", "restrained", "dead", "unconscious", "fly", "blinded")
SPELLS = ("Web", "Spike Growth", "Spirit Guardians", "Gust of Wind", "Grease", "Fog Cloud")
WAYS = ("n", "ne", "e", "se", "s", "sw", "w", "nw")


def any_square(rng):
    return Square(rng.randrange(WIDTH), rng.randrange(HEIGHT))


def set_up(table, rng, more=""):
    rows = [
        " ".join(rng.choices(".#:~_^+", (40, 5, 5, 2, 2, 1, 1), k=WIDTH)) for _ in range(HEIGHT)
    ]
    settings = " ".join(f"{name}:{rng.choice(values)}" for name, values in SETTINGS.items())
    table.draw("\n".join(rows), f"{settings} {more}")
    for kind in ("wall", "door", "window"):
        table.dm(f"/wall add {any_square(rng)} edge:{rng.choice('nesw')} kind:{kind}")
    for entry in CAST * 3:
        table.dm(f"/place at:{any_square(rng)} name:{entry}")
    table.dm(f"/turns start {rng.choice(('free', 'free', 'initiative', 'sides', 'explore'))}")


def player_line(rng, own):
    square, other, way = any_square(rng), rng.choice(NAMES), rng.choice(WAYS)
    extra = rng.choice(
        ("", "", "", "dash:true", "preview:true", "mode:crawl", "height:10", "allowance:15")
    )
    route = rng.choice((square, square, other, f"2{way}", f"1{way} {square}", "1up", "1down"))
    mine = [
        *[f"/move {route} {extra}"] * 8,
        *["/endturn"] * 3,
        *("/stand", "/prone", "/dash", "/disengage", "/range", "/token info", "/reaction"),
        *(f"/jump {square}", f"/teleport {square}", f"/dismount {square}", f"/distance {other}"),
        *(f"/grapple {other}", f"/release {other}", "/mount Mule", f"/door open {square}"),
        f"/door close {square}",
    ]
    anyones = [
        f"/push {other} 10 away:{own}",
        f"/condition add {rng.choice(CONDITIONS)} token:{other} rounds:2",
        f"/condition add frightened token:{own} source:{other} rounds:1",
        f"/condition remove {rng.choice(CONDITIONS)} token:{other}",
        f"/zone add {rng.choice(SPELLS)} {rng.choice((f'at:{square}', f'follows:{own}'))}",
        f"/zone remove {rng.choice(SPELLS)}",
        f"/place Goblin {square} count:2",
        f"/place Lurker {square}",
        f"/move {square} token:party",
        *("/map", "/map style:text private:true", "/log", "/turns show", "/token list", "/help"),
        *("/token info Lurk", "/token info ?1", "/zone remove Trap", "/undo", "/redo", "/back"),
    ]
    return rng.choice([f"{line} token:{own}" for line in mine] + anyones)


def dm_line(rng):
    square, token = any_square(rng), rng.choice(NAMES)
    kind = rng.choice(("rubble", "pit", "wall", "narrow", "water", "clear"))
    return rng.choice(
        [
            *[player_line(rng, token)] * 12,
            f"/terrain {kind} {square} {rng.choice(('', 'height:10'))}",
            f"/wall {rng.choice(('add', 'remove'))} {square} edge:e",
            f"/move {square} token:{token} force:true",
            f"/moves Orc {square}; Rat Aria end:true",
            f"/fix {token} at:{square} left:5",
            f"/interrupt {square}",
            f"/token edit {token} size:{rng.choice(('tiny', 'medium', 'large'))}",
            f"/token edit {token} hidden:{rng.choice(('true', 'false', 'false'))}",
            f"/token remove {token}",
            f"/fog {rng.choice(('reveal', 'hide'))} {square}:{any_square(rng)}",
            *("/turns next", "/turns next", "/turns back", "/rulings", "/reveal enemies"),
        ]
    )


def next_line(rng, last, *, with_dm):
    """Who types what: often a button of the last answer."""
    who = rng.choice(("ann", "bob", "dm") if with_dm else ("ann", "bob"))
    if last and last[1].buttons and rng.random() < 0.6:
        presser = last[0] if not last[1].public or rng.random() < 0.6 else who
        buttons = (b for m in last[1].messages for row in m.rows for b in row)
        return presser, f"click {rng.choice([b.label for b in buttons if not b.disabled])}"
    if who == "dm":
        return who, dm_line(rng)
    return who, player_line(rng, "Aria" if who == "ann" else rng.choice(("Bram", "Mule")))


@pytest.mark.parametrize("seed", GAMES)
def test_items_add_up_refusals_change_nothing_and_undo_and_export_restore_exactly(table, seed):
    rng, last, changes = random.Random(seed), None, 0
    set_up(table, rng, "fog:on sight:20" * (seed % 3 == 0))
    for _ in range(70):
        who, line = next_line(rng, last, with_dm=True)
        before = table.state
        answer = table.type(who, line, last and last[1])
        after, last = table.state, (who, answer)
        assert all(len(message.text) <= 2000 for message in answer.messages)
        if who != "dm" and not answer.public:
            assert after == before, line
        if after == before or answer.text.startswith(("Undone", "Redone")):
            continue
        changes += 1
        (entry,) = table.run(
            table.service.log(table.channel, after.header.id, for_dm=True, count=1)
        )
        for move in (e for e in entry.events if isinstance(e, Moved) and e.items):
            assert sum(item.feet for item in move.items) == pytest.approx(
                round(move.running[-1], 2)
            )
        table.dm("/undo")
        assert table.state == before, line
        table.dm("/redo")
        assert table.state == after, line
    assert changes
    end, opened = table.state, read_map(write_export(table.state, {})).encounter
    # The turns to go back to may name tokens that are gone, which an import drops.
    assert replace(opened, header=end.header, turns=end.turns) == end
    assert replace(opened.turns, past=end.turns.past) == end.turns


def as_shown(answer):
    """All of an answer that reaches the player, but for the time of day."""
    return [
        (
            re.sub(r"<t:\d+:R>", "", message.text),
            message.private,
            message.pings,
            [[(b.label, b.style, b.disabled) for b in row] for row in message.rows],
            message.menu and [(c.label, c.description) for c in message.menu.choices],
            message.map and (draw_text(message.map), draw_picture(message.map, {})),
        )
        for message in answer.messages
    ]


def secret_line(rng, state):
    square = any_square(rng)
    hidden = rng.choice([token.label for token in state.tokens.values() if token.hidden] or ["?0"])
    return rng.choice(
        [
            f"/place Lurker {square} side:enemies hidden:true",
            f"/place Goblin {square} count:2 hidden:true",
            f"/place Gibbering Mouther {square} hidden:true",
            f"/zone add Trap at:{square} effect:difficult note:Snap hidden:true",
            f"/zone add Web at:{square} size:5 hidden:true",
            f"/zone add Spirit Guardians follows:{hidden} size:5",
            f"/move {square} token:{hidden}",
            f"/teleport {square} token:{hidden}",
            f"/initiative 25 token:{hidden}",
            f"/endturn token:{hidden}",
            f"/condition add haste token:{hidden} rounds:1",
            f"/token remove {hidden}",
        ]
    )


@pytest.mark.parametrize("seed", GAMES)
def test_a_player_is_answered_alike_whatever_is_hidden_until_a_walk_meets_it(new_table, seed):
    plain, secretive = tables = new_table(), new_table()
    for table in tables:
        set_up(table, random.Random(seed), "fog:on sight:25" * (seed % 2))
    secretive.does("dm", "/zone add Snare at:A1 note:Snap hidden:true")
    rng, lasts = random.Random(-seed), [None, None]
    for turn in range(30):
        if turn % 3 == 0:
            assert secretive.dm(secret_line(rng, secretive.state)).public == ""
        who, line = next_line(rng, lasts[0], with_dm=False)
        answers = [
            t.type(who, line, last and last[1]) for t, last in zip(tables, lasts, strict=True)
        ]
        if "/log shows you what" in answers[1]:
            break
        assert as_shown(answers[0]) == as_shown(answers[1]), line
        for name, option in (("push", "token"), ("reveal", "what"), ("zone move", "name")):
            assert plain.suggest(who, name, option) == secretive.suggest(who, name, option)
        lasts = [(who, answer) for answer in answers]


def assert_answered_alike(plain, secretive, secrets, lines):
    for secret in secrets:
        assert secretive.does("dm", secret).public == ""
    for line in lines:
        assert as_shown(plain.ann(line)) == as_shown(secretive.ann(line)), line
    for line in ("/map", "/teleport B2 token:Aria", "/undo"):
        assert as_shown(plain.dm(line)) == as_shown(secretive.dm(line)), line


LOOKS = ("/map", "/range", "/log", "/token list", "/move G1 preview:true", "/distance F1")


@pytest.mark.parametrize("fog", ["off", "on"])
@pytest.mark.parametrize("opened", [(), ("/door open C1",)])
def test_a_secret_door_is_answered_as_a_wall(new_table, fog, opened):
    plain, secretive = tables = new_table(), new_table()
    for table in tables:
        table.draw("a . # . . . .\n. . # . . . .", f"fog:{fog}").does("dm", "/wall add A2 edge:n")
    secrets = ("/wall add C1 kind:secret-door", "/wall add A2 edge:n kind:secret-door", *opened)
    deeds = ("/move G1", "/move C1", "/move 1s", "/move B1", "/door open C1", "/jump D1", "/undo")
    assert_answered_alike(plain, secretive, secrets, (*LOOKS, *deeds))


def test_unseen_ground_is_answered_as_any_other(new_table):
    plain, secretive = (new_table().draw("a . # . . . .\n. . # . . . .", "fog:on") for _ in "12")
    secrets = (
        "/terrain rubble E1:F2",
        "/wall add D1 edge:e",
        "/wall add D2 edge:e kind:door",
        "/place Ogre F1",
        "/zone add Grease at:F1",
    )
    deeds = ("/move G1", "/move B1", "/door open D2", "/teleport E1", "/token info Ogre", "/undo")
    assert_answered_alike(plain, secretive, secrets, (*LOOKS, *deeds))


def test_a_door_out_of_sight_is_remembered_as_it_was_and_its_lock_is_never_shown(new_table):
    plain, secretive = tables = new_table(), new_table()
    for table in tables:
        table.draw("a . / . / . +\n. . # . # . #", "fog:on").does(
            "ann", "/move B1", "/door close C1"
        )
    assert_answered_alike(plain, secretive, ("/door close E1", "/door lock G1"), LOOKS)
