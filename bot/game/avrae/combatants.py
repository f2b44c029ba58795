"""Linking Avrae's combatants to tokens, and applying what has changed about each of them."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.game.avrae.conditions import release_those_held_by, update_conditions
from bot.game.avrae.placing import add_token, update_place
from bot.game.avrae.roster import Combatant, Roster, members_of, tokens_of
from bot.game.errors import RefusedError
from bot.game.parsing.tokens import exactly
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.avrae import AvraeEntry, AvraeSlot
from bot.game.state.encounter import Token
from bot.game.turns.order import in_order
from bot.rules.model.creature import PARTY

# The id of a token, and the line of the summary that gives its turn.
Seat = tuple[int, Combatant]


def link(play: Play, combatants: Sequence[Combatant]) -> list[AvraeEntry]:
    """Return the stored entry of each combatant, after finding or adding any missing token.

    A token that was removed here comes back only by a DM's own sync.
    """
    tracker, tokens = play.encounter.avrae, play.encounter.tokens
    entries = {entry.name: entry for entry in tracker.entries}
    loose = [c for c in combatants if c.name not in entries or entries[c.name].token not in tokens]
    if loose:
        # A token whose combatant has left Avrae's list may be back under another name.
        taken = {e.token for e in tracker.entries if not e.left}
        taken |= {entries[each.name].token for each in combatants if each.name in entries}
        free = [token for token in tokens.values() if token.id not in taken]
        wanted = [each for each in loose if _needs_a_token(play, each, entries.get(each.name))]
        found = {wanted[index].name: token for index, token in tokens_of(wanted, free).items()}
        for combatant in loose:
            if combatant not in wanted and combatant.down != "dead":
                spare = [token for token in free if token not in found.values()]
                found |= _placed_again(entries[combatant.name], spare)
        for name, token in found.items():
            entries = {n: e for n, e in entries.items() if e.token != token.id}
            entries[name] = AvraeEntry(name=name, token=token.id)
        # Those with a location go first, so that no other new token takes their square.
        for combatant in sorted(wanted, key=lambda each: each.at is None):
            if combatant.name not in found:
                entries[combatant.name] = _with_new_token(play, combatant)
        play.update(avrae=replace(tracker, entries=tuple(entries.values())))
    return [entries.get(each.name, AvraeEntry(name=each.name)) for each in combatants]


def _needs_a_token(play: Play, combatant: Combatant, known: AvraeEntry | None) -> bool:
    """Whether to give a combatant any token that is likely its own, or else a new one."""
    if known is None:
        return True
    if not play.is_dm or combatant.down == "dead":
        return False
    # Under another score it belongs to a new combat, which only uses the name again.
    is_on_another_map = known.left_behind == combatant.initiative
    if is_on_another_map:
        play.tell_dm(f"{combatant.name} was left on another map. /place it to bring it here.")
    return not is_on_another_map


def _placed_again(entry: AvraeEntry, tokens: Sequence[Token]) -> dict[str, Token]:
    """Match a combatant whose token is gone only to a newer token with its very name or label."""
    newer = exactly((t for t in tokens if t.id > entry.token and not t.has("dead")), entry.name)
    return {entry.name: newer[0]} if newer else {}


def _with_new_token(play: Play, combatant: Combatant) -> AvraeEntry:
    try:
        token = add_token(play, combatant)
    except RefusedError as refusal:
        if play.is_dm:
            raise
        play.tell_dm(f"{combatant.name} is left off the map. {refusal}")
        return AvraeEntry(name=combatant.name)
    at, size, height = combatant.at, combatant.size, combatant.height
    return AvraeEntry(name=combatant.name, token=token.id, at=at, size=size, height=height)


def update_combatants(play: Play, roster: Roster) -> list[Seat]:
    """Apply what is new in the summary, but for the turn. Return the tokens in Avrae's order."""
    _note_departures(play, roster)
    before = link(play, roster.combatants)
    lists_effects = roster.lists_effects and not _has_lost_its_extras(roster, before)
    after = [
        _as_read(play, combatant, entry, lists_effects)
        for combatant, entry in zip(roster.combatants, before, strict=True)
    ]
    on_the_map = [
        (was, now)
        for was, now in zip(before, after, strict=True)
        if now.token in play.encounter.tokens
    ]
    for was, now in on_the_map:
        update_place(play, play.token(now.token), was, now)
    # Everyone is in place first, since a grapple needs reach.
    entries = {entry.name: entry for entry in (*play.encounter.avrae.entries, *after)}
    by_name = {name.casefold(): entry.token for name, entry in entries.items()}
    for was, now in on_the_map:
        update_conditions(play, play.token(now.token), was, now, by_name)
    for was, now in on_the_map:
        if now.down and not was.down:
            release_those_held_by(play, now.name, after)
    seats = _seats(play, roster, after)
    lines = sorted((*roster.combatants, *roster.folded), key=lambda each: each.line)
    slots: dict[str, tuple[int, ...]] = {line.turn_name: () for line in lines}
    for key, line in seats:
        slots[line.turn_name] += (key,)
    order = tuple(AvraeSlot(name, keys) for name, keys in slots.items())
    play.update(avrae=replace(play.encounter.avrae, entries=tuple(entries.values()), order=order))
    return seats


