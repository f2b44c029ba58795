"""Which servers one process answers for."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Column, ColumnElement, true


@dataclass(frozen=True)
class Shards:
    count: int
    ids: Sequence[int]


def within(shards: Shards | None, guild: Column[int]) -> ColumnElement[bool]:
    """Discord's formula for a server's shard, as a condition. None stands for all shards."""
    if shards is None:
        return true()
    return (guild // (1 << 22) % shards.count).in_(shards.ids)
