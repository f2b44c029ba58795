"""Discord's rate limits. Responses to interactions are exempt from the global one."""

import time
from dataclasses import dataclass

from tests.loopback.wire import respond

GLOBAL = (50, 1)  # requests, and seconds
# Discord does not publish its limits for each route. This is the one that bots usually see.
CHANNEL = (5, 5)


@dataclass
class _Window:
    ends: float
    left: int


class RateLimits:
    def __init__(self):
        self.enforced = False
        self.refused = 0
        self._windows = {}

    async def guard(self, request, handler):
        route = request.match_info
        if not self.enforced or "token" in route or not request.path.startswith("/api"):
            return await handler(request)
        if (overall := self._take("global", *GLOBAL)).left < 0:
            return self._refuse(overall, is_global=True)
        if "channel" not in route or request.method == "GET":
            return await handler(request)
        bucket = f"{request.method} {route.route.resource.canonical}"
        window = self._take((bucket, route["channel"]), *CHANNEL)
        response = self._refuse(window) if window.left < 0 else await handler(request)
        response.headers.update(
            {
                "X-RateLimit-Bucket": bucket,
                "X-RateLimit-Limit": str(CHANNEL[0]),
                "X-RateLimit-Remaining": str(max(window.left, 0)),
                "X-RateLimit-Reset-After": f"{window.ends - time.monotonic():.3f}",
            }
        )
        return response

    def _take(self, key, count, seconds):
        now = time.monotonic()
        if key not in self._windows or self._windows[key].ends <= now:
            self._windows[key] = _Window(now + seconds, count)
        self._windows[key].left -= 1
        return self._windows[key]

    def _refuse(self, window, is_global=False):
        self.refused += 1
        wait = window.ends - time.monotonic()
        return respond({"message": "Too many", "retry_after": wait, "global": is_global}, 429)
