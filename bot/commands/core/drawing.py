"""Turning a message's map into a picture or text: after the lock, and off the event loop."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from bot.service import Service, StoreError
from bot.views import render
from bot.views.map_view import MapView
from bot.views.markdown import escape
from bot.views.render import MissingPictureError, Picture
from bot.views.reply import TEXT_LIMIT, Message

log = logging.getLogger(__name__)
_Result = TypeVar("_Result")

# Apart from the threads that run the rules, so that a queue of pictures delays no refusal.
_painters = ThreadPoolExecutor(2, "draw")


@dataclass(frozen=True)
class Drawn:
    """A message with no map left to draw."""

    message: Message
    picture: Picture | None = None


async def draw(
    service: Service, message: Message, *, as_text: bool = False, note: str = ""
) -> list[Drawn]:
    """One message, or two if a text map does not fit beside the words. Never raises.

    `note` goes under a text map that stands in for a picture.
    """
    view, words = message.map, replace(message, map=None)
    if view is None:
        return [Drawn(message)]
    if view.style == "picture" and not as_text:
        try:
            picture = await _picture(service, view)
            return [Drawn(_with_key(words, picture.key), picture)]
        except StoreError as error:
            log.warning("The artwork could not be loaded. %s", error)
        except Exception:
            log.exception("The picture could not be drawn.")
    try:
        room = max(view.room, TEXT_LIMIT - len(f"{message.text}\n\n{note}"))
        text_map = await _in_thread(partial(render.draw_text, replace(view, room=room)))
    except Exception:
        log.exception("The text map could not be drawn.")
        text_map = "The map could not be drawn."
    if note and view.style == "picture" and len(text_map) + len(note) < TEXT_LIMIT:
        text_map += f"\n{note}"
    together = f"{message.text}\n{text_map}" if message.text else text_map
    if len(together) <= TEXT_LIMIT:
        return [Drawn(replace(words, text=together))]
    return [Drawn(words), Drawn(Message(text_map, message.private, id=f"{message.id}+"))]


def _with_key(message: Message, key: str) -> Message:
    """In small print, if there is room. The alt text says it too."""
    text = f"{message.text}\n-# {escape(key)}".lstrip()
    return replace(message, text=text) if key and len(text) <= TEXT_LIMIT else message


async def _picture(service: Service, view: MapView) -> Picture:
    pictures: dict[str, bytes] = {}
    while True:
        try:
            return await _in_thread(partial(render.draw_picture, view, pictures))
        except MissingPictureError as error:
            if not (wanted := set(error.digests) - pictures.keys()):
                raise
            pictures |= dict.fromkeys(wanted, b"") | await service.pictures(wanted)


async def _in_thread(work: Callable[[], _Result]) -> _Result:
    return await asyncio.get_running_loop().run_in_executor(_painters, work)
