"""JSON from outside: checked for size and depth before anything is built from it."""

import binascii
import codecs
import re
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import Raw

from bot.game import limits
from bot.game.errors import RefusedError
from bot.maps.decoding import decode_text, encoding_of

T = TypeVar("T")
# Only the top level is parsed at first, so that a 50 MB picture is never copied as text.
Document = dict[str, Raw]

_PICTURE_FIELDS = ("image", "pictures", "thumb")
_PREAMBLE = rb"(?:\s++|```[a-z]*+|//[^\n]*+|/\*(?s:.){0,5000}?\*/){0,200}+"
_OPENING = re.compile(_PREAMBLE + rb"(?=\{|\[\s*[\[\]{\"\d])")
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"')
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_PLACE = re.compile(r"\(byte (\d+)\)")
_NULL = Raw(b"null")
_MOST_DOCUMENTS = 5000
_STRAY_COMMAS = 5  # deleting a list's last line by hand leaves one behind
_TOO_DEEP = f"That file is nested more than {limits.JSON_DEPTH} deep, which no map is."


def read_documents(data: bytes, any_size: bool = False) -> list[Document] | None:
    """Parse one JSON object, a list of them, or one per line. Return None if it is not JSON."""
    data = data.removeprefix(codecs.BOM_UTF8)
    if encoding_of(data) not in ("ascii", "utf-8"):  # a large file is not copied without need
        data = decode_text(data).encode()
    opening = _OPENING.match(data)
    if opening is None:
        return None
    end = len(data) - len(data[-200:]) + len(data[-200:].rstrip(b"`\0\x1a \t\r\n"))
    body = memoryview(data)[opening.end() : end]
    artwork = 0 if any_size or len(body) <= limits.JSON_BYTES else _artwork_length(data)
    if not any_size and len(body) - artwork > limits.JSON_BYTES:
        raise RefusedError(
            f"That file has over {limits.JSON_BYTES // limits.MIB} MiB of JSON beside its artwork, "
            "which is the limit. “fivefoot convert” makes a smaller file of it."
        )
    documents = _parse(body)
    check_document_count(len(documents))
    for document in documents:
        _check_depth(document)
    return documents


def check_document_count(count: int) -> None:
    if count > _MOST_DOCUMENTS:
        raise RefusedError(
            f"That file lists {count:,} things, and a pack of maps may have "
            f"{_MOST_DOCUMENTS:,}. Export the one map by itself."
        )


def typed(document: Document, kind: type[T], what: str) -> T:
    """Decode the fields that `kind` declares. A number in quotes, or 3.0 for 3, is accepted."""
    names = {field.encode_name for field in msgspec.structs.fields(kind)}  # type: ignore[arg-type]
    wanted = msgspec.json.encode({name: raw for name, raw in document.items() if name in names})
    try:
        return msgspec.json.decode(wanted, type=kind, strict=False)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise damaged(what, error) from None


def readable_field(document: Document, name: str, kind: type[T]) -> T | None:
    """Decode a field that a map can do without. Return None if it is missing or unreadable."""
    return _decoded_or_none(document[name], kind) if name in document else None


def readable_items(document: Document, name: str, kind: type[T]) -> tuple[list[T], int]:
    """Decode the items of a list that a map can do without, and count those that are unreadable."""
    raws = [raw for raw in readable_field(document, name, list[Raw]) or () if raw != _NULL]
    items = [item for raw in raws if (item := _decoded_or_none(raw, kind)) is not None]
    return items, len(raws) - len(items)


def _decoded_or_none(raw: Raw, kind: type[T]) -> T | None:
    try:
        return msgspec.json.decode(raw, type=kind, strict=False)
    except (msgspec.DecodeError, UnicodeError):
        return None


def untyped(raw: Raw, what: str) -> Any:
    try:
        return msgspec.json.decode(raw)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise damaged(what, error) from None