def update_health(play: Play, combatants: Sequence[Combatant]) -> None:
    """Apply the health and deaths that a turn message tells of, and the summary does not."""
    entries = {entry.name: entry for entry in play.encounter.avrae.entries}
    for combatant in combatants:
        if was := entries.get(combatant.name):
            now = entries[was.name] = _as_read(play, combatant, was, lists_effects=False)
            if now.token in play.encounter.tokens:
                update_conditions(play, play.token(now.token), was, now, {})
    play.update(avrae=replace(play.encounter.avrae, entries=tuple(entries.values())))


def _note_departures(play: Play, roster: Roster) -> None:
    """Mark those whom Avrae no longer lists. Forget the dead, whose names it will use again."""
    tracker, folded = play.encounter.avrae, {group.name for group in roster.folded}
    names = {combatant.name for combatant in roster.combatants}
    names |= {entry.name for entry in tracker.entries if entry.group in folded}
    entries = tuple(
        replace(entry, left=entry.name not in names)
        for entry in tracker.entries
        if entry.name in names or is_in_play(play, entry)
    )
    play.update(avrae=replace(tracker, entries=entries))


def is_in_play(play: Play, entry: AvraeEntry) -> bool:
    """Say whether the combatant's token is on the map, and is not a monster that died in Avrae."""
    token = play.encounter.tokens.get(entry.token)
    return token is not None and (entry.down != "dead" or token.owner is not None)


def _has_lost_its_extras(roster: Roster, before: Sequence[AvraeEntry]) -> bool:
    """An Armor Class does not wear off. If it has gone with all else, the list grew too long."""
    return not roster.has_extras and any(entry.shows_armor_class for entry in before)


def _as_read(play: Play, combatant: Combatant, was: AvraeEntry, lists_effects: bool) -> AvraeEntry:
    now = replace(was, down=combatant.down, health=combatant.health, group=combatant.group)
    token = play.encounter.tokens.get(was.token)
    if now.down == "unconscious" and token and token.side != PARTY and token.owner is None:
        now = replace(now, down="dead", health="dead")  # a monster whose hit points are shown
    if not lists_effects:
        return now
    return replace(
        now,
        at=combatant.at or was.at,
        size=combatant.size or was.size,
        height=combatant.height,
        effects=combatant.effects,
        shows_armor_class=combatant.shows_armor_class,
    )


def _seats(play: Play, roster: Roster, entries: Sequence[AvraeEntry]) -> list[Seat]:
    tokens = play.encounter.tokens
    pairs = zip(entries, roster.combatants, strict=True)
    seats = [(entry.token, line) for entry, line in pairs if entry.token in tokens]
    for group in roster.folded:
        seated = {key for key, _ in seats}
        rest = [token for token in tokens.values() if token.id not in seated]
        known = [
            key for s in play.encounter.avrae.order if s.name == group.name for key in s.tokens
        ]
        members = {token.id for token in members_of(group, rest)}.union(known)
        seats += [(token.id, group) for token in rest if token.id in members]
        if play.is_dm:
            play.tell_dm(f"Avrae does not list who is in {group.name}.")
    return sorted(seats, key=lambda seat: (-seat[1].initiative, seat[1].line))


def update_initiative(play: Play, seats: list[Seat], *, tell_anyway: bool = False) -> None:
    """Give the tokens Avrae's scores and tie order, and tell the order if it has changed."""
    told = "" if tell_anyway else _order_line(play, seats)
    for rank, (key, line) in enumerate(seats, -len(seats)):
        play.update_token(key, initiative=line.initiative, tie_rank=rank)
    if (text := _order_line(play, seats)) != told:
        play.tell(text, *in_order(play.views.players))


def _order_line(play: Play, seats: list[Seat]) -> str:
    """Describe the turn order of the tokens that the players see."""
    seated, order = dict(seats), in_order(play.views.players)
    scores = [f"{t.name} {t.initiative or 0:g}" for t in order if t.id in seated]
    line = f"The order, from Avrae: {listed(scores, most=30) or 'nobody yet'}."
    if others := [token.name for token in order if token.id not in seated]:
        line += f" Not in Avrae, and still in the fight: {listed(others, most=10)}."
    return line
