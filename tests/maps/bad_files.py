"""Files that must be refused, each with words of its refusal. The benchmark times them too."""

import json

from tests.maps import files
from tests.maps.files import blank_png, foundry, line, minimal_export, uvtt, watabou


def _cut(data):
    return data[: len(data) // 2]


def _picture(form):
    return files.saved(files.painting(200, 200), form)


BAD_FILES = {
    "empty": (lambda: b"", "empty"),
    "prose": (lambda: "Dear party, meet at the inn.", "no map in that text"),
    "binary": (lambda: bytes(range(256)), "neither text nor a picture"),
    "GIF": (lambda: _picture("GIF"), "a GIF picture"),
    "workbook": (lambda: b"PK\x03\x04....", "save it as CSV"),
    "other JSON": (lambda: {"name": "Aria"}, "not a map that the bot knows"),
    "Dungeondraft's own": (lambda: {"header": {}, "world": {}}, "export the map as Universal VTT"),
    "truncated JSON": (lambda: _cut(json.dumps(uvtt())), "truncated"),
    "truncated PNG": (lambda: _cut(_picture("PNG")), "truncated"),
    "truncated JPEG": (lambda: _cut(_picture("JPEG")), "truncated"),
    "truncated WebP": (lambda: _cut(_picture("WEBP")), "truncated"),
    "truncated artwork": (lambda: uvtt(picture=_cut(_picture("PNG"))), "truncated"),
    "a billion squares": (lambda: uvtt(40_000, 25_000), "400 a side"),
    "too many squares": (lambda: uvtt(400, 251), "100,000 in all"),
    "no squares": (lambda: uvtt(0, 3), "at least one square"),
    "vast scene": (lambda: foundry(width=1e300), "400 a side"),
    "vast room": (lambda: watabou(rects=[{"x": 0, "y": 0, "w": 10**9, "h": 1}]), "400 a side"),
    "vast address": (lambda: "https://otfbm.io/99999x99999", "400 a side"),
    "vast export": (lambda: minimal_export() | {"width": 10**9}, "400 a side"),
    "vast text": (lambda: ("." * 1000 + "\n") * 1000, "400 squares a side"),
    "hexes": (lambda: foundry(grid={"type": 2, "size": 100}), "hex grid"),
    "decompression bomb": (lambda: blank_png(60_000, 60_000, rows=1), "150 megapixels"),
    "bomb as artwork": (lambda: uvtt(picture=blank_png(60_000, 60_000, 1)), "150 megapixels"),
    "NaN": (lambda: uvtt(line_of_sight=[line(0, 0, float("nan"), 1)]), "NaN"),
    "NaN in quotes": (lambda: uvtt(line_of_sight=[line(0, 0, "nan", 1)]), "NaN"),
    "far wall": (lambda: uvtt(line_of_sight=[line(0, 0, 1e30, 1)]), "no place on any map"),
    "deep list": (lambda: "[" * 100_000 + "]" * 100_000, "nested more than 32"),
    "deep object": (lambda: '{"a":' * 100_000 + "1" + "}" * 100_000, "nested more than 32"),
    "deep field": (lambda: '{"walls":' + "[" * 40 + "]" * 40 + "}", "nested more than 32"),
    "too many walls": (lambda: uvtt(line_of_sight=[line(0, 0, 1, 1)] * 20_001), "20,000"),
    "an endless wall": (lambda: uvtt(line_of_sight=[line(9, 9, 8, 8) * 100_001]), "200,001 walls"),
    "long walls": (lambda: uvtt(400, 9, line_of_sight=[line(0, 0, 400, 1)] * 300), "100,000"),
    "too many tokens": (lambda: "otfbm.io/" + "a1/" * 301, "limit is 300"),
    "a crowded scene": (lambda: foundry(tokens=[{"x": 0, "y": 0}] * 3001), "limit is 300"),
    "too many scenes": (lambda: "{}\n" * 5001, "the one map by itself"),
    "too much JSON": (lambda: '{"walls":[' + "0," * 9_000_000 + "0]}", "fivefoot convert"),
    "too large": (lambda: b" " * (65 << 20), "fivefoot convert"),
}
