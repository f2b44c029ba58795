"""A channel's row and its records."""

from typing import NamedTuple


class Pin(NamedTuple):
    message: int
    fingerprint: str  # of what it shows
