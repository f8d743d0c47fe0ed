"""A stretch of a recording, cut down to the centre piles even if the room was recorded."""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from referee.errors import InputError
from referee.events import Pile
from session.recording.encoding import VideoWriter
from session.recording.filming import PILES_MARGIN, TABLE_MARGIN
from session.storage.videos import StoredVideo
from vision.frames import Box, Frame
from vision.reading.networks import Networks
from vision.table import TableWatcher
from vision.videos import Video

_LOOK = 0.25  # seconds between looks at where the piles are
_LONGEST_SIDE = 640  # px; the cards stay legible, and a game takes a few megabytes


@dataclass(frozen=True)
class Stretch:
    """``start`` and ``end`` are on the session's clock."""

    videos: list[StoredVideo]
    start: float
    end: float


def table_frames(stretch: Stretch, networks: Networks) -> Iterator[Frame]:
    """Timed from the stretch's start. Frames in which the piles are not found are left out."""
    for stored in stretch.videos:
        watcher, looked_at = TableWatcher(networks), -math.inf
        box: Box | None = None
        for frame in _frames_of(stored, stretch):
            if frame.time - looked_at >= _LOOK:
                watcher.see(frame)
                box, looked_at = _box_to_show(watcher, frame, box), frame.time
            if box:
                yield frame.cropped(box).shrunk(_LONGEST_SIDE)


def write_table_video(stretch: Stretch, networks: Networks, path: Path) -> bool:
    """Returns False, and writes nothing, if there is nothing to show."""
    frames = table_frames(stretch, networks)
    first = next(frames, None)
    if first is None:
        return False
    # A black frame at the start keeps the video on the clock of the calls.
    black = replace(first, time=0, luma=first.luma * 0)
    writer = VideoWriter(path, first.width, first.height, 0, preset="veryfast", crash_safe=False)
    with contextlib.closing(writer):
        for frame in itertools.chain([black, first], frames):
            writer.write(frame.resized(first.width, first.height))
    return True


def _frames_of(stored: StoredVideo, stretch: Stretch) -> Iterator[Frame]:
    """A file that has only just been begun, or is damaged, gives none."""
    with contextlib.suppress(InputError), Video(stored.path) as video:
        for frame in video.frames(max(stretch.start - stored.start, 0)):
            if stored.start + frame.time > stretch.end:
                return
            yield replace(frame, time=stored.start + frame.time - stretch.start)


def _box_to_show(watcher: TableWatcher, frame: Frame, box: Box | None) -> Box | None:
    """It stays still for as long as the piles are within it."""
    piles = watcher.box_around(frame, Pile, PILES_MARGIN)
    if piles is None or watcher.loss:
        return None
    return box if box and box.contains(piles) else watcher.box_around(frame, Pile, TABLE_MARGIN)
