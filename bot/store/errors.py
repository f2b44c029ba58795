"""Turns database errors into one error type, with a message that an owner can act on."""

import errno
import sqlite3
import ssl
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import DecodeError
from sqlalchemy import exc


class StoreError(Exception):
    """A database failure. Its message gives the cause and the fix, and no password or game data."""


FULL = "The database's disk is full. The bot's owner must free some space; nothing stored is lost."
LOCKED = (
    "The database is locked by another program. Try again in a moment; if it lasts, the bot's "
    "owner must close whatever else has it open."
)
DAMAGED = (
    "The database is damaged, or is not a Fivefoot database. The bot's owner must check "
    "DATABASE_URL, or move the database aside and load a backup with `fivefoot restore`."
)
DISK_FAULT = (
    "The database's disk could not be read or written: it may be full or failing. The bot's "
    "owner must check it and free some space."
)
NO_ACCESS = (
    "The database cannot be opened for writing. The bot's owner must check that the place named "
    "in DATABASE_URL exists, and that the bot has permission to write there."
)
UNREACHABLE = (
    "The database server cannot be reached. Try again in a moment; if it lasts, the bot's owner "
    "must check that it is running at the host and port in DATABASE_URL."
)
BAD_LOGIN = "The database server refused the login. Check the user and password in DATABASE_URL."
NO_DATABASE = "The server has no database of the name in DATABASE_URL. Create it with `createdb`."
BAD_CERTIFICATE = (
    "The database server's certificate could not be verified. Download the CA certificate from "
    "your database's host, and name that file in DATABASE_URL with sslrootcert=PATH."
)
BAD_ENCRYPTION = (
    "An encrypted connection to the database server could not be set up. Check sslmode and "
    "channel_binding in DATABASE_URL, and the certificate files that it names."
)
BAD_OPTION = "An option in DATABASE_URL cannot be used: {}."
NEWER = (
    "This data was written by a newer version of Fivefoot, and has been left untouched. Upgrade "
    "Fivefoot, or restore a backup made by this version into a new database."
)

_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_LOCKED: LOCKED,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
    sqlite3.SQLITE_IOERR: DISK_FAULT,
    sqlite3.SQLITE_CANTOPEN: NO_ACCESS,
    sqlite3.SQLITE_READONLY: NO_ACCESS,
    sqlite3.SQLITE_PERM: NO_ACCESS,
}
_SQLITE_SCHEMA_FAULTS = ("no such table", "no such column", "has no column", "already exists")
# PostgreSQL's error codes, or their two-character classes.
_BY_SQLSTATE = {
    "53100": FULL,
    "55P03": LOCKED,
    "40": LOCKED,
    "XX": DAMAGED,
    "42P01": DAMAGED,
    "42P07": DAMAGED,
    "42703": DAMAGED,
    "58": DISK_FAULT,
    "25006": NO_ACCESS,
    "42501": NO_ACCESS,
    "08": UNREACHABLE,
    "53": UNREACHABLE,
    "57": UNREACHABLE,
    "28": BAD_LOGIN,
    "3D": NO_DATABASE,
}


@contextmanager
def explained() -> Iterator[None]:
    """Turns database errors into StoreError. Anything else is a bug, and is raised unchanged."""
    try:
        yield
    except Exception as error:
        if message := _explanation(error):
            raise StoreError(message) from error
        raise


def sqlstate(error: Exception) -> str:
    return getattr(getattr(error, "orig", error), "sqlstate", None) or ""


def is_busy(error: Exception) -> bool:
    """Returns whether SQLite gave up waiting for another connection's lock."""
    return _sqlite_code(error) == sqlite3.SQLITE_BUSY


def _sqlite_code(error: Exception) -> int:
    return getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF


def _explanation(error: Exception) -> str | None:
    cause = getattr(error, "orig", error)
    if isinstance(cause, sqlite3.Error):
        if any(fault in str(cause) for fault in _SQLITE_SCHEMA_FAULTS):
            return DAMAGED
        return _BY_SQLITE_CODE.get(_sqlite_code(error))
    if isinstance(error, DecodeError | zlib.error):
        return DAMAGED
    if isinstance(error, ssl.SSLCertVerificationError):
        return BAD_CERTIFICATE
    if isinstance(error, ssl.SSLError) or "rejected SSL upgrade" in str(cause):
        return BAD_ENCRYPTION
    if isinstance(error, OSError):
        return FULL if error.errno == errno.ENOSPC else UNREACHABLE
    if isinstance(error, exc.TimeoutError) or getattr(error, "connection_invalidated", False):
        return UNREACHABLE
    code = sqlstate(error)
    return _BY_SQLSTATE.get(code) or _BY_SQLSTATE.get(code[:2])
