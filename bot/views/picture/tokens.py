"""Tokens, with their labels and badges."""

import math
from collections.abc import Mapping, Sequence
from string import ascii_letters

from PIL import Image

from bot.rules.creature import Condition
from bot.views.captions import tokens_by_interest
from bot.views.picture import theme, token_sprites
from bot.views.picture.canvas import Canvas, between
from bot.views.picture.lettering import drawable, fitted, pill
from bot.views.picture.seating import Seat, seat_tokens
from bot.views.picture.token_sprites import Look
from bot.views.visible import Visible

# Where the first two letters would stand for more than one condition.
_BADGES = {"incapacitated": "Ic", "invisible": "Iv", "grappled": "Gr", "petrified": "Pe"}
_LEAST_LETTERED = 20  # pixels across a token
_MOST_CALLOUTS = 40


def badge_text(condition: Condition) -> str:
    words = (drawable(condition.name) or "?").split("-")
    initials = words[0][:2] if len(words) == 1 else words[0][:1] + words[-1][:1]
    letters = _BADGES.get(condition.name, initials.capitalize())
    return f"{letters[0]}{condition.level}" if condition.level else letters


def badge(text: str, size: int) -> Image.Image:
    return pill(text, size, theme.GOLD, theme.INK)


class TokenLayer:
    def __init__(
        self,
        canvas: Canvas,
        visible: Visible,
        labels: Mapping[int, str],
        looks: Mapping[str, Look],
        portraits: Mapping[str, bytes],
    ) -> None:
        self._canvas = canvas
        self._visible = visible
        self._labels = labels
        self._looks = looks
        self._portraits = portraits
        self._seats: Sequence[Seat] = seat_tokens(visible.tokens, visible.crop)

    def draw_bodies(self) -> None:
        canvas = self._canvas
        for seat in self._seats:
            if seat.token.id in self._visible.known.up:
                size = self._size(seat) + 2 * canvas.points(1)
                canvas.stamp(token_sprites.halo(size), canvas.at(seat.x, seat.y))
        for seat in self._seats:
            self._draw_body(seat)
        self._draw_grapples()

    def draw_tags(self) -> None:
        if not self._canvas.is_close:
            self._call_out()
            return
        for seat in self._seats:
            self._draw_badges(seat)

    def _size(self, seat: Seat) -> int:
        return self._canvas.squares(seat.width, least=self._canvas.points(5))

    def _draw_body(self, seat: Seat) -> None:
        canvas, token, size = self._canvas, seat.token, self._size(seat)
        centre, look = canvas.at(seat.x, seat.y), self._looks[token.side]
        portrait, ink = self._portraits.get(token.art or ""), theme.WHITE
        if self._visible.is_secret(token):
            sprite, ink, portrait = token_sprites.veiled(look, size), look.colour, None
        elif token.has("dead"):
            sprite, ink, portrait = token_sprites.corpse(look.shape, size), theme.INK, None
        else:
            sprite = token_sprites.body(look, size)
        canvas.stamp(sprite, centre)
        if portrait:
            canvas.stamp(token_sprites.face(portrait, size), centre)
        x, y, half = round(centre[0]), round(centre[1]), min(size * 0.36, canvas.scale * 0.6)
        canvas.reserve(
            (x - round(half), y - round(half * 0.6), x + round(half), y + round(half * 0.6))
        )
        if size < _LEAST_LETTERED:
            return
        label = self._labels[token.id]
        if seat.label_at or portrait:
            place = seat.label_at or (seat.x, seat.y + seat.width / 2 - min(seat.width, 1) * 0.19)
            plate = pill(label, canvas.squares(0.3 if seat.width <= 1 else 0.38), look.colour)
            canvas.tag(plate, canvas.at(*place), needed=True)
        else:
            # The smaller the token is on a phone, the more of it the label takes.
            snug = size < canvas.points(21)
            height = min(size * (0.5 if snug else 0.42), canvas.scale * 0.34 + size * 0.16)
            room = size * (0.78 if snug else 0.72)
            if seat.width < 0.6 and len(label) > 2:
                label = label[0] + (label.lstrip(ascii_letters)[-2:] or label[1])
            canvas.write(fitted(label, round(height), round(room)), centre, ink)

    def _draw_grapples(self) -> None:
        canvas, seats = self._canvas, {seat.token.id: seat for seat in self._seats}
        for held in self._seats:
            for holder in (seats[by] for by in held.token.sources_of("grappled") if by in seats):
                start, end = canvas.at(holder.x, holder.y), canvas.at(held.x, held.y)
                if (length := math.dist(start, end)) < canvas.scale * 0.9:
                    continue
                first = between(start, end, self._size(holder) * 0.42 / length)
                last = between(end, start, self._size(held) * 0.42 / length)
                for width, colour in ((0.14, theme.INK), (0.075, theme.GOLD)):
                    canvas.stroke(first, last, canvas.squares(width), colour)
                    for point in (first, last):
                        canvas.stroke(point, point, canvas.squares(width + 0.07), colour)

    def _draw_badges(self, seat: Seat) -> None:
        canvas, token = self._canvas, seat.token
        size = canvas.squares(0.25 if seat.width <= 1 else 0.3)
        half = seat.width / 2
        if height := self._visible.known.scene.height_of(token):
            sprite = pill(str(abs(round(height))), size, theme.INK, arrow=1 if height > 0 else -1)
            low = canvas.at(seat.x, seat.y + half - 0.08)
            canvas.tag(sprite, low, canvas.at(seat.x - half, seat.y), needed=True)
        if not token.conditions or token.has("dead"):
            return
        texts = list(dict.fromkeys(map(badge_text, token.conditions)))
        most = max(1, int(seat.width * 2))
        if len(texts) > most:
            texts[most - 1 :] = [texts[most - 1] + "+"]
        right, y = canvas.at(seat.x + half + 0.04, seat.y - half + 0.1)
        for text in reversed(texts):
            sprite = badge(text, size)
            canvas.tag(sprite, (right - sprite.width / 2, y), needed=True)
            right -= sprite.width

    def _call_out(self) -> None:
        """From afar the labels are too small to read, so those that have room go beside."""
        canvas, seats = self._canvas, {seat.token.id: seat for seat in self._seats}
        for token in tokens_by_interest(self._visible)[:_MOST_CALLOUTS]:
            seat = seats[token.id]
            if self._size(seat) >= canvas.points(18) or token.has("dead"):
                continue
            sprite = pill(
                self._labels[token.id], canvas.points(8.5), self._looks[token.side].colour
            )
            x, y = canvas.at(seat.x, seat.y)
            dx, dy = ((self._size(seat) + side) / 2 for side in sprite.size)
            canvas.tag(sprite, (x, y - dy), (x, y + dy), (x + dx, y), (x - dx, y))
