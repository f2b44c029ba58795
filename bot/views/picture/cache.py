"""The picture's caches. They are shared by all encounters, and together hold at most 16 MB."""

from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import Any, ParamSpec, TypeVar

from cachetools import LRUCache
from PIL import Image

_MB = 1_000_000
_ENTRY_OVERHEAD = 700
_P = ParamSpec("_P")
_T = TypeVar("_T", bound=Image.Image | bytes)


def _size_in_bytes(value: Image.Image | bytes) -> int:
    if isinstance(value, bytes):
        return len(value) + _ENTRY_OVERHEAD
    # A sprite or a mask comes to carry its blend keys too.
    pixel = {"L": 1 + 2, "RGBA": 4 + 4}.get(value.mode, 4 + 1)
    return (value.width * pixel + 8) * value.height + _ENTRY_OVERHEAD


class SizedCache:
    """A thread-safe LRU cache of images or bytes, limited by size. Never draw on its images."""

    def __init__(self, megabytes: int) -> None:
        self._items: LRUCache[Hashable, Any] = LRUCache(megabytes * _MB, _size_in_bytes)
        self._lock = Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            try:
                return self._items[key]
            except KeyError:
                return None

    def put(self, key: Hashable, value: Image.Image | bytes) -> None:
        if _size_in_bytes(value) <= self._items.maxsize:
            with self._lock:
                self._items[key] = value

    def clear(self) -> None:
        with self._lock:
            self._items.clear()

    def cached(self, make: Callable[_P, _T]) -> Callable[_P, _T]:
        """Decorate a pure function, so that its results are cached here."""

        @wraps(make)
        def wrapper(*args: _P.args, **kwargs: _P.kwargs) -> _T:
            key = (make, args, *kwargs.items())
            value: _T | None = self.get(key)
            if value is None:
                value = make(*args, **kwargs)
                self.put(key, value)
            return value

        return wrapper


SPRITES = SizedCache(4)
TILES = SizedCache(2)
PACKED_ART = SizedCache(5)
UNPACKED_ART = SizedCache(5)
CACHES = (SPRITES, TILES, PACKED_ART, UNPACKED_ART)
