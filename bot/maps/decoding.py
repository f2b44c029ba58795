"""Turns the bytes of a file into text, and tidies what editors and phones add to it."""

import codecs
import re
import unicodedata

# Maps have too few words to tell one code page from another, so only the commonest is allowed.
_ENCODINGS = ("ascii", "utf-8", "utf-16", "utf-32", "cp1252")
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060\x1a]")
_FENCE = re.compile(r"`{3,}(?:[A-Za-z]+[ \t]*$)?|`", re.MULTILINE)


def encoding_of(data: bytes) -> str:
    """Returns the name of the codec to read `data` with."""
    import chardet  # it is slow to load, and only files need it

    # Offered both byte orders without a mark, chardet reads a grid of digits as Chinese.
    unmarked = "utf-16-be" if data.startswith(b"\0") else "utf-16-le"
    found = chardet.detect(
        data, include_encodings=(*_ENCODINGS, unmarked), max_bytes=len(data) + 1, compat_names=False
    )
    # It names no encoding for what it takes for binary: unmarked UTF-16, or padded cp1252.
    return found["encoding"] or (unmarked if 0 in data[:2] else "cp1252")


def decode_text(data: bytes) -> str:
    """Returns a file's text, without a byte order mark."""
    data = data.removeprefix(codecs.BOM_UTF8)
    return data.decode(encoding_of(data), "replace")


def lines_of(text: str) -> list[str]:
    """Lines without code fences, and without what a phone makes of three dots or a space."""
    plain = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    return _FENCE.sub("", "\n".join(plain.splitlines())).split("\n")
