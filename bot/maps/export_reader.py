"""Reading an export back. The fixed fields win over the rest, so an edit by hand takes effect."""

import zlib
from typing import Any

import msgspec
import numpy as np
from msgspec import Raw, Struct
from msgspec.structs import replace

from bot.game import limits
from bot.game.errors import RefusedError
from bot.game.phrases import listed, quoted
from bot.game.state.encounter import Encounter, Token
from bot.maps.document import Document, damaged, typed, unbase64, untyped
from bot.maps.export import FORMAT, LISTS, WOUNDED
from bot.maps.imported import Imported, summarise
from bot.maps.plain import check_size, check_token_count, left_out, open_floor
from bot.maps.segments import walls_within
from bot.maps.unknown_fields import notes_on_unknown_fields
from bot.maps.validation import validated
from bot.maps.validation.bounds import KIND
from bot.rules.grid.ground import CELL, Ground, Terrain
from bot.rules.grid.square import parse_square
from bot.rules.srd.conditions import key_of

JsonObject = dict[str, Any]


class _Version(Struct):
    format: int


class _Fixed(Struct):
    width: int
    height: int
    round: int = 1
    tokens: list[JsonObject] = []
    ground: Ground | None = None
    pictures: dict[str, Raw] = {}


class _FixedToken(Struct):
    name: str
    at: str
    id: int | None = None
    conditions: list[str] = []
    condition_details: list[JsonObject] = []
    traits: list[str] = []
    movement_spent: float = 0
    turn: JsonObject = {}


def read_export(document: Document) -> Imported:
    if (version := typed(document, _Version, KIND).format) != FORMAT:
        raise RefusedError(
            f"That export is in format {version}, and this bot reads format {FORMAT}. "
            "Ask the bot's owner to update it."
        )
    fixed = typed(document, _Fixed, KIND)
    if len(fixed.tokens) > limits.TOKENS_STORED:
        raise RefusedError(
            f"That export has {len(fixed.tokens):,} tokens; the limit is {limits.TOKENS_STORED}, "
            f"or {limits.TOKENS} if any was added by hand. Remove some of them."
        )
    ids = {entry["id"] for entry in fixed.tokens if isinstance(entry.get("id"), int)}
    if len(ids) != len(fixed.tokens):  # the bot itself gives every token an id of its own
        check_token_count(len(fixed.tokens))
    ground = _ground(fixed)
    rest = set(Encounter.__struct_fields__) - {"ground", "tokens", "kept_maps"}
    parts = {name: untyped(raw, KIND) for name, raw in document.items() if name in rest}
    parts = {name: part for name, part in parts.items() if part is not None}
    parts["tokens"] = _tokens(fixed.tokens, ground)
    for name in LISTS:
        parts[name] = _by_id(name, parts.get(name, []))
    if fixed.ground and (fixed.ground.width, fixed.ground.height) != (ground.width, ground.height):
        parts.pop("fog", None)
        parts.pop("memory", None)
    encounter = _converted({"header": {}, **parts, "ground": ground}, Encounter, "")
    encounter = replace(
        encounter,
        header=replace(encounter.header, id=0, dms=(), shown=False, ended=False, loaded_as=""),
        turns=replace(encounter.turns, round=fixed.round),
    )
    encounter, pictures, missing = _with_pictures(validated(encounter), fixed.pictures)
    notes = left_out(missing, "picture", "that the file does not hold")
    whole = {n: None if n == "pictures" else untyped(raw, KIND) for n, raw in document.items()}
    notes += notes_on_unknown_fields(whole) + _notes_on_stuck_tokens(encounter)
    return Imported(encounter, pictures, summarise("Fivefoot export", encounter), notes)


def _notes_on_stuck_tokens(encounter: Encounter) -> list[str]:
    if stuck := [t.name for t in encounter.tokens.values() if _is_stuck(t, encounter.ground)]:
        return [f"In rock or over the edge: {listed(stuck, most=6)}. /fix moves a token."]
    return []


def _is_stuck(token: Token, ground: Ground) -> bool:
    x, y = token.at
    cell, squeezed = ground.cells[y, x], token.size.width - 1
    in_rock = cell["kinds"] & Terrain.WALL.value or token.elevation < cell["height"]
    over_edge = x + squeezed > ground.width or y + squeezed > ground.height
    return over_edge or bool(in_rock and not token.speeds.burrow)


def _converted(value: object, kind: type[Any], where: str) -> Any:
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise damaged(KIND, f"{where}{error}") from None


def _by_id(name: str, entries: object) -> dict[int, JsonObject]:
    parts: list[JsonObject] = _converted(entries, list[JsonObject], f"in {name}: ")
    ids: list[int] = _converted([e.get("id") for e in parts], list[int], f"an id in {name}: ")
    if len(set(ids)) < len(ids):
        raise damaged(KIND, f"two of its {name} have the same id")
    return dict(sorted(zip(ids, parts, strict=True)))


