"""What a file is, by its first bytes."""

import re

_PICTURES = {"PNG": rb"\x89PNG\r\n\x1a\n", "JPEG": rb"\xff\xd8\xff", "WEBP": rb"RIFF.{4}WEBP"}
_AS_PICTURE = "Save it as a PNG, JPEG or WebP picture."
_UNREADABLE = {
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


def picture_format(data: bytes) -> str | None:
    """Return Pillow's name for the format, if this is a picture that the bot reads."""
    return next(
        (name for name, start in _PICTURES.items() if re.match(start, data, re.DOTALL)), None
    )


def unreadable_kind(data: bytes) -> str | None:
    """Name a well-known kind of file that the bot does not read, and say what to do instead."""
    head = data[:200]
    return next(
        (text for start, text in _UNREADABLE.items() if re.match(start, head, re.DOTALL)), None
    )
