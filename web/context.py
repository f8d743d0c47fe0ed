"""The parts of the running product, which the views share."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field
from typing import Protocol

from flask import current_app

from session.exchange.uploads import Uploads
from session.live import Live
from session.storage.store import Store
from web.pairing import Pairing
from web.rate_limits import FRAMES_A_SECOND, RateLimit
from web.server import THREADS


class IconOffer(Protocol):
    @property
    def is_open(self) -> bool: ...

    def answer(self, accept: bool) -> None: ...


@dataclass(frozen=True)
class Parts:
    live: Live
    pairing: Pairing
    uploads: Uploads
    icon_offer: IconOffer | None
    frame_limit: RateLimit = field(default_factory=lambda: RateLimit(FRAMES_A_SECOND, "frames"))
    # Half the threads stay free for commands and frames, however many pages are waiting.
    waiting_room: threading.Semaphore = field(
        default_factory=lambda: threading.Semaphore(THREADS // 2)
    )


def parts() -> Parts:
    found: Parts = current_app.extensions["speedref"]
    return found


def store() -> Store:
    return parts().live.store
