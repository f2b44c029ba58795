"""A thing that a DM has put on one square."""

from typing import Literal

from msgspec import Struct

from bot.rules.grid.square import Square
from bot.rules.model.light import Light

MarkKind = Literal["light", "stairs", "note"]


class Mark(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A fixed light, a staircase or a room key. Each kind uses only its own fields."""

    id: int
    kind: MarkKind
    at: Square
    to: Square | None = None  # stairs: their other end
    feet: int | None = None  # stairs: what taking them costs
    source: Light | None = None  # light: what shines there
    seen: bool = False  # stairs: the party has seen an end of them, and remembers
    text: str = ""  # note: for DMs only
