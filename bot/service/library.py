"""What is kept apart from any one encounter: pictures, imports on hold, and each user's own."""

import secrets
from collections.abc import Iterable, Mapping

import msgspec

from bot.game import limits
from bot.game.errors import RefusedError, unknown
from bot.game.state.encounter import Encounter, Token
from bot.game.state.records import pack_whole, unpack_whole
from bot.service.base import Part
from bot.service.call import Call
from bot.store import pictures as stored_pictures
from bot.store import shelves, users
from bot.store.shelves import Item
from bot.store.users import Unit


class Library(Part):
    """A picture's digest is the SHA-256 of its bytes, in hexadecimal. Names match in any case."""

    async def pictures(self, digests: Iterable[str]) -> dict[str, bytes]:
        """Those of the pictures that are stored. Not cached: keep what is drawn from them."""
        wanted = sorted(digests)
        return await self._database.read(stored_pictures.fetch, wanted) if wanted else {}

    async def hold(self, call: Call, encounter: Encounter, pictures: Mapping[str, bytes]) -> str:
        """Keep an import for some days, until its `Confirm`. Returns the key for `held`."""
        key = secrets.token_hex(12)
        item = Item("import", call.actor.id, key, pack_whole(encounter), encounter.pictures)
        await self._database.write(shelves.hold, item, call.guild, pictures, self._clock())
        return key

    async def held(self, user: int, key: str) -> Encounter:
        """The import that this user put on hold. `act` need not be given its pictures again."""
        data = await self._database.read(shelves.fetch, "import", user, key)
        if data is None:
            raise RefusedError("That import has expired. Start it again with /encounter start.")
        return unpack_whole(data)

    async def save_encounter(self, user: int, name: str, encounter: Encounter) -> bool:
        """Returns whether it took the place of one of that name. Refused past the limit."""
        item = Item("encounter", user, name, pack_whole(encounter), encounter.pictures)
        return await self._database.write(shelves.put, item, limits.SAVED_ENCOUNTERS, self._clock())

    async def saved_encounter(self, user: int, name: str) -> Encounter:
        """Refused, with the nearest names, if there is none. Its pictures are stored already."""
        data = await self._database.read(shelves.fetch, "encounter", user, name)
        if data is None:
            names = await self.saved_encounters(user)
            raise unknown("saved encounter", name, names, "Save one with /encounter save.")
        return unpack_whole(data)

    async def saved_encounters(self, user: int) -> list[str]:
        """Their names, in alphabetical order."""
        return await self._database.read(shelves.names, "encounter", user)

    async def forget_encounter(self, user: int, name: str) -> bool:
        """Returns whether there was a saved encounter of that name."""
        return await self._database.write(shelves.remove, "encounter", user, name)

    async def save_character(self, user: int, token: Token) -> bool:
        """Keep a token as it is, under its name. Returns whether it took the place of another."""
        art = {token.art} if token.art else set()
        item = Item("character", user, token.name, msgspec.msgpack.encode(token), art)
        return await self._database.write(shelves.put, item, limits.SAVED_CHARACTERS, self._clock())

    async def character(self, user: int, name: str) -> Token | None:
        data = await self._database.read(shelves.fetch, "character", user, name)
        return None if data is None else msgspec.msgpack.decode(data, type=Token)

    async def characters(self, user: int) -> list[str]:
        """Their names, in alphabetical order."""
        return await self._database.read(shelves.names, "character", user)

    async def forget_character(self, user: int, name: str) -> bool:
        """Returns whether there was a character of that name."""
        return await self._database.write(shelves.remove, "character", user, name)

    async def unit(self, user: int) -> Unit | None:
        """What this user means by a bare `5n`, if they have said."""
        return await self._database.read(users.unit, user)

    async def set_unit(self, user: int, unit: Unit) -> None:
        await self._database.write(users.set_unit, user, unit)
