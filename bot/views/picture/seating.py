"""Where each token is drawn, so that those which share a space can all be read."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bot.game.state.encounter import Token
from bot.rules.model.size import Size
from bot.views.crop import Crop

_TINY = 0.7
_RIDER = 0.9


class Seat(NamedTuple):
    """The centre and width of a token's drawing, in squares, and where its label goes."""

    token: Token
    x: float
    y: float
    width: float
    label_at: tuple[float, float] | None = None  # if the middle is covered or out of the crop
    sharers: int = 1  # how many are drawn side by side in its space

    @property
    def is_shared(self) -> bool:
        """Whether it has so little of a square that a badge would hide it."""
        return self.sharers > 1 and self.width < 1

    @property
    def is_crowded(self) -> bool:
        """Whether it is too small for its whole label."""
        return self.is_shared and self.sharers > 2


def seat_tokens(tokens: Sequence[tuple[Token, Crop]], crop: Crop) -> list[Seat]:
    """Place the tokens, in drawing order: the dead first, then from large to small."""
    ids = {token.id for token, _ in tokens}
    groups: dict[tuple[Crop, bool], list[Token]] = defaultdict(list)
    riders: dict[Crop, list[Token]] = defaultdict(list)
    for token, place in tokens:
        if token.mount in ids and place.columns > 1:
            riders[place].append(token)
        else:
            groups[place, token.has("dead")].append(token)
    seats = [seat for (place, _), group in groups.items() for seat in _share(place, group)]
    seats += [seat for place, group in riders.items() for seat in _ride(place, group)]
    seats.sort(key=lambda seat: (not seat.token.has("dead"), -seat.width))
    return [
        _clear_label(seat, seats[index + 1 :], crop) if seat.width > 1 else seat
        for index, seat in enumerate(seats)
    ]


def _ride(mount: Crop, riders: list[Token]) -> list[Seat]:
    """Seat riders in rows along the top of their mount, which leaves room for its label below."""
    across = min(len(riders), max(mount.columns, math.ceil(math.sqrt(2 * len(riders)))))
    rows = math.ceil(len(riders) / across)
    pitch = min(mount.columns / across, (mount.columns - 0.6) / rows)
    pitch = min(pitch, max(rider.size.width for rider in riders))
    left, top = mount.left + (mount.columns - across * pitch) / 2, mount.top + 0.1
    return [
        Seat(
            rider,
            left + (index % across + 0.5) * pitch,
            top + (index // across + 0.5) * pitch,
            min(pitch, rider.size.width * _RIDER),
            sharers=len(riders) if pitch < _RIDER else 1,
        )
        for index, rider in enumerate(riders)
    ]


def _share(place: Crop, group: list[Token]) -> list[Seat]:
    span = place.columns
    if len(group) == 1:
        width = _TINY if group[0].size is Size.TINY else span
        return [Seat(group[0], place.left + span / 2, place.top + span / 2, width)]
    across = math.ceil(math.sqrt(len(group)))
    width = span * (0.63 if len(group) == 2 else 1.1 / across)
    pitch = (span - width) / (across - 1)
    slots = [(0, 0), (1, 1)] if len(group) == 2 else [divmod(n, across) for n in range(len(group))]
    left, top = place.left + width / 2, place.top + width / 2
    return [
        Seat(token, left + column * pitch, top + row * pitch, width, sharers=len(group))
        for token, (row, column) in zip(group, slots, strict=True)
    ]


def _clear_label(seat: Seat, above: Sequence[Seat], crop: Crop) -> Seat:
    """Move a big token's label to a part of it that shows."""
    reach = (seat.width - 1) / 2
    near = [other for other in above if abs(other.x - seat.x) + abs(other.y - seat.y) < 8]

    def shows(x: float, y: float, room: float) -> bool:
        across = crop.left + room <= x <= crop.right - room
        return (across and crop.top + room <= y <= crop.bottom - room) and all(
            max(abs(other.x - x), abs(other.y - y)) >= other.width / 2 + room for other in near
        )

    if shows(seat.x, seat.y, 0.3):
        return seat
    places = [(seat.x + dx * reach, seat.y + dy * reach) for dy in (1, -1, 0) for dx in (0, 1, -1)]
    return seat._replace(label_at=next((at for at in places if shows(*at, 0.25)), places[0]))
