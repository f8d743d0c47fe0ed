"""Opening a file or a stream with PyAV, and finding the picture in it."""

from __future__ import annotations

import errno
import re
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from referee.errors import InputError
from vision.sources.certificates import TRUST, certificate_fault
from vision.sources.errors import UnavailableError

STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps")
_STREAM_TIMEOUT = (5.0, 3.0)  # seconds to connect, and to wait for data
# Playlist formats are left out: they would open other files and addresses.
_CONTAINERS = "mov,mp4,matroska,webm,avi,mpegts,mpeg,flv,asf,ogg,gif,h264,hevc,mjpeg,yuv4mpegpipe"
_STILL_CODECS = ("mjpeg", "png", "bmp", "gif", "webp", "tiff")
_HIGH_SPEED = 100  # frames a second; phones film slow motion at 120 and up
_PLAYBACK = 30  # frames a second at which Android plays slow motion
_LEAST_SLOW_MOTION = 3  # times; dim light alone can halve a camera's rate
# Before PyAV 19, a title that is not UTF-8 stops a file from opening unless this is passed.
_LENIENT_TAGS: dict[str, Any] = (
    {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
)


def _open(
    address: str, options: dict[str, str], timeout: tuple[float, float] | None = None
) -> InputContainer:
    opened: InputContainer = av.open(
        address, "r", container_options=options, timeout=timeout, **_LENIENT_TAGS
    )
    return opened


def open_file(path: Path, name: str) -> InputContainer:
    options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "file"}
    try:
        if path.is_file() and path.stat().st_size == 0:
            raise InputError(f"{name} is empty; copy the video again.")
        return _open(f"file:{path}", options)
    except OSError as error:
        raise InputError(f"{name} cannot be read ({error.strerror}); check the path.") from error
    except av.FFmpegError as error:
        raise InputError(
            f"{name} is not a video, or was cut off before its index was written; "
            "give a whole MP4, MOV, MKV, WebM or AVI file."
        ) from error


def open_stream(url: str, name: str) -> InputContainer:
    """Raises UnavailableError if nothing sends video there now."""
    scheme = url.split("://")[0].lower()
    if scheme not in STREAM_SCHEMES:
        raise InputError(f"{name} is not a stream address; it must begin with http:// or rtsp://.")
    options = {
        "format_whitelist": f"{_CONTAINERS},mpjpeg,rtsp",
        "probesize": "65536",
        "analyzeduration": "200000",
    }
    # PyAV warns of an option that goes unused, so each protocol gets only its own.
    if scheme.startswith("rtsp"):
        options["rtsp_transport"] = "tcp"
    else:
        options["http_proxy"] = ""  # FFmpeg would send the camera's address to the system's proxy
    trusted = url.endswith(TRUST)
    if trusted and scheme.endswith("s"):
        options["tls_verify"] = "0"
    try:
        return _open(url.removesuffix(TRUST), options, _STREAM_TIMEOUT)
    except (av.FFmpegError, OSError, ValueError) as error:
        may_be_certificate = getattr(error, "errno", None) == errno.EIO and not trusted
        if may_be_certificate and (fault := certificate_fault(url)):
            raise InputError(
                f"The certificate of the stream {name} cannot be checked ({fault}), as is usual "
                f"for a camera app. If the camera is yours, add {TRUST} to the end of its address."
            ) from error
        cause = "no answer" if isinstance(error, av.ExitError) else getattr(error, "strerror", "")
        raise UnavailableError(
            f"The stream {name} cannot be opened ({cause or 'the address is malformed'}); "
            "check that the camera app is running and that this is its video address."
        ) from error


def picture_stream(container: InputContainer) -> VideoStream | None:
    """The moving picture, passing over cover art and thumbnails."""
    best = container.streams.best("video")

    def merit(stream: VideoStream) -> tuple[bool, ...]:
        return stream.frames != 1, stream.codec_context.name not in _STILL_CODECS, stream is best

    streams = [
        stream
        for stream in container.streams.video
        if stream.codec_context is not None and not stream.disposition & Disposition.attached_pic
    ]
    return max(streams, key=merit, default=None)


def carries_times(container: InputContainer) -> bool:
    """Whether a stream says when each frame was filmed. For MJPEG, FFmpeg makes the times up."""
    return container.format.name == "rtsp"


def may_jump(container: InputContainer) -> bool:
    """Whether the format's clock may jump, as it does where two recordings are joined."""
    return container.format.name in ("mpegts", "mpeg")


def is_indexed(container: InputContainer) -> bool:
    """MP4 and MOV are read by their index, in any order, and pass over nothing."""
    return "mp4" in container.format.name


def counts_frames(container: InputContainer) -> bool:
    """AVI stores no times: its clock counts frames in the order in which they are decoded."""
    return container.format.name == "avi"


def start_of(stream: VideoStream) -> float:
    return float((stream.start_time or 0) * (stream.time_base or 0))


def picture_length(container: InputContainer, stream: VideoStream) -> float | None:
    """The seconds of picture that the file promises, if it says so apart from its sound."""
    ticks = stream.frames if counts_frames(container) else stream.duration
    if ticks and stream.time_base:
        return float(ticks * stream.time_base)
    if tag := re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", stream.metadata.get("DURATION", "")):
        return _from_start(3600 * int(tag[1]) + 60 * int(tag[2]) + float(tag[3]), stream)
    return None


def whole_length(container: InputContainer, stream: VideoStream) -> float | None:
    """The seconds that the file promises for its longest stream."""
    return _from_start(container.duration / av.time_base, stream) if container.duration else None


def _from_start(stated: float, stream: VideoStream) -> float:
    """Some Matroska writers state a length, and others the time on the clock at the end."""
    return stated - start_of(stream) if stated > start_of(stream) else stated


def tagged_slowness(container: InputContainer, stream: VideoStream) -> float:
    """Android tags every video with the rate that it asked for, slow motion or not."""
    tag = re.match(r"\d{1,4}", container.metadata.get("com.android.capture.fps", ""))
    captured = int(tag[0]) if tag else 0
    ratio = captured / max(float(stream.average_rate or 0), _PLAYBACK)
    return round(ratio) if captured >= _HIGH_SPEED and ratio >= _LEAST_SLOW_MOTION else 1
