"""Tokens, with their labels and badges."""

import math
from collections.abc import Mapping, Sequence

from bot.views.captions import tokens_by_interest
from bot.views.picture import theme, token_sprites
from bot.views.picture.badges import Badges, badge
from bot.views.picture.canvas import Canvas, between
from bot.views.picture.lettering import fitted, pill
from bot.views.picture.seating import Seat
from bot.views.picture.token_sprites import SideStyle
from bot.views.visible import Visible

_LEAST_LETTERED = 20  # pixels across a token
_POINTS_A_LETTER = 5.5  # across a token, below which its label is called out
_MOST_CALLOUTS = 40
_AROUND = ((0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1))


class TokenLayer:
    """Draws the tokens in separate passes, so that other layers can go between them."""

    def __init__(
        self,
        canvas: Canvas,
        visible: Visible,
        seats: Sequence[Seat],
        labels: Mapping[int, str],
        styles: Mapping[str, SideStyle],
        portraits: Mapping[str, bytes],
    ) -> None:
        self._canvas = canvas
        self._visible = visible
        self._labels = labels
        self._styles = styles
        self._portraits = portraits
        self._seats = seats

    def draw_bodies(self) -> None:
        canvas = self._canvas
        for seat in self._seats:
            if seat.token.id in self._visible.known.up:
                size = self._size(seat) + 2 * canvas.points(1)
                canvas.stamp(token_sprites.halo(size), canvas.at(seat.x, seat.y))
        for seat in self._seats:
            self._draw_body(seat)
        self._draw_grapples()
        # Of several aims, only the one that is filled in marks its targets.
        aims = [area for area in self._visible.areas if area.planned]
        caught = {token.id for area in aims[:1] or self._visible.areas for token in area.caught}
        for seat in self._seats:
            if seat.token.id in caught:
                size = self._size(seat) + 2 * canvas.points(2)
                canvas.stamp(token_sprites.target(size), canvas.at(seat.x, seat.y))

    def draw_badges(self, badges: Mapping[int, Badges]) -> None:
        for seat in self._seats:
            self._draw_health(seat)
        for seat in self._seats:
            self._draw_badges(seat, badges[seat.token.id])

    def _draw_health(self, seat: Seat) -> None:
        if seat.token.health is None or seat.token.has("dead") or not self._canvas.is_close:
            return
        canvas, size = self._canvas, self._size(seat)
        height = canvas.squares(0.17, least=canvas.points(3.4))
        bar = token_sprites.health_bar(seat.token.health, max(size * 5 // 6, 2 * height), height)
        x, y = canvas.at(seat.x, seat.y)
        canvas.tag(bar, [(x, y + size / 2)], needed=True)

    def _size(self, seat: Seat) -> int:
        return self._canvas.token_size(seat.width)

    def _draw_body(self, seat: Seat) -> None:
        canvas, token, size = self._canvas, seat.token, self._size(seat)
        centre, style = canvas.at(seat.x, seat.y), self._styles[token.side]
        portrait, ink = self._portraits.get(token.art or ""), theme.WHITE
        if self._visible.is_secret(token):
            sprite, ink, portrait = token_sprites.hidden_body(style, size), style.colour, None
        elif token.has("dead"):
            sprite, ink, portrait = token_sprites.corpse(style.shape, size), theme.INK, None
        else:
            sprite = token_sprites.body(style, size)
        canvas.stamp(sprite, centre)
        if portrait:
            canvas.stamp(token_sprites.face(portrait, size), centre)
        x, y, half = round(centre[0]), round(centre[1]), min(size * 0.36, canvas.scale * 0.6)
        across, down = (round(half), round(half * 0.6)) if canvas.is_close else (size // 2,) * 2
        canvas.reserve((x - across, y - down, x + across, y + down))
        if size < _LEAST_LETTERED:
            return
        label = self._labels[token.id]
        if seat.label_at or portrait:
            place = seat.label_at or (seat.x, seat.y + seat.width / 2 - min(seat.width, 1) * 0.19)
            plate = pill(label, canvas.squares(0.3 if seat.width <= 1 else 0.38), style.colour)
            canvas.tag(plate, [canvas.at(*place)], needed=True)
        else:
            # The smaller the token is on a phone, the more of it the label takes.
            snug = size < canvas.points(21)
            height = min(size * (0.5 if snug else 0.42), canvas.scale * 0.34 + size * 0.16)
            room = size * (0.78 if snug else 0.72)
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

    def _draw_badges(self, seat: Seat, badges: Badges) -> None:
        if not badges.height and not badges.conditions:
            return
        canvas, half = self._canvas, seat.width / 2
        size = canvas.squares(0.26 if seat.width <= 1 else 0.34, least=canvas.points(6.5))
        if feet := badges.height:
            sprite = pill(str(abs(round(feet))), size, theme.INK, arrow=1 if feet > 0 else -1)
            places = [(seat.x, seat.y + half - 0.06), (seat.x, seat.y + half + 0.3)]
            if seat.token.health:  # below the health bar
                del places[0]
            if seat.label_at:  # elsewhere it might be taken for that of the token on top
                x, y = seat.label_at
                places = [(x, y + 0.48), (x, y - 0.48)]
            canvas.tag(sprite, (canvas.at(*place) for place in places), needed=True)
        if badges.conditions:
            sprite = badge(badges.text, size)
            x, bottom = canvas.at(seat.x, seat.y - half + 0.2)
            x += max(0, self._size(seat) - sprite.width) / 2
            canvas.tag(sprite, [(x, bottom - sprite.height / 2)], needed=True)

    def keep_clear(self) -> None:
        """Keep later tags off the whole of each token, and not only off its label."""
        for seat in self._seats:
            (x, y), half = self._canvas.at(seat.x, seat.y), self._size(seat) * 0.45
            self._canvas.reserve(
                (round(x - half), round(y - half), round(x + half), round(y + half))
            )

    def draw_callouts(self) -> None:
        """Put labels beside the tokens that are too small to hold them, where there is room."""
        canvas, seats = self._canvas, {seat.token.id: seat for seat in self._seats}
        for token in tokens_by_interest(self._visible)[:_MOST_CALLOUTS]:
            seat, label = seats[token.id], self._labels[token.id]
            size, colour = self._size(seat), self._styles[token.side].colour
            if size >= canvas.points(_POINTS_A_LETTER * max(2, len(label))) or token.has("dead"):
                continue
            # Hollow and on a stalk, or it would be taken for a token on the next square.
            sprite = pill(label, canvas.points(8), theme.WHITE, colour)
            x, y = centre = canvas.at(seat.x, seat.y)
            dx, dy = ((size + side) / 2 + canvas.points(2.5) for side in sprite.size)
            if box := canvas.claim(sprite, ((x + a * dx, y + b * dy) for a, b in _AROUND)):
                middle = between(box[:2], box[2:], 0.5)
                edge = between(centre, middle, size * 0.42 / (math.dist(centre, middle) or 1))
                canvas.stroke(edge, middle, canvas.points(1.2), colour)
                canvas.stamp(sprite, middle)
