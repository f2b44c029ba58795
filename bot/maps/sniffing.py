"""Telling what a file is, by its first bytes or by the fields of its JSON."""

import re

from bot.maps.document import Document

_PICTURES = {"PNG": rb"\x89PNG\r\n\x1a\n", "JPEG": rb"\xff\xd8\xff", "WEBP": rb"RIFF.{4}WEBP"}
_AS_PICTURE = "Save it as a PNG, JPEG or WebP picture."
_AS_UVTT = "In Dungeondraft, export the map as Universal VTT, and upload that."
_AS_SCENE = "In Foundry, right-click the scene, choose Export Data, and upload that."
_ALCHEMIST_FOR_ROLL20 = (
    "Dungeon Alchemist's export for Roll20. Export the map for Foundry or as Universal VTT instead."
)
_LEVELDB_END = b"\x57\xfb\x80\x8b\x24\x75\x47\xdb"
_UNREADABLE = {
    rb"\s*!dungeonalchemist": _ALCHEMIST_FOR_ROLL20,
    rb"GCPF": f"a Wonderdraft map or another packed working file. {_AS_PICTURE}",
    rb"type octile": "a Moving AI benchmark map. Redraw it as a text map, with . and #.",
    rb"SQLite format 3": "an SQLite database, not a map. Export the map from its program.",
    rb"GIF8[79]a": f"a GIF picture. {_AS_PICTURE}",
    rb"BM.{4}\0{4}": f"a BMP picture. {_AS_PICTURE}",
    rb"II\*\0|MM\0\*": f"a TIFF picture. {_AS_PICTURE}",
    rb".{4}ftyp|\x1aE\xdf\xa3": f"a video, or a HEIC or AVIF picture. {_AS_PICTURE}",
    rb"%PDF": f"a PDF. {_AS_PICTURE}",
    rb"8BPS": f"a Photoshop file. {_AS_PICTURE}",
    rb"\s*<(?:\?xml|svg)": f"an SVG or XML file. {_AS_PICTURE}",
    rb"\s*<(?i:!doctype|html)": "a web page. Download the map itself, and upload that.",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "an archive or a workbook. Unpack it, or save it as CSV.",
    rb"\x1f\x8b|Rar!|7z\xbc\xaf": "an archive. Unpack it, and upload the map inside.",
}
# Other programs' JSON, each known by fields that it has together.
_UNREADABLE_JSON = {
    "world header": f"Dungeondraft's own working file. {_AS_UVTT}",
    "schema_version maps": f"a Roll20 page export. {_AS_PICTURE}",
    "tilewidth layers": f"a Tiled map. {_AS_PICTURE}",
    "formatName formatVersion": f"an Owlbear Rodeo backup. {_AS_PICTURE}",
    "type features": f"GeoJSON, such as a Watabou city or village. {_AS_PICTURE}",
    "floors exit": f"a Watabou dwelling. {_AS_PICTURE}",
    "info biomesData": f"a world from Azgaar's generator. {_AS_PICTURE}",
    "title packs": f"the manifest of a Foundry module or world. {_AS_SCENE}",
    "name scenes": f"a Foundry adventure with no scene in it. {_AS_SCENE}",
    "name type items": f"a Foundry actor, not a scene. {_AS_SCENE}",
    "name type img": f"a Foundry item, not a scene. {_AS_SCENE}",
    "name pages": f"a Foundry journal, not a scene. {_AS_SCENE}",
}


def picture_format(data: bytes) -> str | None:
    """Return Pillow's name for the format, if this is a picture that the bot reads."""
    return next(
        (name for name, start in _PICTURES.items() if re.match(start, data, re.DOTALL)), None
    )


def unreadable_kind(data: bytes) -> str | None:
    """Name a well-known kind of file that the bot does not read, and say what to do instead."""
    if data.endswith(_LEVELDB_END):
        return f"part of a pack from Foundry 11 or later. {_AS_SCENE}"
    head = data[:200]
    return next(
        (text for start, text in _UNREADABLE.items() if re.match(start, head, re.DOTALL)), None
    )


def unreadable_json_kind(document: Document) -> str | None:
    """Name the program that wrote a JSON file which the bot does not read, and say what to do."""
    if b'"wallSection"' in bytes(memoryview(document.get("walls", b""))[:200]):
        return _ALCHEMIST_FOR_ROLL20
    if "walls" in document or "line_of_sight" in document:
        return None
    kinds = _UNREADABLE_JSON.items()
    return next((text for fields, text in kinds if document.keys() >= set(fields.split())), None)
