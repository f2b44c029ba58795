"""What follows from any action, worked out once after it: falls, sight, names and turns."""

from collections.abc import Callable

from msgspec.structs import replace

from bot.game import fog, limits
from bot.game.aftermath import land, relocate
from bot.game.conditions import relieve
from bot.game.encounter import Encounter, Memory, Token
from bot.game.events import Displaced, Note
from bot.game.known import Known
from bot.game.labels import introduce
from bot.game.lookup import titled
from bot.game.play import Play
from bot.game.refusal import RefusedError, listed
from bot.game.succession import keep_order
from bot.rules.occupancy import in_the_way
from bot.rules.reach import within_reach
from bot.rules.room import nearest_free
from bot.rules.square import Position
from bot.rules.support import can_stay_flying, fall_of


def settle(play: Play, d20: Callable[[], int]) -> None:
    """`d20` rolls initiative for those who join a running order."""
    if not play.is_open or (play.state is play.before and not play.events):
        return
    _check_viewers(play)
    introduce(play)
    _let_go_and_fall(play)
    _make_room(play)
    _look_around(play)
    _tell_of_sightings(play)
    before = play.state
    keep_order(play, d20)
    if play.state is not before:  # a skipped turn can end a spell
        _let_go_and_fall(play)
        _look_around(play)


def _check_viewers(play: Play) -> None:
    encounter = play.encounter
    if encounter.settings.fog == "on" and len(fog.viewers(encounter)) > limits.FOG_VIEWERS:
        raise RefusedError(
            f"Under fog the party may have {limits.FOG_VIEWERS} tokens. Put the rest on another "
            "side, or turn fog off."
        )


def _let_go_and_fall(play: Play) -> None:
    """Each can cause the other."""
    before = None
    while play.state is not before:
        before = play.state
        for key in list(play.encounter.tokens):
            token = play.token(key)
            if token.conditions:
                _check_grapples(play, token)
            if token.flying and play.views.truth.height_of(token) == 0:
                play.put(token, flying=can_stay_flying(play.views.truth, play.token(key)))
            may_be_aloft = token.elevation or not play.views.truth.board.is_flat
            if may_be_aloft and (fall := fall_of(play.views.truth, play.token(key))):
                land(play, play.token(key), fall)


def _check_grapples(play: Play, token: Token) -> None:
    truth = play.views.truth
    for held in token.conditions:
        if held.name != "grappled" or held.source is None:
            continue
        grappler = truth.creatures.get(held.source)
        if grappler is None:
            why = "is gone"
        elif truth.effect(grappler).incapacitated:
            why = "is dead" if grappler.has("dead") else "is Incapacitated"
        elif not within_reach(truth, grappler, token):
            why = "is out of reach"
        else:
            continue
        name = grappler.name if grappler and play.is_seen(grappler) else "the grappler"
        relieve(play, token, [held], f": {name} {why}")


def _make_room(play: Play) -> None:
    """Under `sharing:displace`, whoever has arrived in another's space leaves it."""
    encounter, earlier = play.encounter, play.before
    if encounter.settings.sharing != "displace" or not earlier:
        return
    if earlier.header.id != encounter.header.id:
        return
    for key in encounter.tokens:
        token, was = play.token(key), earlier.tokens.get(key)
        if (was and was.position == token.position) or token.mount or token.has("dead"):
            continue
        scene = play.scene_for(token)
        others = in_the_way(scene, token, token.position)
        z = token.elevation if token.flying else None
        free = nearest_free(scene, token, token.at, (was or token).at, z) if others else []
        if free and not token.hidden:
            height = scene.floor_under(token, free[0]) if z is None else z
            relocate(play, token, Position(*free[0], height), flying=token.flying)
            play.emit(
                Displaced(
                    tokens=(key, others[0].id),
                    name=token.name,
                    sharer=others[0].name,
                    to=free[0],
                    others=tuple(free[1:]),
                )
            )
            _let_go_and_fall(play)


def _look_around(play: Play) -> None:
    introduce(play)
    if play.encounter.settings.fog == "off":
        return
    _remember_the_old_map(play)
    table, encounter = play.views.table, play.encounter
    assert table.in_sight is not None
    # What a DM looks at before showing the table is not yet explored.
    if encounter.header.shown:
        play.explore(table.in_sight)
    play.revealed |= _finds_the_map_changed(play)
    watched = [(encounter.doors[d.id], d.open) for d in table.doors if d.id in encounter.doors]
    if turned := [replace(door, seen_open=now) for door, now in watched if door.seen_open != now]:
        play.store("doors", *turned)


def _finds_the_map_changed(play: Play) -> bool:
    """A fresh look at remembered ground is news only if it shows a change."""
    before = play.views_before
    if before is None or before.encounter.fog.outdated in (b"", play.encounter.fog.outdated):
        return False
    is_rebuilt = _is_rebuilt(before.encounter, play.encounter)
    return not is_rebuilt and _landmarks(before.table) != _landmarks(play.views.table)


def _is_rebuilt(before: Encounter, now: Encounter) -> bool:
    return before.ground is not now.ground or before.doors.keys() != now.doors.keys()


def _landmarks(table: Known) -> tuple[object, ...]:
    ground = table.ground
    thin = [set(map(tuple, each.tolist())) for each in (ground.walls, ground.windows)]
    return ground.packed_cells, thin, {door.id for door in table.doors}


def _remember_the_old_map(play: Play) -> None:
    """What a DM changes out of the party's sight stays as it was for them, until they see it."""
    before, now = play.views_before, play.encounter
    if before is None or before.encounter.header != now.header or before.table.explored is None:
        return
    if not _is_rebuilt(before.encounter, now):
        return
    old, sighting = before.table, play.views.outlook.sighting
    assert sighting is not None
    if outdated := fog.pack(before.table.explored & ~sighting.in_sight):
        play.change(fog=replace(now.fog, outdated=outdated), memory=Memory(old.ground, old.doors))


def _tell_of_sightings(play: Play) -> None:
    before, encounter = play.views_before, play.encounter
    if before is None or before.encounter.header.id != encounter.header.id:
        return
    if not before.encounter.header.shown:
        return
    was, now = before.in_public.creatures, play.views.table.tokens
    come = [t for key, t in now.items() if key not in was and key in before.encounter.tokens]
    gone = [t for key, t in was.items() if key not in now and key in encounter.tokens]
    if come:
        play.revealed = True
        names = listed(f"{titled(token)} at {token.at}" for token in come)
        play.tell(f"Now in sight: {names}.", *come, shows_map=True)
    told = {key for event in play.events if not event.secret for key in event.tokens}
    for token in now.values():
        has_moved = was.get(token.id, token).position != token.position
        if has_moved and told.isdisjoint((token.id, token.mount)):  # partly out of sight
            play.tell(f"{token.name} is now at {token.at}.", token, shows_map=True)
    if gone:
        # Not through `tell`, which would keep it from the table as it is about the unseen.
        text = f"No longer in sight: {listed(token.name for token in gone)}."
        play.events.append(Note(text=text, tokens=tuple(t.id for t in gone), shows_map=True))
