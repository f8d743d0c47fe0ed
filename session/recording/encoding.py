"""Writing H.264 that browsers play, and that survives the process being killed."""

from __future__ import annotations

import io
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import av

from vision.frames import Frame

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer as Buffer

_MILLISECOND = Fraction(1, 1000)
_KEY_INTERVAL = 1.0  # seconds; each key frame closes a fragment, so a crash loses no more


class _Sink(io.FileIO):
    """A file that keeps a failure to itself: FFmpeg's muxer can crash the process after one."""

    failure: OSError | None = None

    def write(self, data: Buffer) -> int:
        rest = memoryview(data)
        try:
            while rest and self.failure is None:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.failure = error
        return len(memoryview(data))

    def check(self) -> None:
        if self.failure:
            raise self.failure


class VideoWriter:
    """Frames keep their own times, less ``start``. All must be of one size.

    Raises OSError if the file cannot be written, as on a full disk.
    """

    def __init__(
        self,
        path: Path,
        width: int,
        height: int,
        start: float,
        quality: int = 26,
        preset: str = "superfast",
        crash_safe: bool = True,
    ) -> None:
        self.start, self.size = start, (width, height)
        self._crash_safe = crash_safe
        self._last_stamp, self._key_at = -1, start
        flags = {"movflags": "hybrid_fragmented+frag_keyframe", "flush_packets": "1"}
        self._sink = _Sink(path, "w")
        self._container = av.open(
            self._sink, "w", "mp4", container_options=flags if crash_safe else {}
        )
        options = {"crf": str(quality), "preset": preset, "threads": "1", "forced-idr": "1"}
        options |= {"tune": "zerolatency"} if crash_safe else {}
        self._stream = self._container.add_stream("libx264", 30, options=options)
        codec = self._stream.codec_context
        codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
        # With the default of one frame, uneven times collide in the muxer.
        codec.time_base = _MILLISECOND

    def write(self, frame: Frame) -> None:
        picture = av.VideoFrame.from_ndarray(frame.packed(), "yuv420p")
        self._last_stamp = max(round((frame.time - self.start) * 1000), self._last_stamp + 1)
        picture.pts, picture.time_base = self._last_stamp, _MILLISECOND
        if self._crash_safe and frame.time - self._key_at >= _KEY_INTERVAL:
            picture.pict_type, self._key_at = av.video.frame.PictureType.I, frame.time
        self._container.mux(self._stream.encode(picture))
        self._sink.check()

    def close(self) -> None:
        with self._sink, self._container:
            self._container.mux(self._stream.encode())
        self._sink.check()
