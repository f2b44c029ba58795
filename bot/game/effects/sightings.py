"""What the party has come to see after an action: new ground, and tokens in and out of sight."""

from msgspec.structs import replace

from bot.game.describe import titled
from bot.game.effects.labels import introduce
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Encounter, Memory
from bot.game.visibility import fog
from bot.game.visibility.audience import AsBefore
from bot.game.visibility.known import Known


def update_fog(play: Play) -> None:
    introduce(play)
    if play.encounter.settings.fog == "off":
        return
    _remember_the_old_map(play)
    table, encounter = play.views.players, play.encounter
    assert table.in_sight is not None
    # What a DM looks at before showing the table is not yet explored.
    if encounter.header.shown:
        play.explore(table.in_sight)
    play.revealed |= _finds_the_map_changed(play)
    watched = [(encounter.doors[d.id], d.open) for d in table.doors if d.id in encounter.doors]
    if turned := [replace(door, seen_open=now) for door, now in watched if door.seen_open != now]:
        play.save(*turned)


def _finds_the_map_changed(play: Play) -> bool:
    """Whether the party has just seen that ground they remembered has changed."""
    before = play.views_before
    if before is None or before.encounter.fog.outdated in (b"", play.encounter.fog.outdated):
        return False
    is_rebuilt = _is_rebuilt(before.encounter, play.encounter)
    return not is_rebuilt and _landmarks(before.players) != _landmarks(play.views.players)


def _is_rebuilt(before: Encounter, now: Encounter) -> bool:
    return before.ground is not now.ground or before.doors.keys() != now.doors.keys()


def _landmarks(table: Known) -> tuple[object, ...]:
    ground = table.ground
    thin = [set(map(tuple, each.tolist())) for each in (ground.walls, ground.windows)]
    return ground.packed_cells, thin, {door.id for door in table.doors}


def _remember_the_old_map(play: Play) -> None:
    """Keep the old map as the party's memory of squares that a DM changed out of their sight."""
    before, now = play.views_before, play.encounter
    if before is None or before.encounter.header != now.header or before.players.explored is None:
        return
    if not _is_rebuilt(before.encounter, now):
        return
    old, sighting = before.players, play.views.visibility.sighting
    assert sighting is not None
    if outdated := fog.pack(before.players.explored & ~sighting.in_sight):
        play.update(fog=replace(now.fog, outdated=outdated), memory=Memory(old.ground, old.doors))


def tell_of_sightings(play: Play) -> None:
    before, encounter = play.views_before, play.encounter
    if before is None or before.encounter.header.id != encounter.header.id:
        return
    if not before.encounter.header.shown:
        return
    was, now = before.seen_on_true_map.creatures, play.views.players.tokens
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
        text = f"No longer in sight: {listed(token.name for token in gone)}."
        play.tell(text, *(AsBefore(token.id) for token in gone), shows_map=True)
