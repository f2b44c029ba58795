"""Small files of every format, made as their programs write them."""

import base64
import io
import json
import struct
import zlib

import numpy as np
from PIL import Image

from bot.maps.reading import Request, read_map

TEXT_MAP = "#######\n#.:~^_#\n#..+./#\n#######"
DONJON_TABLE = "\t\t\t\t\n\tF\tDL\tF\t\n\tDST\t\tSU\t\n\tF\t\t\t\n"
ADDRESS = "https://otfbm.io/6x3/C1Mb-Aria/E2Lr-Brute/_D1D2-dD3D4"


def read(content, art=b"", **request):
    return read_map(as_bytes(content), Request(**request), art)


def as_bytes(content):
    if isinstance(content, dict | list):
        content = json.dumps(content, ensure_ascii=False)
    return content.encode() if isinstance(content, str) else content


def line(*numbers):
    return [{"x": x, "y": y} for x, y in zip(numbers[::2], numbers[1::2], strict=True)]


def uvtt(width=6, height=3, origin=(0, 0), picture=b"", **fields):
    """A wall between columns C and D, with a door in row 2."""
    x, y = origin
    return {
        "format": 0.3,
        "resolution": {
            "map_origin": {"x": x, "y": y},
            "map_size": {"x": width, "y": height},
            "pixels_per_grid": 20,
        },
        "line_of_sight": [line(x + 3, y, x + 3, y + 1), line(x + 3, y + 2, x + 3, y + height)],
        "portals": [{"bounds": line(x + 3, y + 1, x + 3, y + 2), "closed": False}],
        "image": base64.b64encode(picture).decode(),
    } | fields


def foundry(**fields):
    """The same two rooms, inside a padding of 200 by 100 px, with a guard on C1."""
    return {
        "name": "Tollhouse",
        "width": 600,
        "height": 300,
        "padding": 0.25,
        "grid": {"type": 1, "size": 100, "distance": 5},
        "walls": [
            {"c": [500, 100, 500, 200], "move": 20, "sight": 20},
            {"c": [500, 200, 500, 300], "move": 20, "sight": 20, "door": 1},
            {"c": [500, 300, 500, 400], "move": 20, "sight": 20},
        ],
        "tokens": [{"name": "Keeper", "x": 400, "y": 100, "width": 1, "disposition": -1}],
    } | fields


def watabou(door_type=1, **fields):
    """Rooms on A1:C3 and E1:G3, joined by a door on D2."""
    rects = [(-5, -2, 3, 3), (-2, -1, 1, 1), (-1, -2, 3, 3)]
    return {
        "title": "Vault",
        "rects": [dict(zip("xywh", rect, strict=True)) for rect in rects],
        "doors": [{"x": -2, "y": -1, "dir": {"x": 1, "y": 0}, "type": door_type}],
    } | fields


def donjon(door_bit=0x20000):
    """A labelled room, a door and a corridor, in a row between perimeter cells."""
    cells = [[16, 16, 0], [2 | 0xF1000000, 4 | door_bit, 4], [16, 16, 0]]
    return {"cells": cells, "settings": {"name": "Café of Doom"}}


def minimal_export(**token):
    aria = {"name": "Aria", "at": "E1", "elevation": 0, "conditions": [], "movement_spent": 0}
    return {"format": 1, "round": 3, "width": 8, "height": 5, "tokens": [aria | token]}


def painting(width, height, square=None, left=0, top=0):
    """Blotches and grain, with a faint line every `square` pixels if that is given."""
    random = np.random.default_rng(1)
    blotches = Image.fromarray(random.integers(70, 200, (9, 13, 3), np.uint8))
    pixels = np.array(blotches.resize((width, height), Image.Resampling.BICUBIC))
    pixels += random.integers(0, 12, (height, width, 1), np.uint8)
    if square:
        pixels[:, np.arange(left, width - 1, square).round().astype(int)] -= 20
        pixels[np.arange(top, height - 1, square).round().astype(int)] -= 20
    return Image.fromarray(pixels)


def saved(image, form="JPEG", **options):
    file = io.BytesIO()
    image.save(file, form, **options)
    return file.getvalue()


def blank_png(width, height, rows=None):
    """Black, in RGBA, of any size without the memory. With fewer `rows` it only claims its size."""

    def chunk(kind, data):
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    packer = zlib.compressobj(1)
    pixels = [packer.compress(b"\0" + b"\0\0\0\xff" * width) for _ in range(rows or height)]
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
        + chunk(b"IDAT", b"".join(pixels) + packer.flush())
        + chunk(b"IEND", b"")
    )


def size_of(imported):
    return imported.encounter.ground.width, imported.encounter.ground.height
