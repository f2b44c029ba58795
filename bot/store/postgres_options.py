"""Translates the options in a PostgreSQL address, which hosts write for libpq, for asyncpg."""

from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import URL

from bot.certificates import trusting_context
from bot.game.phrases import quoted
from bot.store.errors import StoreError

_SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
_FILES = ("sslrootcert", "sslcert", "sslkey", "sslcrl")
# asyncpg reads these only from an address, and sends the last two on to the server.
_BY_ADDRESS = (*_FILES, "sslpassword", "sslnegotiation", "options", "application_name")
# SQLAlchemy and asyncpg take these as they are.
_UNCHANGED = frozenset(
    (
        *("host", "port", "user", "password", "passfile", "database", "service", "servicefile"),
        *("target_session_attrs", "krbsrvname", "gsslib", "direct_tls", "dsn"),
        *("timeout", "command_timeout", "prepared_statement_cache_size"),
    )
)
_TRANSLATED = ("ssl", "channel_binding", "connect_timeout")


def split_options(url: URL) -> tuple[URL, dict[str, Any]]:
    """Returns the address without libpq's options, and asyncpg's arguments that replace them."""
    options = {name: values[-1] for name, values in url.normalized_query.items()}
    for name in options:
        if name not in (*_BY_ADDRESS, *_UNCHANGED, *_TRANSLATED):
            raise StoreError(
                f"DATABASE_URL has the option {quoted(name)}, which Fivefoot cannot use. "
                "Take it out of the address."
            )
    arguments = _encryption(options)
    if passed := {name: options[name] for name in _BY_ADDRESS if name in options}:
        arguments["dsn"] = f"postgresql://?{urlencode(passed)}"
    if (seconds := options.get("connect_timeout")) is not None:
        if not seconds.isdecimal():
            raise StoreError("connect_timeout in DATABASE_URL must be a whole number of seconds.")
        arguments["timeout"] = int(seconds) or None  # 0 means no limit
    return url.difference_update_query([*_BY_ADDRESS, *_TRANSLATED]), arguments


def _encryption(options: dict[str, str]) -> dict[str, Any]:
    """Returns asyncpg's `ssl` argument. `parse_url` has renamed `sslmode` to `ssl`."""
    mode = options.get("ssl")
    if mode not in (None, *_SSL_MODES):
        raise StoreError(f"sslmode in DATABASE_URL must be one of {', '.join(_SSL_MODES)}.")
    binding = options.get("channel_binding", "prefer")
    if binding not in ("disable", "prefer", "require"):
        raise StoreError("channel_binding in DATABASE_URL must be disable, prefer or require.")
    root = options.get("sslrootcert")
    for name in _FILES:
        path = options.get(name)
        if path not in (None, "system") and not Path(str(path)).is_file():
            raise StoreError(
                f"{name} in DATABASE_URL names {path}, and there is no such file. Download it "
                "from your database's host, and give its full path."
            )
    # asyncpg has no channel binding. Checking the certificate keeps out the same impostors.
    if root == "system" or (binding == "require" and not root):
        context = trusting_context()
        if "sslcert" in options:
            key, password = options.get("sslkey"), options.get("sslpassword", "")
            context.load_cert_chain(options["sslcert"], key, password)
        return {"ssl": context}
    if binding == "require" and mode != "verify-ca":
        mode = "verify-full"
    return {"ssl": mode} if mode else {}
