"""Any map file, recognised by its content, as an encounter."""

import re
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from bot.game import limits
from bot.game.errors import RefusedError
from bot.maps import donjon, foundry, otfbm, packs, uvtt, watabou
from bot.maps.decoding import decode_text
from bot.maps.document import Document, read_documents
from bot.maps.grid import check_typed
from bot.maps.imported import Imported, from_plain
from bot.maps.plain import PlainMap
from bot.maps.sniffing import picture_format, unreadable_json_kind, unreadable_kind
from bot.maps.text import TEXT_LENGTH, NoMapError, read_text_map
from bot.rules.options import Edition

FORMATS = (
    "The bot reads pictures (PNG, JPEG, WebP), Universal VTT, Foundry scenes, donjon and Watabou "
    "dungeons, text maps and its own exports."
)
_JSON_READERS: list[tuple[Callable[[Document], bool], Callable[[Document], PlainMap]]] = [
    (uvtt.is_uvtt, uvtt.read_uvtt),
    (donjon.is_donjon, donjon.read_donjon),
    (watabou.is_watabou, watabou.read_watabou),
    (foundry.is_foundry, foundry.read_foundry),
]


class Request(Struct, frozen=True, kw_only=True):
    """The options given with a file. `any_size` lifts the limits on files, not those on maps."""

    filename: str = ""
    grid: str | None = None
    name: str = ""
    edition: Edition = "2024"
    any_size: bool = False


def read_map(data: bytes, request: Request = Request(), art: bytes = b"") -> Imported:  # noqa: B008
    """Read any map file, or raise RefusedError. `art` is a picture to stretch under the map."""
    if not request.any_size:
        check_upload_size(len(data))
    if request.grid:
        check_typed(request.grid)
    most_pixels = None if request.any_size else limits.PICTURE_PIXELS
    if picture_format(data):
        # Imported late, here and below, so that a worker loads only what its file needs.
        from bot.maps.picture_maps import read_picture

        imported = read_picture(data, request.filename, request.grid, most_pixels)
        if art:
            imported = _noted(imported, "Left out: art:, as the map is a picture itself.")
        return imported
    imported, plain = _read_other(data, request)
    if picture := art or (plain and plain.picture):
        from bot.maps.picture_maps import with_artwork

        imported = with_artwork(imported, picture, plain.frame if plain else None, most_pixels)
    elif plain and plain.kind in (uvtt.KIND, foundry.KIND):
        imported = _noted(imported, "The file holds no artwork: to add it, upload it as art: too.")
    if request.grid:
        imported = _noted(imported, "This map has its own grid, so yours is unused.")
    return imported


def check_upload_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise RefusedError(
            f"That file is {size / limits.MIB:,.1f} MiB, and the limit is "
            f"{limits.UPLOAD_BYTES // limits.MIB} MiB. On your own computer, "
            "“fivefoot convert FILE -o small.json” shrinks it to a file that fits."
        )


def _noted(imported: Imported, *notes: str) -> Imported:
    return replace(imported, notes=[*imported.notes, *notes])


def _read_other(data: bytes, request: Request) -> tuple[Imported, PlainMap | None]:
    if kind := unreadable_kind(data):
        raise RefusedError(f"That file is {kind}")
    documents = read_documents(data, request.any_size)
    if documents is None:
        plain = _read_text(data)
        return from_plain(plain, request.edition), plain
    others = packs.scenes_in(documents) or [{}]
    document = others.pop(packs.choose_scene(others, request.name))
    if kind := unreadable_json_kind(document):
        raise RefusedError(f"That file is {kind}")
    if _is_export(document):
        from bot.maps.export_reader import read_export

        return read_export(document), None
    for recognises, read in _JSON_READERS:
        if recognises(document):
            plain = read(document)
            imported = from_plain(plain, request.edition)
            if others:
                imported = _noted(imported, *packs.notes_on_others(document, others))
                imported = replace(imported, other_scenes=packs.menu_of(others))
            return imported, plain
    raise RefusedError(f"That file is JSON, but not a map that the bot knows. {FORMATS}")


def _is_export(document: Document) -> bool:
    ours = "format" in document and not {"width", "height", "tokens"}.isdisjoint(document)
    return ours and not uvtt.is_uvtt(document)


def _read_text(data: bytes) -> PlainMap:
    text = decode_text(data[: 2 * TEXT_LENGTH])
    if re.search(r"[\0-\x08\x0e-\x19]", text[:4096]):
        raise RefusedError(f"That file is neither text nor a picture that can be read. {FORMATS}")
    if len(data) > 2 * TEXT_LENGTH:
        raise RefusedError(
            f"That file is too much text for a map, which is at most {limits.MAP_SIDE} squares "
            f"a side and {limits.MAP_SQUARES:,} in all. {FORMATS}"
        )
    if not text.strip(" \r\n\ufeff"):
        raise RefusedError("That file is empty. Save or download the map again.")
    if otfbm.is_otfbm(text):
        return otfbm.read_otfbm(text)
    if donjon.is_donjon_table(text):
        return donjon.read_donjon_table(text)
    try:
        return read_text_map(text)
    except NoMapError as error:
        raise RefusedError(f"{error} {FORMATS}") from None
