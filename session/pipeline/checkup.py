"""The checks of ``speedref doctor``: a few seconds of a source through the real pipeline."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from vision.health import ADVICE, Advice, CameraWatch, Loss
from vision.reading.networks import Networks
from vision.sources.feeds import Feed
from vision.table import TableWatcher

_ADVICE_GAP = 0.3  # seconds between samples of the advice
_PERMISSION_WAIT = 60.0  # seconds for a person to answer the system's question


@dataclass(frozen=True)
class Checkup:
    size: tuple[int, int] | None
    frame_rate: float
    milliseconds_a_frame: float
    card_length: float | None  # px
    mirrored: bool
    exposure: float | None  # seconds; None if nothing moved fast enough to measure it
    problems: tuple[str, ...]


def await_permission(feed: Feed, say: Callable[[str], None]) -> None:
    if feed.awaits_permission and feed.trouble:
        say(feed.trouble)
    deadline = time.monotonic() + _PERMISSION_WAIT
    while feed.awaits_permission and not feed.received and time.monotonic() < deadline:
        feed.take(0.1)


def check_feed(feed: Feed, networks: Networks, seconds: float) -> Checkup:
    """A fault of the table is reported if it shows in most of the later half of the samples."""
    watcher, camera = TableWatcher(networks, feed.may_freeze), CameraWatch()
    samples: list[list[Advice]] = []
    of_camera: dict[Advice, None] = {}
    frames, work, size, sampled_at = 0, 0.0, None, 0.0
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and not feed.ended:
        if frame := feed.take(0.1):
            began = time.thread_time()
            watcher.see(frame)
            camera.see(frame)
            work += time.thread_time() - began
            frames, size = frames + 1, (frame.width, frame.height)
            if frame.time - sampled_at >= _ADVICE_GAP:
                samples.append(watcher.advice())
                of_camera |= dict.fromkeys(camera.advice())
                sampled_at = frame.time
    samples = samples[len(samples) // 2 :] or [watcher.advice() if frames else []]
    counts = Counter(advice for sample in samples for advice in sample)
    lasting = [advice for advice, count in counts.items() if 2 * count > len(samples)]
    trouble = feed.trouble or (None if frames else ADVICE[Loss.NO_FRAMES].text)
    table = watcher.state()
    return Checkup(
        size,
        table.frame_rate if frames else 0,
        1000 * work / max(frames, 1),
        min((pile.card_length for pile in table.piles.values()), default=None),
        table.mirrored,
        camera.exposure,
        (*filter(None, [trouble]), *(advice.text for advice in (*lasting, *of_camera))),
    )
