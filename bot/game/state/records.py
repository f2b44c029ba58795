"""An encounter as many small records, so that a change stores only what it touched.

The keys follow the fields of Encounter: `turns` is a whole field, `tokens/7` one value of a
dictionary, and `ground/packed_cells/3` one chunk of the bytes of the ground or the fog.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, get_args, get_origin

from msgspec import Struct, msgpack, structs

from bot.game.state.encounter import Encounter

Records = Mapping[str, bytes | None]  # None: there is no such record

_CHUNK_BYTES = {"ground": 4096, "fog": 512}
_FIELDS = {field.name: field.type for field in structs.fields(Encounter)}
_KEYED = {name: get_args(kind)[1] for name, kind in _FIELDS.items() if get_origin(kind) is dict}
_CHUNKED = {
    name: [field.name for field in structs.fields(_FIELDS[name]) if field.type is bytes]
    for name in _CHUNK_BYTES
}
_DECODERS = {name: msgpack.Decoder(kind) for name, kind in (_FIELDS | _KEYED).items()}


class Change(Struct, frozen=True, array_like=True):
    key: str
    before: bytes | None
    after: bytes | None


def diff(before: Encounter | None, after: Encounter | None) -> list[Change]:
    """Return the records that differ, without comparing fields that are the same object."""
    changes: list[Change] = []
    for name in _FIELDS:
        old, new = getattr(before, name, None), getattr(after, name, None)
        if old is not new:
            changes += (
                Change(key, _encode(was), _encode(now))
                for key, was, now in _pairs(name, old, new)
                if was != now
            )
    return changes


def patched(state: Encounter | None, records: Records) -> Encounter | None:
    """Return `state` with these records written or deleted. Other objects are reused."""
    if "header" in records and records["header"] is None:
        return None
    by_field: dict[str, dict[str, Any]] = defaultdict(dict)
    for key, data in records.items():
        name, _, rest = key.partition("/")
        by_field[name][rest] = _decode(key, data)
    fields: dict[str, Any] = {
        name: _patched_field(name, getattr(state, name, None), values)
        for name, values in by_field.items()
    }
    if not fields:
        return state
    return Encounter(**fields) if state is None else structs.replace(state, **fields)


def replayed(state: Encounter | None, changes: Iterable[Change]) -> Encounter | None:
    """Apply changes to a state that may have changed since, keeping the later changes.

    Records are merged field by field, so that a secret change to one field is neither lost nor
    revealed by holding back the other fields. A deletion always applies.
    """
    records = {}
    for change in changes:
        current = _value(state, change.key)
        expected = _decode(change.key, change.before)
        if current == expected or change.after is None:
            records[change.key] = change.after
        elif isinstance(current, Struct) and expected is not None:
            wanted = _decode(change.key, change.after)
            fields = {
                name: getattr(wanted, name)
                for name in current.__struct_fields__
                if getattr(current, name) == getattr(expected, name)
            }
            records[change.key] = _encode(structs.replace(current, **fields))
    return patched(state, records)


def pack_whole(encounter: Encounter) -> bytes:
    return zlib.compress(msgpack.encode(encounter), 1)


def unpack_whole(data: bytes) -> Encounter:
    return msgpack.decode(zlib.decompress(data), type=Encounter)


def _pairs(name: str, old: Any, new: Any) -> Iterator[tuple[str, Any, Any]]:
    """The key, old value and new value of each record of a field that may have changed."""
    if name in _KEYED:
        old, new = old or {}, new or {}
        for key, value in new.items():
            if old.get(key) is not value:
                yield f"{name}/{key}", old.get(key), value
        for key in old.keys() - new.keys():
            yield f"{name}/{key}", old[key], None
        return
    yield name, _without_chunks(name, old), _without_chunks(name, new)
    for part in _CHUNKED.get(name, ()):
        was, now = getattr(old, part, b""), getattr(new, part, b"")
        if was != now:
            for index in range(_chunk_count(name, max(len(was), len(now)))):
                yield f"{name}/{part}/{index}", _chunk(name, was, index), _chunk(name, now, index)


def _value(state: Encounter | None, key: str) -> object:
    name, *rest = key.split("/")
    field = getattr(state, name, None)
    if field is None or not rest:
        return _without_chunks(name, field)
    if name in _KEYED:
        return field.get(int(rest[0]))
    return _chunk(name, getattr(field, rest[0]), int(rest[1]))


def _patched_field(name: str, old: Any, values: dict[str, Any]) -> object:
    if name in _KEYED:
        merged = (old or {}) | {int(key): value for key, value in values.items()}
        return {key: merged[key] for key in sorted(merged) if merged[key] is not None}
    if name not in _CHUNKED:
        return values[""]
    parts = {}
    for part in _CHUNKED[name]:
        data = getattr(old, part, b"")
        new = {int(k.split("/")[1]): v for k, v in values.items() if k.startswith(f"{part}/")}
        if new:
            chunks = {i: _chunk(name, data, i) for i in range(_chunk_count(name, len(data)))} | new
            data = b"".join(chunks[index] or b"" for index in sorted(chunks))
        parts[part] = data
    # A channel stored before a field existed has no record for it, only its default.
    return structs.replace(values.get("") or old or _FIELDS[name](), **parts)


def _without_chunks(name: str, value: Struct | None) -> Struct | None:
    if value is None or name not in _CHUNKED:
        return value
    return structs.replace(value, **dict.fromkeys(_CHUNKED[name], b""))


def _chunk_count(name: str, length: int) -> int:
    return -(-length // _CHUNK_BYTES[name])


def _chunk(name: str, data: bytes, index: int) -> bytes | None:
    size = _CHUNK_BYTES[name]
    return data[index * size : (index + 1) * size] or None


def _encode(value: object) -> bytes | None:
    if value is None:
        return None
    return zlib.compress(value, 1) if isinstance(value, bytes) else msgpack.encode(value)


def _decode(key: str, data: bytes | None) -> object:
    if data is None:
        return None
    name, *rest = key.split("/")
    return zlib.decompress(data) if rest and name in _CHUNKED else _DECODERS[name].decode(data)
