"""Taking the party to another map, while the channel keeps the one that they leave."""

import itertools

from msgspec import Struct
from msgspec.structs import replace

from bot.game import lifecycle, limits
from bot.game.avrae.next_map import carry_combat
from bot.game.effects.hazards import note_secrets_met
from bot.game.effects.labels import close_gaps
from bot.game.effects.traps import note_traps_under
from bot.game.errors import RefusedError
from bot.game.parsing.squares import find_square
from bot.game.phrases import listed, quoted
from bot.game.play import Play
from bot.game.state.dangling_references import without_dangling_references
from bot.game.state.encounter import Encounter, KeptMap, Token, Turns
from bot.game.state.records import pack_whole
from bot.rules.grid.square import Square
from bot.rules.model.creature import PARTY, TurnState
from bot.rules.movement.free_space import nearest_free
from bot.rules.options import Edition


class Arrival(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Where the party comes onto the next map. It is stored in the `Confirm` button."""

    at: str
    rules: Edition | None = None  # given with the command, and so in place of the table's
    fog: bool | None = None
    kept: int | None = None  # the id of the kept map that they return to


def bring_party(play: Play, destination: Encounter, arrival: Arrival) -> list[str]:
    """Start `destination` with the running encounter's party, DMs, settings and turn mode.

    Returns what the DM should be told of the map that is left.
    """
    old = play.encounter
    party = _party(old)
    if not party:
        raise RefusedError("No player has a token here to bring along. Leave party out.")
    kept, notes = _keeping(old, party, arrival.kept)
    # A dungeon that was prepared under fog is not laid bare by coming from a map with none.
    foggy = (
        "on" in (old.settings.fog, destination.settings.fog) if arrival.fog is None else arrival.fog
    )
    settings = replace(
        old.settings, rules=arrival.rules or old.settings.rules, fog="on" if foggy else "off"
    )
    lifecycle.start(play, _ready_for(destination, party))
    started = play.encounter
    play.state = replace(
        started,
        header=replace(started.header, dms=old.header.dms),
        settings=settings,
        turns=Turns(mode=old.turns.mode),
        absences=old.absences,
        kept_maps=kept,
    )
    unused_id = play.new_id()
    new_ids = _set_down(play, old, party, find_square(play.view, arrival.at))
    carry_combat(play, old, destination, new_ids, unused_id)
    if destination.header.shown:
        close_gaps(play)
    return notes


def note_what_they_stand_on(play: Play) -> None:
    """Tell the DM of anything hidden on the squares where the party has arrived."""
    for token in _party(play.encounter):
        if token.mount is None:
            note_secrets_met(play, token, [token.position])
            note_traps_under(play, token)


def _party(encounter: Encounter) -> list[Token]:
    """The players' tokens and the party's, with their mounts and anyone else on those mounts."""
    tokens, dms = encounter.tokens.values(), encounter.header.dms
    ours = [t for t in tokens if t.side == PARTY or t.owner not in (None, *dms)]
    carriers = {token.mount or token.id for token in ours}
    return [token for token in tokens if (token.mount or token.id) in carriers]


def _keeping(
    old: Encounter, party: list[Token], returning_to: int | None
) -> tuple[dict[int, KeptMap], list[str]]:
    """The channel's kept maps once `old` is among them, and what to say of that."""
    kept = [each for each in old.kept_maps.values() if each.id != returning_to]
    stem, taken = (
        old.header.name or old.header.loaded_as or "Map",
        {each.name.casefold() for each in old.kept_maps.values()},
    )
    numbered = (f"{stem[: limits.NAME - 3]} {number}" for number in itertools.count(2))
    name = next(n for n in itertools.chain([stem], numbered) if n.casefold() not in taken)
    staying = {key: token for key, token in old.tokens.items() if token not in party}
    header = replace(
        old.header, name=old.header.name and name, loaded_as=old.header.loaded_as or name
    )
    left = without_dangling_references(replace(old, header=header, tokens=staying, kept_maps={}))
    kept.append(
        KeptMap(header.id, name, header.loaded_as, pack_whole(left), tuple(sorted(left.pictures)))
    )
    notes = [f"This map is kept as {quoted(name)}. To return, /encounter load it with party."]
    if dropped := kept[: -limits.KEPT_MAPS]:
        names = listed(quoted(each.name) for each in dropped)
        notes.append(
            f"A channel keeps {limits.KEPT_MAPS} maps, so {names}, left longest ago, is dropped."
        )
    return {each.id: each for each in kept[-limits.KEPT_MAPS :]}, notes


def _ready_for(destination: Encounter, party: list[Token]) -> Encounter:
    """The map with fresh turns, and no token that has a name or a label of the party's."""
    names, labels = {t.name.casefold() for t in party}, {t.label for t in party}
    tokens = {}
    for token in destination.tokens.values():
        is_namesake = token.name.casefold() in names
        if is_namesake and (token.owner is not None or token.side == PARTY):
            continue  # an earlier copy of that very character
        renamed = is_namesake or token.label in labels
        fresh = _at_rest(token)
        tokens[token.id] = replace(fresh, introduced=False, label="") if renamed else fresh
    if len(tokens) + len(party) > limits.TOKENS_STORED:
        raise RefusedError(
            f"A map holds {limits.TOKENS} tokens, and that one has no room for the party."
        )
    return without_dangling_references(
        replace(destination, tokens=tokens, rulings={}, attacks={}, queues={}, readied={})
    )


def _at_rest(token: Token) -> Token:
    return replace(token, turn=TurnState(), acted_in=0, reactions_spent=0, trail=None)


def _set_down(
    play: Play, old: Encounter, party: list[Token], square: Square
) -> dict[int | None, int]:
    """Put the party on and around the square, with the zones that follow them.

    Returns the new id of each of them, by its old one.
    """
    if play.views.everything.board.solid[square.y, square.x]:
        raise RefusedError(f"{square} is a wall on that map. Give party an open square.")
    ids: dict[int | None, int] = {token.id: play.new_id() for token in party}
    for token in sorted(party, key=lambda token: token.mount is not None):
        held = (c for c in token.conditions if c.name != "grappled" or c.source in ids)
        arriving = replace(
            _at_rest(token),
            id=ids[token.id],
            at=square,
            mount=ids.get(token.mount),
            alongside=ids.get(token.alongside),
            conditions=tuple(replace(c, source=ids.get(c.source)) for c in held),
            flying=token.flying and token.speeds.hover,
            loose=False,
        )
        at = play.token(arriving.mount).at if arriving.mount else _free_square(play, arriving)
        floor = play.views.everything.floor_under(arriving, at)
        play.save(replace(arriving, at=at, elevation=floor))
    for zone in old.zones.values():
        if zone.follows in ids:
            exempt = tuple(ids[key] for key in zone.exempt if key in ids)
            follows, caster = ids[zone.follows], ids.get(zone.caster)
            play.save(
                replace(zone, id=play.new_id(), follows=follows, caster=caster, exempt=exempt)
            )
    return ids


def _free_square(play: Play, token: Token) -> Square:
    """The nearest room for it. Hidden tokens are ignored, or the gap would give them away."""
    free = nearest_free(play.views.not_hidden, token, token.at, token.at)
    if not free:
        raise RefusedError(
            f"There is no room for {token.name} near {token.at}. Give party another square."
        )
    return free[0]