def _ground(fixed: _Fixed) -> Ground:
    """The stored ground, cut or extended to the stated width and height."""
    if max(abs(fixed.width), abs(fixed.height)) > 1 << 62:
        raise damaged(KIND, "its size is absurd")
    cells, stored = open_floor(fixed.width, fixed.height), fixed.ground
    if stored is None:
        return Ground.of(cells)
    check_size(*(min(max(side, 0), 1 << 62) for side in (stored.width, stored.height)))
    length = stored.width * stored.height * CELL.itemsize
    try:
        packed = zlib.decompressobj().decompress(stored.packed_cells, length + 1)
    except zlib.error:
        packed = b""
    if len(packed) != length or len(stored.packed_walls) % 16 or len(stored.packed_windows) % 16:
        raise damaged(KIND, "its ground cannot be unpacked")
    stored = replace(stored, packed_cells=packed)
    if (stored.width, stored.height) == (fixed.width, fixed.height):
        return stored
    rows, columns = min(stored.height, fixed.height), min(stored.width, fixed.width)
    cells[:rows, :columns] = stored.cells[:rows, :columns]
    with np.errstate(invalid="ignore"):
        thin = (stored.walls, stored.windows)
    return Ground.of(cells, *(walls_within(walls, fixed.width, fixed.height) for walls in thin))


def _tokens(entries: list[JsonObject], ground: Ground) -> list[JsonObject]:
    """Convert the token entries. One that was added by hand, or shares an id, gets a new id."""
    entries = [{key: value for key, value in e.items() if value is not None} for e in entries]
    parsed: list[_FixedToken] = _converted(entries, list[_FixedToken], "in tokens: ")
    highest, used, tokens = max((token.id or 0 for token in parsed), default=0), set(), []
    for entry, fixed in zip(entries, parsed, strict=True):
        token = _token(entry, fixed, ground)
        if fixed.id is None or fixed.id in used:
            highest += 1
            token |= {"id": highest, "label": "", "introduced": False, "trail": None}
        _converted(token, Token, f"in {quoted(fixed.name)}: ")  # so that a refusal names it
        used.add(fixed.id)
        tokens.append(token)
    return tokens


def _token(entry: JsonObject, fixed: _FixedToken, ground: Ground) -> JsonObject:
    at = parse_square(fixed.at)
    if at is None or not ground.holds(at):
        raise damaged(
            KIND,
            f"{quoted(fixed.name)} is at {quoted(fixed.at)}, "
            f"which is no square of its {ground.width}×{ground.height} map",
        )
    names = list(dict.fromkeys(map(key_of, fixed.conditions[:200])))
    detailed = [held for held in fixed.condition_details if held.get("name") in names]
    plain = [name for name in names if all(held["name"] != name for held in detailed)]
    if entry.get("health") in WOUNDED:  # it is listed with the conditions, but is not one
        plain = [name for name in plain if name != entry["health"]]
    floor = int(ground.cells["height"][at.y, at.x])
    turn = fixed.turn | {"spent": fixed.movement_spent}
    words = {key: str(entry[key]).strip().lower() for key in ("size", "side") if entry.get(key)}
    return {
        "elevation": floor,
        "side": "enemies",
        **entry,
        **words,
        "at": at,
        "conditions": detailed + [{"name": n, "level": int(n == "exhaustion")} for n in plain],
        "traits": [key_of(trait) for trait in fixed.traits],
        "turn": {key: value for key, value in turn.items() if value},
    }


def _with_pictures(
    encounter: Encounter, held: dict[str, Raw]
) -> tuple[Encounter, dict[str, bytes], int]:
    """Load the export's pictures, and count those missing. Oversized ones are encoded again."""
    if not encounter.pictures:
        return encounter, {}, 0
    from bot.maps.artwork import admitted_artwork, admitted_token_art

    missing = len(encounter.pictures - held.keys())
    artwork, pictures = encounter.header.artwork, {}
    if artwork and artwork.digest in held:
        artwork, data = admitted_artwork(artwork, unbase64(held[artwork.digest]))
        pictures[artwork.digest] = data
    else:
        artwork = None
    renamed: dict[str | None, str] = {}
    for art in {token.art for token in encounter.tokens.values()}:
        if art is not None and art in held:
            renamed[art], data = admitted_token_art(art, unbase64(held[art]))
            pictures[renamed[art]] = data
    tokens = {key: replace(t, art=renamed.get(t.art)) for key, t in encounter.tokens.items()}
    header = replace(encounter.header, artwork=artwork)
    return replace(encounter, header=header, tokens=tokens), pictures, missing
