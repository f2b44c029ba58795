"""A file gives the same text in every encoding that people save it in."""

import codecs
import json

import pytest

from bot.maps.decoding import decode_text
from bot.maps.reading import read_map
from tests.maps import files

UNICODE = {
    "UTF-8": lambda text: text.encode(),
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
}
WITHOUT_A_MARK = {
    "bare UTF-16": lambda text: text.encode("utf-16-le"),
    "bare UTF-16, big-endian": lambda text: text.encode("utf-16-be"),
}
WINDOWS = {
    "Windows-1252": lambda text: text.encode("cp1252"),
    "Windows-1252 behind UTF-8's mark": lambda text: codecs.BOM_UTF8 + text.encode("cp1252"),
}
EVERY = UNICODE | WITHOUT_A_MARK | WINDOWS


@pytest.mark.parametrize("saved", EVERY)
@pytest.mark.parametrize(
    "text",
    [
        "Éowyn\n\n###\n#.#\n###\n",
        "#.\n.#",
        "The Ogre’s Den\n\n" + "#########\n#.......#\n" * 9,
        "#######\n#.....#\n#.:…#\n#######\n",
        "4,4,:,~\n" * 9,
        ("#" + "." * 300 + "#\n") * 20 + "Café",
    ],
)
def test_a_map_with_few_letters_is_read_as_written(text, saved):
    assert decode_text(EVERY[saved](text)) == text


@pytest.mark.parametrize(
    ("name", "saved"),
    [(name, saved) for name in ("Éowyn", "Zoë’s €5") for saved in EVERY]
    + [("Дракон 龍", saved) for saved in UNICODE | WITHOUT_A_MARK],
)
def test_a_name_in_a_short_file_keeps_its_letters(name, saved):
    export = files.minimal_export() | {"tokens": [{"name": name, "at": "A1"}]}

    imported = read_map(EVERY[saved](json.dumps(export, ensure_ascii=False)))

    assert [token.name for token in imported.encounter.tokens.values()] == [name]


@pytest.mark.parametrize("padding", [b"\0" * 20, b"\x1a" * 20])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_padding_after_a_file_does_not_change_its_letters(encoding, padding):
    export = files.minimal_export() | {"tokens": [{"name": "Zoë", "at": "A1"}]}

    imported = read_map(json.dumps(export, ensure_ascii=False).encode(encoding) + padding)

    assert [token.name for token in imported.encounter.tokens.values()] == ["Zoë"]
