"""Text as people save it."""

import codecs
import re
import unicodedata

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060\x1a]")
_FENCE = re.compile(r"`{3,}(?:[A-Za-z]+[ \t]*$)?|`", re.MULTILINE)


def wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, by the byte order mark or by where the zero bytes fall."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[:16:2], data[1:16:2]
    if odd and all(even) and not any(odd):
        return "utf-16-le"
    if odd and all(odd) and not any(even):
        return "utf-16-be"
    return None


def decode_text(data: bytes) -> str:
    if encoding := wide_encoding(data):
        return data.decode(encoding, "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def lines_of(text: str) -> list[str]:
    """Lines without code fences, and without what a phone makes of three dots or a space."""
    plain = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    return _FENCE.sub("", "\n".join(plain.splitlines())).split("\n")
