"""The one place that locks a channel, loads, acts and saves, and the way in to all stored data."""

from bot.service.call import AlreadyDoneError, Call
from bot.service.delivery import Alarm, Unposted
from bot.service.service import Service
from bot.store.backup import backup, restore
from bot.store.channels import Pin
from bot.store.checkup import check_database
from bot.store.errors import StoreError
from bot.store.shards import Shards

__all__ = [
    "Alarm",
    "AlreadyDoneError",
    "Call",
    "Pin",
    "Service",
    "Shards",
    "StoreError",
    "Unposted",
    "backup",
    "check_database",
    "restore",
]
