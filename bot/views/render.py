"""The ways to show a `MapView`. Each is a pure function of it, and safe to call from any thread."""

from collections.abc import Mapping
from dataclasses import dataclass

from bot.game.state.encounter import Token
from bot.game.visibility.drawn_labels import labels_as_drawn
from bot.views.alt_text import describe
from bot.views.captions import condition_name
from bot.views.framing import picture_crop
from bot.views.map_view import MapView
from bot.views.out_of_view import out_of_view
from bot.views.picture import compose
from bot.views.picture.lettering import drawable
from bot.views.picture.stored import MissingPictureError
from bot.views.picture.zones import drawn_name
from bot.views.text_map import draw_text
from bot.views.visible import Visible

__all__ = ["MissingPictureError", "Picture", "draw_picture", "draw_text"]


@dataclass(frozen=True)
class Picture:
    """An image file with its alt text."""

    data: bytes
    filename: str
    alt: str
    key: str = ""  # plain text: who and what the picture only numbers


def draw_picture(view: MapView, pictures: Mapping[str, bytes]) -> Picture:
    """Draw the view, given the bytes of stored pictures by digest.

    Raises MissingPictureError for those that are neither given nor kept: add its `digests` and
    call again. Bytes that are no picture, such as `b""` for one that is lost, are left out.
    """
    visible = Visible(view, picture_crop(view))
    labels = labels_as_drawn(view.known.tokens.values())
    distant = out_of_view(visible)
    data, extension = compose.draw(visible, labels, distant, pictures)
    tokens = [token for token, _ in visible.tokens]
    tokens += [each.token for each in distant.tokens] if distant else []
    alt, key = describe(visible, labels, distant), _small_print(visible, tokens, labels)
    return Picture(data, f"map.{extension}", alt, key)


def _small_print(visible: Visible, tokens: list[Token], labels: Mapping[int, str]) -> str:
    """Say what each number or `?` in the picture stands for."""
    drawn = [(labels[t.id], t.name) for t in tokens if not labels[t.id][0].isalpha()]
    drawn += [(drawn_name(area), area.name) for area in visible.areas if not drawable(area.name)]
    drawn += [
        (f"? on {labels[token.id]}", condition_name(held))
        for token, _ in visible.tokens
        for held in token.conditions
        if not drawable(held.name)
    ]
    return " · ".join(f"{shown} is {name}" for shown, name in drawn)
