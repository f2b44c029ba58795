"""The encounters in use, kept decoded so that a command need not load them."""

from cachetools import LRUCache

from bot.game.limits import MIB
from bot.store.channels import Snapshot

CACHE_BYTES = 8 * MIB


class Snapshots:
    """A cache for the event loop only. An entry may be stale: compare its stamp to be sure."""

    def __init__(self) -> None:
        self._cache: LRUCache[int, Snapshot] = LRUCache(CACHE_BYTES, getsizeof=weight)

    def get(self, channel: int) -> Snapshot | None:
        return self._cache.get(channel)

    def put(self, channel: int, snapshot: Snapshot) -> None:
        self.drop(channel)
        if snapshot.stamp is not None and weight(snapshot) <= self._cache.maxsize:
            self._cache[channel] = snapshot

    def drop(self, channel: int) -> None:
        self._cache.pop(channel, None)


def weight(snapshot: Snapshot) -> int:
    """Estimates how many bytes a snapshot takes in memory."""
    state = snapshot.state
    if state is None:
        return 1000
    ground, fog = state.ground, state.fog
    grounds = (ground, state.memory.ground) if state.memory else (ground,)
    packed = tuple(p for g in grounds for p in (g.packed_cells, g.packed_walls, g.packed_windows))
    masks = (fog.explored, fog.revealed, fog.covered, fog.outdated)
    steps = sum(len(token.trail.footfalls) for token in state.tokens.values() if token.trail)
    steps += sum(len(ruling.path) for ruling in state.rulings.values())
    steps += sum(len(turn.ended) + 1 for turn in state.turns.past)
    large = len(state.tokens) + len(state.zones) + len(state.rulings)
    small = len(state.doors) + len(state.attacks) + len(state.absences)
    packed += tuple(kept.packed for kept in state.kept_maps.values())
    return 5000 + sum(map(len, packed + masks)) + 1400 * large + 750 * small + 200 * steps
