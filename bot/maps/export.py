"""Writing the export: a whole encounter as one JSON file that Discord will carry."""

import zlib
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from bot.game import limits
from bot.game.state.encounter import Encounter, Token

FORMAT = 1
# The health words that are also listed among a token's conditions.
WOUNDED = ("injured", "bloodied", "critical")
# The encounter's dictionaries are keyed by id, and are written as plain lists.
LISTS = tuple(
    field.name for field in msgspec.structs.fields(Encounter) if field.default_factory is dict
)


def write_export(encounter: Encounter, pictures: Mapping[str, bytes]) -> bytes:
    """Return the export. To fit EXPORT_BYTES, drop past routes first, then shrink the artwork."""
    encounter = replace(encounter, kept_maps={})
    data = _encode(encounter, pictures)
    if len(data) > limits.EXPORT_BYTES:
        encounter = _without_routes(encounter)
        data = _encode(encounter, pictures)
    if len(data) > limits.EXPORT_BYTES:
        data = _encode(*_with_less_art(encounter, pictures, len(data) - limits.EXPORT_BYTES))
    return data


def _with_less_art(
    encounter: Encounter, pictures: Mapping[str, bytes], excess: int
) -> tuple[Encounter, Mapping[str, bytes]]:
    from bot.maps.artwork import reencoded  # Pillow is rarely needed here

    artwork = encounter.header.artwork
    if artwork is None or artwork.digest not in pictures:
        return encounter, pictures
    room = max(len(pictures[artwork.digest]) - excess, 50_000)
    artwork, data = reencoded(artwork, pictures[artwork.digest], room)
    header = replace(encounter.header, artwork=artwork)
    return replace(encounter, header=header), {**pictures, artwork.digest: data}


def _without_routes(encounter: Encounter) -> Encounter:
    tokens = {key: replace(token, trail=None) for key, token in encounter.tokens.items()}
    turns = replace(encounter.turns, past=())
    return replace(encounter, tokens=tokens, turns=turns, attacks={}, rulings={})


def _encode(encounter: Encounter, pictures: Mapping[str, bytes]) -> bytes:
    ground = encounter.ground
    document: dict[str, Any] = {
        "format": FORMAT,
        "round": encounter.turns.round,
        "width": ground.width,
        "height": ground.height,
        "tokens": [_token_entry(token) for token in encounter.tokens.values()],
    }
    rest = msgspec.structs.asdict(encounter)
    del rest["kept_maps"]
    rest["ground"] = replace(ground, packed_cells=zlib.compress(ground.packed_cells))
    for name, value in rest.items():
        document.setdefault(name, list(value.values()) if name in LISTS else value)
    document["pictures"] = {d: pictures[d] for d in sorted(encounter.pictures) if d in pictures}
    return _laid_out(document)


def _token_entry(token: Token) -> dict[str, Any]:
    conditions = [condition.name for condition in token.conditions]
    if token.health in WOUNDED:
        conditions.append(token.health)
    fixed = {
        "name": token.name,
        "at": str(token.at),
        "elevation": token.elevation,
        "conditions": list(dict.fromkeys(conditions)),
        "movement_spent": int(spent) if (spent := token.turn.spent) % 1 == 0 else spent,
        "size": token.size,
        "side": token.side,
        "hidden": token.hidden,
        "traits": token.traits,
    }
    rest = msgspec.to_builtins(token)
    if "conditions" in rest:
        rest["condition_details"] = rest["conditions"]
    return fixed | {name: value for name, value in rest.items() if name not in fixed}


def _laid_out(document: dict[str, Any]) -> bytes:
    """Write one field per line and one token per line, so the file can be edited by hand."""
    encode = msgspec.json.encode
    lines = []
    for name, value in document.items():
        text = encode(value)
        if name == "tokens" and value:
            text = b"[\n  " + b",\n  ".join(map(encode, value)) + b"\n ]"
        lines.append(b" " + encode(name) + b": " + text)
    return b"{\n" + b",\n".join(lines) + b"\n}\n"
