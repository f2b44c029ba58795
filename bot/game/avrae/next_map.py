"""Carrying Avrae's combat along when the party goes to another map."""

from collections.abc import Mapping

from msgspec.structs import replace

from bot.game.play import Play
from bot.game.state.avrae import AvraeEntry, AvraeSlot
from bot.game.state.encounter import Encounter
from bot.game.turns.kept_by_avrae import avrae_keeps_turns


def carry_combat(
    play: Play,
    old: Encounter,
    destination: Encounter,
    new_ids: Mapping[int | None, int],
    unused_id: int,
) -> None:
    """Keep the party's links to Avrae, and its turn. `new_ids` are the party's, by their old ids.

    Those who stay behind are linked to `unused_id`. It is higher than the id of every token that
    the new map came with, so none of those is taken for them.
    """
    tokens, is_same_combat = play.encounter.tokens, destination.avrae.summary == old.avrae.summary
    waiting = {e.name: e for e in destination.avrae.entries if e.token in tokens}
    entries: dict[str, AvraeEntry] = dict(waiting)
    moved: dict[int, int] = {}
    for entry in old.avrae.entries:
        if entry.token in new_ids:
            entries[entry.name] = replace(entry, token=new_ids[entry.token])
        elif entry.left:
            continue
        elif not (is_same_combat and entry.name in waiting):
            token = old.tokens.get(entry.token)
            score = token.initiative if token else entry.left_behind
            entries[entry.name] = replace(entry, token=unused_id, left_behind=score)
        moved[entry.token] = entries[entry.name].token

    def here(keys: tuple[int, ...]) -> tuple[int, ...]:
        found = (new_ids.get(key) or moved.get(key, 0) for key in keys)
        return tuple(key for key in found if key in tokens)

    order = tuple(AvraeSlot(slot.name, here(slot.tokens)) for slot in old.avrae.order)
    play.update(avrae=replace(old.avrae, entries=tuple(entries.values()), order=order))
    if avrae_keeps_turns(play):
        turns = replace(play.encounter.turns, round=old.turns.round, up=here(old.turns.up))
        play.update(turns=turns)
        for key, token in old.tokens.items():
            if key in new_ids:
                play.update_token(new_ids[key], acted_in=token.acted_in)
