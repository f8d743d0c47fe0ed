"""How often one address may ask."""

from __future__ import annotations

from flask import abort, request
from token_bucket import Limiter, MemoryStorage

REQUESTS_A_SECOND = 500  # ten open pages make about a hundred
FRAMES_A_SECOND = 60


class RateLimit:
    """Each address may also ask for a second's worth at once."""

    def __init__(self, rate: int, what: str) -> None:
        self._limiter = Limiter(rate, rate, MemoryStorage())
        self._refusal = f"Too many {what}: the limit is {rate} a second."

    def spend(self) -> None:
        if not self._limiter.consume(request.remote_addr or "unknown"):
            abort(429, self._refusal)
