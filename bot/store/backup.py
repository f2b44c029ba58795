"""All stored data as one file, which any supported database can take in."""

from pathlib import Path


async def backup(database_url: str, path: Path) -> int:
    """Write one consistent copy, even while the bot runs. Returns how many channels it holds."""
    raise NotImplementedError


async def restore(database_url: str, path: Path, *, replace: bool = False) -> int:
    """Load a backup, all or nothing. A database that holds data is refused unless `replace`."""
    raise NotImplementedError
