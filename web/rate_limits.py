"""How often one address may ask."""

from __future__ import annotations

from flask import abort, request
from limits import RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

REQUESTS_A_SECOND = 500  # ten open pages make about a hundred
FRAMES_A_SECOND = 60


class RateLimit:
    def __init__(self, rate: int, what: str) -> None:
        self._limit, self._what = RateLimitItemPerSecond(rate), what
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def spend(self) -> None:
        if not self._limiter.hit(self._limit, request.remote_addr or ""):
            abort(429, f"Too many {self._what}: the limit is {self._limit.amount} a second.")
