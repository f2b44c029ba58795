"""Every fault of the database, as one error in words that an owner can act on."""


class StoreError(Exception):
    """The message names the cause and the cure, and holds no password and no game data."""
