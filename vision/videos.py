"""Frames from a video file or a network stream, and what was wrong with the file."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from types import TracebackType
from typing import Self

import av
import numpy as np
from av.sidedata.sidedata import Type as SideData

from referee.errors import InputError
from vision.frames import LEAST_SIDE, MOST_PIXELS, Frame
from vision.sources import containers
from vision.sources.addresses import public_address
from vision.sources.decoding import Decoder
from vision.sources.paths import pasted_path
from vision.sources.turning import Steadier

LONGEST_VIDEO = 12 * 3600  # seconds
LEAST_SLOWED, MOST_SLOWED = 1 / 64, 64  # times slower than life; phones go up to 32
FEWEST_FRAMES = 12  # a second; with fewer, a quick card can come and go between two
_FASTEST_RATE = 45  # frames a second; beyond it, frames are skipped, since they add nothing
_CUT_OFF = 1.0  # seconds by which a whole video may fall short of its stated length
_UNSEEN = 0.2  # seconds of damage in which a card could be played and covered
_MOST_SPANS = 5  # damaged stretches named in a note
_BLACK = 16


@dataclass(frozen=True, slots=True)
class Span:
    """Seconds on the video's clock."""

    start: float
    end: float


def _upright(time: float, frame: av.VideoFrame, turns: int, flipped: bool) -> Frame:
    upright = Frame.from_video(time, frame, turns)
    if flipped:
        planes = (upright.luma, upright.blue, upright.red)
        return Frame(time, *(np.ascontiguousarray(plane[::-1]) for plane in planes))
    return upright


def _orientation(frame: av.VideoFrame) -> tuple[int, bool]:
    """The display matrix's quarter turns, and whether a flip from top to bottom follows them."""
    matrix = frame.side_data.get(SideData.DISPLAYMATRIX)
    if matrix is None:
        return 0, False
    a, b, _, c, d, *_ = np.frombuffer(bytes(matrix), np.int32).astype(float)
    flipped = a * d - b * c < 0
    turns = round(frame.rotation / 90)
    return (-turns if flipped else turns), bool(flipped)


