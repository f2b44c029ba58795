"""Choosing one scene from a Foundry pack or adventure."""

import re
import unicodedata
import zlib

import msgspec
from msgspec import Struct

from bot.game import limits
from bot.game.errors import RefusedError
from bot.game.parsing.names import check_text
from bot.game.phrases import listed, quoted
from bot.maps import foundry
from bot.maps.document import Document, check_document_count, typed, untyped
from bot.maps.plain import left_out

LONGEST_NAME = 200


class SceneMenu(Struct, frozen=True):
    """Scenes to choose from. `packed` holds them as compressed lines of JSON, in the same order."""

    names: tuple[str, ...]
    packed: bytes


class WhichSceneError(RefusedError):
    """A name fits no scene of a pack, or several."""

    def __init__(self, text: str, menu: SceneMenu) -> None:
        super().__init__(text)
        self.menu = menu


class _Adventure(Struct):
    scenes: list[Document]


def scenes_in(documents: list[Document]) -> list[Document]:
    """Return the latest version of each document, with adventures replaced by their scenes."""
    latest = {bytes(d.get("_id", b"%d" % n)): d for n, d in enumerate(documents)}
    found: list[Document] = []
    for document in latest.values():
        if "scenes" in document and not {"actors", "_id", "name"}.isdisjoint(document):
            found += typed(document, _Adventure, "Foundry adventure").scenes or [document]
        elif "$$deleted" not in document:
            found.append(document)
    check_document_count(len(found))
    # A pack may list its folders, or other things, among its scenes.
    return [document for document in found if foundry.is_foundry(document)] or found


def choose_scene(scenes: list[Document], name: str) -> int:
    """Return the index of the one scene with this name, or with these words in its name."""
    if not name or len(scenes) < 2:
        return 0
    names = list(map(name_of, scenes))
    wanted, words = _words(name), list(map(_words, names))
    matches = (
        [n for n, each in enumerate(names) if each.casefold() == name.casefold()]
        or [n for n, each in enumerate(words) if each == wanted]
        or [n for n, each in enumerate(words) if wanted in each]
    )
    if len(matches) == 1:
        return matches[0]
    offered = [scenes[n] for n in matches] or scenes
    problem = f"{len(matches)} scenes fit" if matches else "That file has no scene called"
    raise WhichSceneError(
        f"{problem} {quoted(name)}, so nothing was opened. Choose {_some_names(offered)}.",
        menu_of(offered),
    )


def menu_of(scenes: list[Document]) -> SceneMenu:
    listed_scenes = scenes[: limits.MENU_CHOICES]
    lines = [
        msgspec.json.format(msgspec.json.encode(scene | {"thumb": None}), indent=-1)
        for scene in listed_scenes
    ]
    names = (name_of(scene) or f"Scene {n}" for n, scene in enumerate(listed_scenes, 1))
    return SceneMenu(tuple(names), zlib.compress(b"\n".join(lines), 1))


def unpack_scene(packed: bytes, index: int) -> bytes:
    """Return one scene of a `SceneMenu`, as a file of its own."""
    return zlib.decompress(packed).split(b"\n")[index]


def notes_on_others(chosen: Document, others: list[Document]) -> list[str]:
    notes = [f"This is the scene “{name}”."] if (name := name_of(chosen)) else []
    notes += left_out(len(others), "other map", "in the file")
    return [*notes, f"To open another, start again with name: {_some_names(others)}."]


def name_of(scene: Document) -> str:
    name = untyped(scene["name"], foundry.KIND) if "name" in scene else None
    if not isinstance(name, str):
        return ""
    return check_text(name[:LONGEST_NAME], "name", 4 * LONGEST_NAME)  # tidying can lengthen it


def _some_names(scenes: list[Document]) -> str:
    names = [f"“{name}”" for name in map(name_of, scenes) if name]
    return listed(names, "or", most=6) or "a scene that has a name"


def _words(name: str) -> str:
    """Reduce a name to its words, with a space on each side, so that only whole words match."""
    plain = re.sub(r"['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return " " + " ".join(re.findall(r"[^\W_]+", plain)) + " "
