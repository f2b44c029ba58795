"""Knows which channels follow Avrae, without asking the database about each message."""

from collections.abc import Mapping

from bot.game.state.encounter import Encounter
from bot.service.base import Part
from bot.store import channels
from bot.store.shards import Shards


def follows_avrae(state: Encounter | None) -> bool:
    """Says whether there is a running encounter, and a DM has set it to follow Avrae."""
    return state is not None and not state.header.ended and state.settings.follow == "avrae"


class Following(Part):
    """One process serves each channel, so its own saves keep the list current."""

    async def start_hearing_avrae(self, shards: Shards | None = None) -> None:
        """Lets DMs choose `follow:avrae`, and finds the channels where they already have."""
        self._following = await self._database.read(channels.following_avrae, shards)
        self.hears_avrae = True

    @property
    def following(self) -> Mapping[int, int]:
        """The channels that follow Avrae, each with its server."""
        return self._following
