"""Webcams, through OpenCV."""

from __future__ import annotations

import ctypes
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import parse_qsl, urlencode

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from referee.errors import InputError
from vision.quads import Image
from vision.sources.errors import UnavailableError

# The first gives the cameras their numbers. Those that only a later one knows come after them.
_BACKENDS = {"win32": (cv2.CAP_MSMF, cv2.CAP_DSHOW), "darwin": (cv2.CAP_AVFOUNDATION,)}.get(
    sys.platform, (cv2.CAP_V4L2,)
)
_REMEMBERED = "camera:"
_LINUX_PORTS = Path("/dev/v4l/by-path")


class PermissionPendingError(UnavailableError):
    """macOS may be waiting for a person to allow the camera."""


class Capture(Protocol):
    """The part of ``cv2.VideoCapture`` that a feed uses."""

    def read(self) -> tuple[bool, Image]: ...

    def get(self, setting: int, /) -> float: ...

    def set(self, setting: int, value: float, /) -> bool: ...

    def release(self) -> None: ...


@dataclass(frozen=True)
class Webcam:
    """``number`` changes whenever cameras come and go; the rest tells this one from others."""

    number: int
    name: str
    model: str = ""  # the USB vendor and product ids
    port: str = ""  # where it is plugged in, as the system names that
    twin: bool = False  # another camera has the same name and model

    @property
    def source(self) -> str:
        """How the camera is remembered. :func:`remembered_webcam` reads it back."""
        fields = {"name": self.name, "model": self.model, "port": self.port}
        return _REMEMBERED + urlencode(fields | ({"twin": "yes"} if self.twin else {}))

    def among(self, webcams: list[Webcam]) -> Webcam | None:
        """This camera as it is listed now. It may have moved port, unless it has a twin."""
        alike = [each for each in webcams if (each.name, each.model) == (self.name, self.model)]
        moved = alike[0] if len(alike) == 1 and not self.twin else None
        return next((each for each in alike if each.port == self.port), moved)


def remembered_webcam(source: str) -> Webcam | None:
    """The camera whose ``source`` this is, with no number yet; None for any other source."""
    if not source.startswith(_REMEMBERED):
        return None
    fields = dict(parse_qsl(source.removeprefix(_REMEMBERED)))
    name, model, port = (fields.get(key, "") for key in ("name", "model", "port"))
    return Webcam(-1, name, model, port, "twin" in fields)


def list_webcams() -> list[Webcam]:
    cameras = _numbered_cameras()
    kinds = [(str(c.name), f"{c.vid or 0:04x}:{c.pid or 0:04x}") for c in cameras.values()]
    counts = Counter(kinds)
    # Linux numbers its device files in the order of plugging in, but links them by port.
    ports = {str(link.resolve()): link.name for link in sorted(_LINUX_PORTS.glob("*"))}
    return [
        Webcam(number, *kind, ports.get(path := each.path or "", path), counts[kind] > 1)
        for (number, each), kind in zip(cameras.items(), kinds, strict=True)
    ]


def _numbered_cameras() -> dict[int, Any]:
    """Windows' Media Foundation does not know virtual cameras such as OBS's. DirectShow does."""
    first, *others = _BACKENDS
    cameras = {each.index: each for each in enumerate_cameras(first)}
    names = {each.name for each in cameras.values()}
    more = (each for backend in others for each in enumerate_cameras(backend))
    unlisted = (each for each in more if each.name not in names)
    return dict(sorted(cameras.items())) | dict(enumerate(unlisted, max(cameras, default=-1) + 1))


def _number_in(backend: int, number: int, webcam: Webcam | None) -> int | None:
    """Windows' two backends number the same cameras differently, so they are matched by name."""
    if webcam is None or len(_BACKENDS) == 1:
        return number
    numbers = [int(each.index) for each in enumerate_cameras(backend) if each.name == webcam.name]
    return number if number in numbers else next(iter(numbers), None)


def open_webcam(number: int) -> Capture:
    """Open a camera at 720p and 30 fps, or the nearest that it offers."""
    webcam = next((each for each in list_webcams() if each.number == number), None)
    opened = False
    for backend in _BACKENDS:
        if (own_number := _number_in(backend, number, webcam)) is None:
            continue
        capture = _capture(own_number, backend)
        opened = capture.isOpened()
        if opened and capture.read()[0]:
            return capture
        capture.release()
    raise _refusal(number, webcam, opened)


def _capture(number: int, backend: int) -> cv2.VideoCapture:
    capture = cv2.VideoCapture(number, backend)
    # Uncompressed 720p over USB 2 gives only 10 fps. DirectShow forgets the format when the
    # size changes, and V4L2 picks the size by the format, so it is set before and after.
    mjpg = (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    size = ((cv2.CAP_PROP_FRAME_WIDTH, 1280), (cv2.CAP_PROP_FRAME_HEIGHT, 720))
    for setting, value in (mjpg, *size, (cv2.CAP_PROP_FPS, 30), mjpg):
        capture.set(setting, value)
    return capture


def _refusal(number: int, webcam: Webcam | None, opened: bool) -> InputError:
    if webcam is None:
        return InputError(f"There is no camera {number}; plug one in, or use a phone or the demo.")
    if sys.platform != "darwin":
        return InputError(
            f"{webcam.name} is busy or blocked; close other programs that use it, "
            "and allow camera access in the system's privacy settings."
        )
    # Without permission, OpenCV does not open a Mac's camera at all.
    if opened:
        return UnavailableError(
            f"{webcam.name} gives no picture; open the laptop's lid, wake the iPhone if it is one, "
            "or choose another camera."
        )
    return PermissionPendingError(
        f"Waiting for permission to use {webcam.name}. If macOS asks, choose Allow; otherwise turn "
        "on speedref, or your terminal, in System Settings, under Privacy & Security, Camera."
    )


def let_go(capture: Capture, timed_out: bool) -> None:
    """Be done, once, with a capture that has given frames."""
    if timed_out and sys.platform == "darwin":
        # OpenCV's AVFoundation backend frees its last frame when a read times out, and again when
        # it is released or collected. Such a capture is therefore kept for good.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(capture))
    else:
        capture.release()
