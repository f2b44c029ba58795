"""Stores what belongs to no single encounter: pictures, waiting imports and users' saves."""

import hashlib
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
from bot.store import saved_items, users
from bot.store.saved_items import Item
from bot.store.users import Unit


class Library(Part):
    """A picture's digest is the SHA-256 of its bytes, in hexadecimal. Names match in any case."""

    async def pictures(self, digests: Iterable[str]) -> dict[str, bytes]:
        """Returns those of the pictures that are stored. They are read afresh each time."""
        wanted = sorted(digests)
        return await self._database.read(stored_pictures.fetch, wanted) if wanted else {}

    async def hold(self, call: Call, encounter: Encounter, pictures: Mapping[str, bytes]) -> str:
        """Keep an import for some days, until its `Confirm`. Returns the key for `held`."""
        key = secrets.token_hex(12)
        item = Item("import", call.actor.id, key, pack_whole(encounter), encounter.pictures)
        await self._database.write(saved_items.hold, item, call.guild, pictures, self._clock())
        return key

    async def hold_file(self, call: Call, data: bytes) -> str:
        """Keeps part of an upload for as long as an import. Returns its digest, for `pictures`."""
        digest = hashlib.sha256(data).hexdigest()
        item = Item("import", call.actor.id, secrets.token_hex(12), b"", {digest})
        files = {digest: data}
        await self._database.write(saved_items.hold, item, call.guild, files, self._clock())
        return digest

    async def held(self, user: int, key: str) -> Encounter:
        """The import that this user put on hold. `act` need not be given its pictures again."""
        data = await self._database.read(saved_items.fetch, "import", user, key)
        if data is None:
            raise RefusedError("That import has expired. Start it again with /encounter start.")
        return unpack_whole(data)

    async def save_encounter(self, user: int, name: str, encounter: Encounter) -> bool:
        """Saves an encounter, up to the limit. Returns whether it replaced one of that name."""
        item = Item("encounter", user, name, pack_whole(encounter), encounter.pictures)
        return await self._database.write(
            saved_items.put, item, limits.SAVED_ENCOUNTERS, self._clock()
        )

    async def saved_encounter(self, user: int, name: str) -> Encounter:
        """Loads a saved encounter, or refuses with the nearest names. Its pictures are stored."""
        data = await self._database.read(saved_items.fetch, "encounter", user, name)
        if data is None:
            names = await self.saved_encounters(user)
            raise unknown("saved encounter", name, names, "Save one with /encounter save.")
        return unpack_whole(data)

    async def saved_encounters(self, user: int) -> list[str]:
        """Returns the names of the user's saved encounters, in alphabetical order."""
        return await self._database.read(saved_items.names, "encounter", user)

    async def forget_encounter(self, user: int, name: str) -> bool:
        """Deletes a saved encounter. Returns whether there was one of that name."""
        return await self._database.write(saved_items.remove, "encounter", user, name)

    async def save_character(self, user: int, token: Token) -> bool:
        """Saves a token under its name. Returns whether it replaced another."""
        art = {token.art} if token.art else set()
        item = Item("character", user, token.name, msgspec.msgpack.encode(token), art)
        return await self._database.write(
            saved_items.put, item, limits.SAVED_CHARACTERS, self._clock()
        )

    async def character(self, user: int, name: str) -> Token | None:
        data = await self._database.read(saved_items.fetch, "character", user, name)
        return None if data is None else msgspec.msgpack.decode(data, type=Token)

    async def characters(self, user: int) -> list[str]:
        """Returns the names of the user's characters, in alphabetical order."""
        return await self._database.read(saved_items.names, "character", user)

    async def forget_character(self, user: int, name: str) -> bool:
        """Deletes a character. Returns whether there was one of that name."""
        return await self._database.write(saved_items.remove, "character", user, name)

    async def unit(self, user: int) -> Unit | None:
        """What this user means by a bare `5n`, if they have said."""
        return await self._database.read(users.unit, user)

    async def set_unit(self, user: int, unit: Unit) -> None:
        await self._database.write(users.set_unit, user, unit)
