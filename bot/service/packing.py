"""A message as it is stored: its offers, and what is needed to post it late."""

from msgspec import Struct, msgpack

from bot.store.messages import Packed
from bot.views.reply import Button, Menu, Message


class _Late(Struct, omit_defaults=True):
    text: str
    pings: tuple[int, ...] = ()
    rows: tuple[tuple[Button, ...], ...] = ()
    menu: Menu | None = None
    had_map: bool = False


def pack(message: Message, to_post: bool) -> Packed:
    late = None
    if to_post:
        rows = tuple(tuple(row) for row in message.rows)
        had_map = message.map is not None
        late = msgpack.encode(_Late(message.text, message.pings, rows, message.menu, had_map))
    return Packed(message.id, msgpack.encode(message.offers), late)


def unpack(packed: Packed) -> tuple[Message, bool]:
    """The message, and whether it had a map."""
    late = msgpack.decode(packed.unposted or b"", type=_Late)
    message = Message(late.text, pings=late.pings, rows=late.rows, menu=late.menu, id=packed.id)
    return message, late.had_map