class Video:
    """An open file or stream. Raises InputError, naming it, if it holds no usable video."""

    def __init__(
        self, source: str | Path, name: str | None = None, slowed: float | None = None
    ) -> None:
        """A str is a stream's address.

        ``slowed`` is how many times slower than life it plays: 1 is normal speed, 0.5 is sped up
        to double, and None leaves it to the file's own tag.
        """
        if slowed is not None and not LEAST_SLOWED <= slowed <= MOST_SLOWED:
            raise InputError(f"slowed must be a number from 1/64 to {MOST_SLOWED}.")
        self.live = isinstance(source, str)
        self.cut_off_at: float | None = None
        self.damage: list[Span] = []
        self.frame_rate: float | None = None  # of the frames given, once they have all been read
        self._too_long = False
        if isinstance(source, str):
            self.name = name or public_address(source)
            self._container = containers.open_stream(source, self.name)
        else:
            self.name = name or str(pasted_path(source))
            self._container = containers.open_file(pasted_path(source), self.name)
        try:
            self._stream = self._checked_stream()
            self._slowed = slowed or containers.tagged_slowness(self._container, self._stream)
            self.duration = self._checked_duration()
        except InputError:
            self.close()
            raise

    def _checked_stream(self) -> av.VideoStream:
        stream = containers.picture_stream(self._container)
        if stream is None:
            raise InputError(f"{self.name} has no picture that can be decoded; give a video.")
        width, height = stream.codec_context.width, stream.codec_context.height
        if width * height > MOST_PIXELS or 0 < min(width, height) < LEAST_SIDE:
            raise InputError(
                f"{self.name} is {width} by {height} pixels, outside the limits; use 360p to 8K."
            )
        stream.codec_context.options = {"max_pixels": str(MOST_PIXELS)}
        if width * height > 1920 * 1080 and not self.live:
            stream.codec_context.thread_type = "AUTO"
        else:
            stream.codec_context.thread_count = 1
        return stream

    def _checked_duration(self) -> float | None:
        length = containers.picture_length(
            self._container, self._stream
        ) or containers.whole_length(self._container, self._stream)
        if length is None or length <= LONGEST_VIDEO:
            return length and length / self._slowed
        if containers.may_jump(self._container):
            return None  # its length was guessed from the first and last times on the clock
        raise InputError(
            f"{self.name} is over the limit of {LONGEST_VIDEO // 3600} hours; split it up."
        )

    @property
    def codec(self) -> str:
        return self._stream.codec_context.name

    @property
    def carries_times(self) -> bool:
        return containers.carries_times(self._container)

    def frames(self, start: float = 0.0) -> Iterator[Frame]:
        """Upright frames from ``start`` on, timed from the video's beginning.

        A damaged stretch comes as one black frame, so that every reader counts it as unseen.
        """
        if start > 0:
            zero = containers.start_of(self._stream)
            self._container.seek(int((start * self._slowed + zero) * av.time_base))
        decoder, self.damage = Decoder(self._container, self._stream, self.live), []
        last: Frame | None = None
        orientation, steps, steadier = None, [], Steadier(self.live)
        for decoded in decoder.frames():
            time = decoded.time / self._slowed
            if decoded.time > LONGEST_VIDEO and not self.live:
                self._too_long = True
                break
            orientation = orientation or _orientation(decoded.frame)
            if decoded.after_damage:
                yield from self._lose(last, start, time)
            elif last and not self.live:
                if time - last.time <= 1 / _FASTEST_RATE:
                    continue
                steps.append(time - last.time)
            if time >= start:
                yield (last := steadier.steady(_upright(time, decoded.frame, *orientation)))
        if last is None and start == 0:
            raise InputError(f"{self.name} has no frame that can be decoded; it may be damaged.")
        self.frame_rate = 1 / float(np.median(steps)) if steps else None
        if last and not self.live and not self._too_long:
            yield from self._end(decoder, last)

    def _lose(self, last: Frame | None, start: float, until: float) -> Iterator[Frame]:
        span = Span(last.time if last else start, until)
        if last or until - start > _CUT_OFF:
            self.damage.append(span)
        if last and span.end - span.start > _UNSEEN:
            black = np.full_like(last.luma, _BLACK)
            yield replace(last, time=last.time + _UNSEEN / 2, luma=black)

    def _end(self, decoder: Decoder, last: Frame) -> Iterator[Frame]:
        promised, reached = (
            containers.picture_length(self._container, self._stream),
            decoder.picture_end,
        )
        if promised is None:
            promised = containers.whole_length(self._container, self._stream)
            reached = decoder.file_end
        reached = max(reached, last.time * self._slowed)
        end = decoder.picture_end / self._slowed
        if decoder.damaged_at is not None and end - last.time > _CUT_OFF:
            yield from self._lose(last, 0, end)
        if promised and reached < promised - _CUT_OFF and not containers.may_jump(self._container):
            self.cut_off_at = max(end, last.time)

    @property
    def warnings(self) -> list[str]:
        """What was wrong with the frames read so far, and what became of it."""
        notes = []
        if self.damage:
            spans = [f"from {each.start:.1f} to {each.end:.1f} s" for each in self.damage]
            if more := len(spans[_MOST_SPANS:]):
                spans[_MOST_SPANS:] = [f"in {more} more places"]
            notes.append(
                f"The file is damaged {', '.join(spans)}; that time counts as unseen, "
                "and the rest was refereed."
            )
        if self.cut_off_at is not None:
            notes.append(
                f"The file is cut off at {self.cut_off_at:.0f} s; what is there was refereed."
            )
        if self._too_long:
            notes.append(
                f"Only the first {LONGEST_VIDEO // 3600} hours were refereed; split the file up."
            )
        if self.frame_rate and round(self.frame_rate) < FEWEST_FRAMES:
            notes.append(
                f"It has {self.frame_rate:.0f} frames a second, too few to see every card; "
                "film at 30 frames a second, in more light."
            )
        return notes

    def close(self) -> None:
        self._container.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self.close()
