"""Lowering a webcam's exposure, and putting it back. Each system does that in its own way."""

from __future__ import annotations

import sys
from dataclasses import dataclass

import cv2

from vision.sources.webcams import Capture

_V4L2_MANUAL = 1
_WINDOWS_AUTOMATIC = 1


@dataclass(frozen=True)
class _Setting:
    mode: float
    exposure: float


class WebcamExposure:
    """Touches nothing until it is asked to lower it. A camera that refuses is left as it is."""

    def __init__(self, capture: Capture) -> None:
        self._capture = capture
        self._stops = 0
        self._own: _Setting | None = None  # the camera's, while it is overridden

    def lower_by(self, stops: int) -> None:
        """Each stop halves the camera's own exposure. With none, the camera chooses again."""
        if stops == self._stops:
            return
        self._stops = stops
        if stops and sys.platform == "win32":
            self._lower_on_windows(stops)
        elif stops:
            self._lower_with_v4l2(stops)
        elif self._own:
            # In this order, since setting an exposure turns the automatic one off on Windows.
            self._capture.set(cv2.CAP_PROP_EXPOSURE, self._own.exposure)
            self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, self._own.mode)
            self._own = None

    def _lower_on_windows(self, stops: int) -> None:
        """The exposure is in stops. OpenCV cannot read the mode, so automatic is assumed."""
        own = self._own or _Setting(_WINDOWS_AUTOMATIC, self._capture.get(cv2.CAP_PROP_EXPOSURE))
        if self._capture.set(cv2.CAP_PROP_EXPOSURE, own.exposure - stops):
            self._own = own

    def _lower_with_v4l2(self, stops: int) -> None:
        """The exposure is a time. A camera that has no such setting, as on macOS, gives none."""
        get = self._capture.get
        own = self._own or _Setting(get(cv2.CAP_PROP_AUTO_EXPOSURE), get(cv2.CAP_PROP_EXPOSURE))
        if own.exposure > 0 and self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _V4L2_MANUAL):
            self._own = own
            self._capture.set(cv2.CAP_PROP_EXPOSURE, max(round(own.exposure / 2**stops), 1))
