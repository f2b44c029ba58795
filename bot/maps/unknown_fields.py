"""Finding the fields of a hand-edited export that the bot would otherwise ignore in silence."""

import difflib
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from msgspec import inspect

from bot.game.phrases import listed, quoted
from bot.game.state.encounter import Encounter, Token
from bot.maps.export import LISTS
from bot.rules.model.creature import Condition

_Fields = Mapping[str, inspect.Type]
_MOST_NAMED = 8


def notes_on_unknown_fields(export: Mapping[str, Any]) -> list[str]:
    """Name each unknown field at any depth, with where it is and what may have been meant."""
    found = _in_object(export, _export_fields(), "")
    unique = {(name, where): known for name, where, known in found}
    if not unique:
        return []
    described = []
    for index, ((name, where), known) in enumerate(unique.items()):
        text = quoted(name) + (f" in {where}" if where else "")
        meant = difflib.get_close_matches(name[:50], known, 1, 0.75) if index < _MOST_NAMED else []
        described.append(f"{text} (did you mean {meant[0]}?)" if meant else text)
    in_a_token = any(where == "tokens" for _, where in unique)
    advice = " /token edit sets a token's statistics." if in_a_token else ""
    return [f"Left out, not understood: {listed(described, most=_MOST_NAMED)}.{advice}"]


@cache
def _export_fields() -> _Fields:
    """Return the encounter's fields, changed as `export.py` changes them in writing."""
    anything = inspect.AnyType()
    fields = _fields_of(inspect.type_info(Encounter))
    for name in LISTS:
        keyed = fields[name]
        assert isinstance(keyed, inspect.DictType)
        fields[name] = inspect.ListType(keyed.value_type)
    return fields | dict.fromkeys(["format", "round", "width", "height", "pictures"], anything)


def _fields_of(kind: inspect.Type) -> dict[str, inspect.Type]:
    assert isinstance(kind, inspect.StructType)
    fields = {field.encode_name: field.type for field in kind.fields}
    if kind.tag_field:
        fields[kind.tag_field] = inspect.AnyType()
    if kind.cls is Token:
        fields["movement_spent"] = inspect.AnyType()
        fields["condition_details"] = inspect.ListType(_condition_type())
    return fields


@cache
def _condition_type() -> inspect.Type:
    return inspect.type_info(Condition)


def _in_object(
    value: Mapping[str, Any], fields: _Fields, where: str
) -> Iterator[tuple[str, str, _Fields]]:
    for name, item in value.items():
        if name not in fields:
            yield name, where, fields
        elif isinstance(item, dict | list):
            yield from _in_value(item, fields[name], f"{where}.{name}" if where else name)


def _in_value(value: object, kind: inspect.Type, where: str) -> Iterator[tuple[str, str, _Fields]]:
    if isinstance(kind, inspect.UnionType):
        for member in kind.types:
            yield from _in_value(value, member, where)
    elif isinstance(kind, inspect.StructType) and isinstance(value, dict):
        yield from _in_object(value, _fields_of(kind), where)
    elif isinstance(kind, inspect.CollectionType) and isinstance(value, list):
        for item in value:
            yield from _in_value(item, kind.item_type, where)
