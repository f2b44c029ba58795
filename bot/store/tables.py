"""The schema. A change here needs a migration, and that migration's name in REVISION."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

REVISION = "0001"

metadata = MetaData()


def _id(name: str) -> Column[int]:
    return Column(name, BigInteger, primary_key=True, autoincrement=False)


channels = Table(
    "channels",
    metadata,
    _id("id"),
    Column("guild", BigInteger, nullable=False, index=True),
    Column("version", BigInteger, nullable=False),
    # Random with each version, since a version number can repeat after a forget or a restore.
    Column("stamp", BigInteger, nullable=False),
    Column("last_change", BigInteger, nullable=False),
    Column("last_visible_change", BigInteger, nullable=False),
    Column("journal_bytes", BigInteger, nullable=False),
    Column("waiting_key", Text),
    Column("waiting_since", Double, nullable=False),
    Column("pin_message", BigInteger),
    Column("pin_fingerprint", Text),
)

records = Table(
    "records",
    metadata,
    _id("channel"),
    Column("key", Text, primary_key=True),
    Column("value", LargeBinary, nullable=False),
)

# An undo or a redo is an entry with no `undone` and no changes: it only flips another's `undone`.
journal = Table(
    "journal",
    metadata,
    _id("channel"),
    _id("number"),
    Column("call", BigInteger, nullable=False),
    Column("actor", BigInteger),
    Column("time", Double, nullable=False),
    Column("encounter", BigInteger, nullable=False),
    Column("visible", Boolean, nullable=False),
    Column("revealed", Boolean, nullable=False),
    Column("undone", Boolean),
    Column("turned", BigInteger, nullable=False),
    Column("turned_by", BigInteger),
    Column("size", BigInteger, nullable=False),
    Column("about", Text, nullable=False),  # ` p7 s9 `: token 7 in public, token 9 in secret
    Column("events", LargeBinary, nullable=False),
    Column("changes", LargeBinary, nullable=False),
    Index("ix_journal_call", "call", unique=True),
    Index("ix_journal_next", "channel", "undone", "visible", "turned"),
)

# A message's offers and its place in the outbox share a row, which saves each move a statement.
messages = Table(
    "messages",
    metadata,
    _id("channel"),
    Column("id", Text, primary_key=True),
    Column("guild", BigInteger, nullable=False),
    Column("created", Double, nullable=False, index=True),
    Column("settled", Boolean, nullable=False),
    Column("claimed_until", Double),  # None unless it is in the outbox
    Column("offers", LargeBinary, nullable=False),
    Column("unposted", LargeBinary),
    Index(
        "ix_messages_outbox",
        "claimed_until",
        sqlite_where=text("claimed_until IS NOT NULL"),
        postgresql_where=text("claimed_until IS NOT NULL"),
    ),
)

alarms = Table(
    "alarms",
    metadata,
    _id("channel"),
    Column("kind", Text, primary_key=True),
    Column("guild", BigInteger, nullable=False),
    Column("key", Text, nullable=False),
    Column("due", Double, index=True),  # None once it has rung
)

pictures = Table(
    "pictures",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("size", BigInteger, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

# The owner is a channel for the kinds `table` and `entry`, and a user for saved items.
picture_uses = Table(
    "picture_uses",
    metadata,
    Column("kind", Text, primary_key=True),
    _id("owner"),
    Column("key", Text, primary_key=True),
    Column("digest", Text, ForeignKey("pictures.digest"), primary_key=True, index=True),
    Column("guild", BigInteger, index=True),  # whose allowance it counts against
)

# What a user keeps by name: an `encounter`, a `character` or an `import`.
shelves = Table(
    "shelves",
    metadata,
    _id("owner"),
    Column("kind", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("guild", BigInteger, index=True),
    Column("saved", Double, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

users = Table("users", metadata, _id("id"), Column("unit", Text, nullable=False))

left_servers = Table(
    "left_servers", metadata, _id("guild"), Column("since", Double, nullable=False)
)

notes = Table(
    "notes", metadata, Column("key", Text, primary_key=True), Column("value", Text, nullable=False)
)
