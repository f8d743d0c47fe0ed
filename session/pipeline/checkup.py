"""The checks of ``speedref doctor``: a stretch of a source, judged as the guide judges it."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from vision.frames import Frame
from vision.quality.advice import Advice
from vision.quality.inspector import Inspector
from vision.reading.networks import Networks
from vision.reading.signs import DeckLetters
from vision.sources.feeds import Feed, FileFeed
from vision.table import TableWatcher

_PERMISSION_WAIT = 60.0  # seconds for a person to answer the system's question
_LASTING = 0.25  # share of the time for which advice must stand, for a table to fail
_NOT_READY = (Advice.NO_PILES, Advice.NO_FACES, Advice.DARKENING)  # a problem only if it stays


@dataclass(frozen=True)
class Checkup:
    size: tuple[int, int] | None
    frame_rate: float
    milliseconds_a_frame: float
    card_length: float | None  # px
    mirrored: bool
    exposure: float | None  # seconds; None if nothing moved fast enough to measure it
    stops_down: int  # by which the camera's exposure was lowered
    problems: tuple[str, ...]


def await_permission(feed: Feed, say: Callable[[str], None]) -> None:
    if feed.awaits_permission and feed.trouble:
        say(feed.trouble)
    deadline = time.monotonic() + _PERMISSION_WAIT
    while feed.awaits_permission and not feed.received and time.monotonic() < deadline:
        feed.take(0.1)


def check_feed(feed: Feed, networks: Networks, letters: DeckLetters, seconds: float) -> Checkup:
    inspector = Inspector(feed.may_darken)
    watcher = TableWatcher(networks, feed.may_freeze, letters, inspector)
    given: list[Advice | None] = []
    work, size = 0.0, None
    for frame in _frames(feed, seconds):
        began = time.thread_time()
        watcher.see(frame)
        work += time.thread_time() - began
        feed.stops_down, size = inspector.dimmer.stops, (frame.width, frame.height)
        given.append(watcher.advice())
    advice, table = lasting_advice(given), watcher.state()
    problems = [feed.trouble, advice.text if advice and (given or not feed.trouble) else None]
    return Checkup(
        size,
        table.frame_rate if given else 0,
        1000 * work / max(len(given), 1),
        min((pile.card_length for pile in table.piles.values()), default=None),
        table.mirrored,
        inspector.faults.exposure.exposure,
        feed.stops_down,
        tuple(filter(None, problems)),
    )


def lasting_advice(given: Iterable[Advice | None]) -> Advice | None:
    """The verdict on a stretch, from the advice at each of its frames."""
    given = list(given)
    counts = Counter(each for each in given if each not in _NOT_READY)
    passed = counts.pop(None, 0)
    if counts.total() > _LASTING * (counts.total() + passed):
        # Once hands have shown a blur to be a video call's, it has been that all along.
        if counts[Advice.BACKGROUND_BLUR]:
            counts[Advice.BACKGROUND_BLUR] += counts.pop(Advice.BLURRED, 0)
        return counts.most_common(1)[0][0]
    if passed:
        return None
    return given[-1] if given else Advice.NO_FRAMES


def _frames(feed: Feed, seconds: float) -> Iterator[Frame]:
    """A file is read as fast as it can be, and ``seconds`` are of its own."""
    is_file, deadline = isinstance(feed, FileFeed), time.monotonic() + seconds
    if isinstance(feed, FileFeed):
        feed.hurry()
    while (is_file or time.monotonic() < deadline) and not feed.ended:
        if frame := feed.take(0.1):
            if is_file and frame.time > seconds:
                return
            yield frame