def damaged(what: str, cause: object) -> RefusedError:
    reason = str(cause).replace("`", "").replace("$.", "").replace(" - at", " at")[:200]
    return RefusedError(f"That {what} is damaged: {reason}. Fix it, or export it again.")


def unbase64(raw: Raw | None) -> bytes:
    """Decode a JSON string of base64, bare or in a data URL. Return no bytes for anything else."""
    text = memoryview(raw or b"")
    if bytes(text[:1]) != b'"':
        return b""
    with suppress(msgspec.DecodeError):  # twice as fast, but takes only the standard form
        return msgspec.json.decode(text, type=bytes)
    if re.search(rb"\\[^/]", text):
        text = memoryview(str(untyped(Raw(text), "picture")).encode())
    prefix = re.match(rb'"?data:[^,]{0,100},', text)
    try:
        return binascii.a2b_base64(b"".join((text[prefix.end() if prefix else 0 :], b"==")))
    except binascii.Error:
        return b""


def _artwork_length(data: bytes) -> int:
    names = b"|".join(name.encode() for name in _PICTURE_FIELDS)
    fields = re.finditer(rb'"(?:%b)"\s*:\s*(?:"[^"]*+|\{[^}]*+)' % names, data, re.IGNORECASE)
    return sum(field.end() - field.start() for field in fields)


def _parse(body: memoryview) -> list[Document]:
    try:
        return _decode(body, _STRAY_COMMAS)
    except RecursionError:
        raise RefusedError(_TOO_DEEP) from None
    except msgspec.ValidationError:
        if _depth(body[: limits.MIB]) > limits.JSON_DEPTH:
            raise RefusedError(_TOO_DEEP) from None
        return []
    except (msgspec.DecodeError, UnicodeError) as error:
        raise RefusedError(_why_malformed(body, str(error))) from None


def _decode(body: memoryview, commas_forgiven: int) -> list[Document]:
    try:
        parsed = msgspec.json.decode(body, type=Document | list[Document])
    except msgspec.DecodeError as error:
        if "trailing characters" in str(error):
            return msgspec.json.Decoder(Document).decode_lines(body)
        place = _PLACE.search(str(error))
        if not (place and "trailing comma" in str(error) and commas_forgiven):
            raise
        repaired = body.obj if isinstance(body.obj, bytearray) else bytearray(body)
        repaired[repaired.rindex(b",", 0, int(place[1]))] = ord(" ")
        return _decode(memoryview(repaired), commas_forgiven - 1)
    return parsed if isinstance(parsed, list) else [parsed]


def _why_malformed(body: memoryview, error: str) -> str:
    if _depth(body[:10_000]) > limits.JSON_DEPTH:
        return _TOO_DEEP
    place = _PLACE.search(error)
    if place is None or "truncated" in error:
        return "That file is truncated: its JSON stops part way. Export or download it again."
    at = int(place[1])
    line = bytes(body[:at]).count(b"\n") + 1
    if found := re.search(rb"NaN|Infinity", body[max(0, at - 3) : at + 10]):
        return (
            f"That file has {bytes(found[0]).decode()} on line {line}, where a number belongs. "
            "Fix it, or export it again."
        )
    cause = error[: place.start()].removeprefix("JSON is malformed:").strip()
    return f"That file's JSON is damaged on line {line}: {cause}. Fix it, or export it again."


def _check_depth(document: Document) -> None:
    for raw in document.values():
        text = memoryview(raw)
        if (
            len(text) > limits.JSON_DEPTH
            and text[0] != ord('"')
            and _depth(text) >= limits.JSON_DEPTH
        ):
            raise RefusedError(_TOO_DEEP)


def _depth(text: memoryview) -> int:
    brackets = np.frombuffer(_STRING.sub(b"", text).translate(None, _NOT_BRACKETS), np.uint8)
    steps = np.where((brackets == ord("[")) | (brackets == ord("{")), np.int8(1), np.int8(-1))
    return int(steps.cumsum(dtype=np.int32).max(initial=0))
