"""The pieces that clips and highlight videos are cut from: stretches of a game, and title cards."""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
from PIL import ImageDraw

from referee.cards import Card
from referee.errors import InputError
from session.recording.card_faces import PAPER, draw_card
from session.recording.encoding import VideoWriter
from session.recording.lettering import write
from session.reports.shown import MomentReport
from session.storage.store import Store
from session.storage.videos import videos_of
from vision.frames import Frame
from vision.quads import Image
from vision.videos import Video

_WIDTH, _HEIGHT, _CAPTION = 854, 480, 56  # px
_MARGIN = 24  # px beside a line of text
_STILL_GAP = 0.1  # seconds between the frames of a drawn picture
_FELT, _NIGHT, _GOLD = "#0f4636", "#081a15", "#ffd15c"


@dataclass(frozen=True)
class Shot:
    """A stretch of the session's clock, played ``slowed`` times slower than life."""

    start: float
    end: float
    caption: str
    slowed: float = 1

    @property
    def seconds(self) -> float:
        return (self.end - self.start) * self.slowed


@dataclass(frozen=True)
class TitleCard:
    title: str
    lines: tuple[str, ...]
    seconds: float


def write_film(
    store: Store,
    session: str,
    moments: Sequence[MomentReport],
    parts: Iterable[Shot | TitleCard],
    path: Path,
) -> None:
    """From the recording where there is one, and otherwise with cards drawn from ``moments``."""
    writer = VideoWriter(
        path, _WIDTH, _HEIGHT + _CAPTION, 0, quality=23, preset="veryfast", crash_safe=False
    )
    with contextlib.closing(writer):
        clock = 0.0
        for part in parts:
            frames = _shot(store, session, moments, part) if isinstance(part, Shot) else _card(part)
            for frame in frames:
                writer.write(replace(frame, time=clock + frame.time))
            clock += part.seconds


def _shot(
    store: Store, session: str, moments: Sequence[MomentReport], shot: Shot
) -> Iterator[Frame]:
    strip, canvas = _blank(_CAPTION, _NIGHT)
    write(canvas, shot.caption, (_WIDTH // 2, 38), 28, _WIDTH - 2 * _MARGIN, PAPER)
    caption, first = _pixels(strip), True
    pictures = _filmed(store, session, shot)
    opening = next(pictures, None)
    for time, picture in itertools.chain([opening], pictures) if opening else _drawn(moments, shot):
        at, first = 0 if first else (time - shot.start) * shot.slowed, False
        yield Frame.from_bgr(at, np.vstack([picture, caption]))


def _filmed(store: Store, session: str, shot: Shot) -> Iterator[tuple[float, Image]]:
    for each in videos_of(store, session, shot.start, shot.end):
        # A file that a crash left without one whole fragment is as good as none.
        with contextlib.suppress(InputError), Video(each.path) as video:
            for frame in video.frames(max(shot.start - each.start, 0)):
                if frame.time + each.start >= shot.end:
                    break
                yield frame.time + each.start, _fitted(frame)


def _fitted(frame: Frame) -> Image:
    zoom = min(_WIDTH / frame.width, _HEIGHT / frame.height)
    width, height = max(int(frame.width * zoom), 1), max(int(frame.height * zoom), 1)
    top, left = (_HEIGHT - height) // 2, (_WIDTH - width) // 2
    page = np.zeros((_HEIGHT, _WIDTH, 3), np.uint8)
    page[top : top + height, left : left + width] = cv2.resize(frame.bgr(), (width, height))
    return page


def _drawn(moments: Sequence[MomentReport], shot: Shot) -> Iterator[tuple[float, Image]]:
    for time in np.arange(shot.start, shot.end, _STILL_GAP).tolist():
        tops = next((moment.tops for moment in reversed(moments) if moment.time <= time), [])
        yield time, _table(tuple(tops))


@functools.lru_cache(maxsize=1)
def _table(tops: tuple[str | None, ...]) -> Image:
    picture, canvas = _blank(_HEIGHT, _FELT)
    for left, top in zip((190, 450), tops, strict=False):
        if top:
            draw_card(canvas, Card.parse(top), (left, 90, left + 214, 390))
    return _pixels(picture)


def _card(card: TitleCard) -> Iterator[Frame]:
    picture, canvas = _blank(_HEIGHT + _CAPTION, _FELT)
    middle, width, top = _WIDTH // 2, _WIDTH - 4 * _MARGIN, 280 - 24 * len(card.lines)
    write(canvas, card.title, (middle, top), 76, width, _GOLD)
    for number, line in enumerate(card.lines):
        write(canvas, line, (middle, top + 66 + 46 * number), 32, width, PAPER)
    frame = Frame.from_bgr(0, _pixels(picture))
    return (replace(frame, time=time) for time in np.arange(0, card.seconds, _STILL_GAP).tolist())


def _blank(height: int, colour: str) -> tuple[PIL.Image.Image, ImageDraw.ImageDraw]:
    picture = PIL.Image.new("RGB", (_WIDTH, height), colour)
    return picture, ImageDraw.Draw(picture)


def _pixels(picture: PIL.Image.Image) -> Image:
    return cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR)
